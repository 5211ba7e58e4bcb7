"""A genetic search, for real-valued genes and for on/off genes.

A population of candidates is bred for some generations. Parents win a tournament of three, a
child takes each gene from one parent or the other, a few genes mutate, and the best candidate so
far always survives. The search needs nothing from the cost but its value.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from annlab.progress import progress

Cost = Callable[[np.ndarray], ArrayLike]


@dataclass(frozen=True)
class Evolution:
    """The `best` genes found, their `cost`, and the `history` of the least cost by generation."""

    best: np.ndarray
    cost: Any
    history: np.ndarray


def minimise(
    cost: Cost,
    low: ArrayLike,
    high: ArrayLike,
    *,
    population: int = 30,
    generations: int = 30,
    random_state: Any = None,
) -> Evolution:
    """Search between `low` and `high` for the real-valued genes of least cost.

    Parameters
    ----------
    cost : function
        Takes a whole population, of shape (population, genes), and returns each one's cost.
    low, high : arrays of shape (genes,)
        A gene with low == high is held fixed. With shape (problems, genes), that many separate
        searches run side by side, and `cost` gets shape (problems, population, genes).

    Examples
    --------
    >>> found = minimise(lambda x: ((x - 2) ** 2).sum(axis=-1), [0, 0], [5, 5], random_state=0)
    >>> found.best.round(1).tolist()
    [2.0, 2.0]
    """
    lowest, highest = np.broadcast_arrays(np.asarray(low, float), np.asarray(high, float))
    if not (np.isfinite(lowest) & np.isfinite(highest) & (lowest <= highest)).all():
        raise ValueError("Each gene needs finite bounds, with low <= high.")
    rng = np.random.default_rng(random_state)
    lowest, highest = lowest[..., None, :], highest[..., None, :]
    span = highest - lowest
    rate = 0.5 / np.maximum((span > 0).sum(axis=-1, keepdims=True), 1)
    shape = (*span.shape[:-2], population, span.shape[-1])

    def breed(mother: np.ndarray, father: np.ndarray, age: float) -> np.ndarray:
        # A real gene blends its parents, and may overshoot either. Mutations shrink with age.
        child = mother + rng.uniform(-0.5, 1.5, shape) * (father - mother)
        chance = rng.random(shape) / rate  # below 1, this is itself a uniform draw
        child += (chance < 1) * (2 * chance - 1) * (span * 0.3 * (1 - age))
        return child.clip(lowest, highest, out=child)

    return _evolve(cost, lowest + span * rng.random(shape), breed, generations, rng)


def minimise_switches(
    cost: Cost,
    genes: int,
    *,
    share_on: float = 0.5,
    population: int = 30,
    generations: int = 30,
    random_state: Any = None,
) -> Evolution:
    """Search for the setting of `genes` on/off switches that has the least cost.

    `cost` takes a True/False array of shape (population, genes) and returns each row's cost, which
    may be infinite to forbid that row. Rows recur, so a slow cost should remember its answers.
    `share_on` is the share of switches that are on in the first generation.
    """
    rng = np.random.default_rng(random_state)
    shape = (population, genes)

    def breed(mother: np.ndarray, father: np.ndarray, age: float) -> np.ndarray:
        child = np.where(rng.random(shape) < 0.5, mother, father)
        return child ^ (rng.random(shape) < 1 / max(genes, 2))

    return _evolve(cost, rng.random(shape) < share_on, breed, generations, rng)


def _evolve(
    cost: Cost,
    candidates: np.ndarray,
    breed: Callable[[np.ndarray, np.ndarray, float], np.ndarray],
    generations: int,
    rng: np.random.Generator,
) -> Evolution:
    *problems, size, genes = candidates.shape
    if size < 2 or generations < 0:
        raise ValueError("A search needs a population of at least 2, and 0 or more generations.")
    first = size * np.arange(int(np.prod(problems))).reshape(*problems, 1)

    def ranked(candidates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """All candidates as rows, each problem's in order of cost, and each problem's least."""
        costs = np.asarray(cost(candidates), dtype=float)
        if costs.shape != (*problems, size) or np.isnan(costs).any():
            raise ValueError("The cost must return one number, not NaN, for each candidate.")
        order = first + costs.argsort(axis=-1, kind="stable")
        return candidates.reshape(-1, genes)[order.ravel()], costs.min(axis=-1)

    rows, least = ranked(candidates)
    history = [least]
    for generation in progress(range(generations), "Genetic search"):
        # Among candidates in order of cost, the lowest of three positions wins the tournament.
        mothers, fathers = first + rng.integers(size, size=(3, 2, *problems, size)).min(axis=0)
        children = breed(rows[mothers], rows[fathers], generation / generations)
        children[..., 0, :] = rows[first[..., 0]]
        rows, least = ranked(children)
        history.append(least)
    return Evolution(rows[first[..., 0]], least, np.array(history))
