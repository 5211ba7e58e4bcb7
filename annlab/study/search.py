"""Stages 5 and 6: cross-validate every candidate, and choose the members of the ensemble."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from annlab.evaluate.partitions import Split
from annlab.evaluate.runner import run
from annlab.study.committee import Rows, outputs_of
from annlab.study.preparation import prepare
from annlab.study.recipes import Recipe


@dataclass
class Search:
    """What the folds showed."""

    table: pd.DataFrame  # a row for each candidate, best first
    members: list[Recipe]
    held_out: np.ndarray  # the positions of the rows that some fold held out
    outputs: np.ndarray  # the ensemble's out-of-fold predictions or probabilities for them
    score: float  # of those outputs; a little flattering, since they chose the members
    examples: list[tuple[Recipe, Any]]  # one fold's network for each recipe used, most used first
    fits: int


def search(recipes: list[Recipe], rows: Rows, folds: list[Split], size: int, seed: int) -> Search:
    """Fit each recipe once in each fold. One that fails is recorded, and the search goes on."""
    methods = dict.fromkeys(recipe.method for recipe in recipes)
    # Recipes that prepare the inputs alike share a job, so that it is done once in each fold.
    batches = [{n: r for n, r in enumerate(recipes) if r.method == method} for method in methods]
    jobs = [(batch, fold) for batch in batches for fold in range(len(folds))]
    results: list[list] = [[] for _ in recipes]
    for done in run(partial(_fit_fold, rows, folds, seed), jobs, "Searching"):
        for number, result in done.items():
            results[number].append(result)

    held_out = np.concatenate([out for _, out in folds])
    truth, ends = rows.take(held_out), np.cumsum([len(out) for _, out in folds])[:-1]
    outputs, lines = {}, []
    for number, (recipe, by_fold) in enumerate(zip(recipes, results, strict=True)):
        line: dict = {"preparation": str(recipe.method), "network": recipe.describe_network()}
        line["failure"] = next((result for result in by_fold if isinstance(result, str)), "")
        if not line["failure"]:
            outputs[number] = np.concatenate([predicted for predicted, _ in by_fold])
            losses = truth.losses(outputs[number])
            line["score"] = truth.score(losses.mean())
            scores = [truth.score(part.mean()) for part in np.split(losses, ends)]
            line["fold_sd"] = np.std(scores, ddof=min(1, len(scores) - 1))
        lines.append(line)
    if not outputs:
        raise ValueError(f"No candidate could be fitted. {lines[0]['failure']}")

    picks = _choose(outputs, truth, size)
    blend = sum(outputs[number] for number in picks) / size
    table = pd.DataFrame(lines).assign(members=np.bincount(picks, minlength=len(recipes)))
    table = table.sort_values("score", ascending=not rows.n_classes, kind="stable")
    used = table.sort_values("members", ascending=False, kind="stable").query("members > 0").index
    return Search(
        table=table[["preparation", "network", "score", "fold_sd", "members", "failure"]],
        members=[recipes[number] for number in picks],
        held_out=held_out,
        outputs=blend,
        score=float(truth.score(truth.losses(blend).mean())),
        examples=[(recipes[number], results[number][-1][1]) for number in used],
        fits=len(recipes) * len(folds),
    )


def _fit_fold(rows: Rows, folds: list[Split], seed: int, job: tuple) -> dict[int, Any]:
    """For each recipe: its held-out outputs and its network, or the reason why it failed."""
    batch, fold = job
    train, held = (rows.take(positions) for positions in folds[fold])
    try:
        method = next(iter(batch.values())).method
        preparation, values = prepare(method, train.inputs, train.y, rows.task)
        held_values = preparation.transform(held.inputs)
    except ValueError as error:
        return dict.fromkeys(batch, str(error))
    taught = np.isin(held.y, train.y) if rows.n_classes else np.ones(len(held.y), bool)
    results: dict[int, Any] = {}
    for number, recipe in batch.items():
        network = recipe.build(rows.task, seed + 1000 * number + fold)
        # The last fold's held-out rows are watched, for the learning curves. They must not steer.
        watch = fold == len(folds) - 1 and taught.any() and not network.early_stopping
        validation = (held_values[taught], held.y[taught]) if watch else None
        try:
            network.fit(values, train.y, validation=validation)
            predicted = outputs_of(network, held_values, rows.n_classes)
            results[number] = predicted, network if fold == len(folds) - 1 else None
        except ValueError as error:
            results[number] = str(error)
    return results


def _choose(outputs: dict[int, np.ndarray], truth: Rows, size: int) -> list[int]:
    """Forward selection with replacement: add whichever candidate most improves the average."""
    picks: list[int] = []
    total: Any = 0
    for count in range(1, size + 1):
        errors = {n: truth.squared_error((total + own) / count) for n, own in outputs.items()}
        picks.append(min(errors, key=errors.__getitem__))
        total = total + outputs[picks[-1]]
    return picks
