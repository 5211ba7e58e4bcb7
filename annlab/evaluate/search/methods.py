"""Four ways to choose which candidates to try, knowing nothing of models.

Each is given `attempt(candidates, effort)`, which returns a loss for each candidate (infinite if
it failed). An attempt costs its `effort`, 1 for a full one, and the total stays within `budget`.
"""

import itertools
import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from annlab.data.checks import one_of, whole_number
from annlab.evaluate.search.space import Candidate, Positions, Space

Attempt = Callable[[list[Candidate], float], list[float]]
POINTS_PER_LINE = 5
SURVIVING = 3  # one candidate in this many goes on to the next round, with this much more effort


def grid(space: Space, budget: int, attempt: Attempt, rng: np.random.Generator) -> None:
    """Every combination of the listed choices, with as many levels of each range as fit."""
    sizes = [int(values.size) if isinstance(values, Positions) else 1 for values in space.ranges]
    if math.prod(sizes) > budget:
        raise ValueError(
            f"The listed choices make a grid of {math.prod(sizes)} candidates, but the budget is "
            f"{budget}. Raise the budget, shorten the lists or use random search."
        )
    growing = True
    while growing:
        growing = False
        for axis, values in enumerate(space.ranges):
            larger = math.prod(sizes) // sizes[axis] * (sizes[axis] + 1)
            if sizes[axis] < values.size and larger <= budget:
                sizes[axis] += 1
                growing = True
    levels = (values.levels(size) for values, size in zip(space.ranges, sizes, strict=True))
    attempt(list(itertools.product(*levels)), 1)


def random(space: Space, budget: int, attempt: Attempt, rng: np.random.Generator) -> None:
    """Independent draws from the space, none of them twice."""
    attempt(_drawn(space, budget, rng), 1)


def coordinate(space: Space, budget: int, attempt: Attempt, rng: np.random.Generator) -> None:
    """From the middle, improve one setting at a time, taking shorter steps on each pass."""
    best = np.full(len(space.ranges), 0.5)
    losses = {space.at(best): attempt([space.at(best)], 1)[0]}
    offsets = (np.arange(POINTS_PER_LINE) - POINTS_PER_LINE // 2) / POINTS_PER_LINE
    for step in 0.5 ** np.arange(20):
        for axis, values in enumerate(space.ranges):
            if isinstance(values, Positions):
                shares = (np.arange(values.size) + 0.5) / values.size
            else:
                shares = np.clip(best[axis] + step * offsets, 0, 1)
            line = np.tile(best, (len(shares), 1))
            line[:, axis] = shares
            untried = [c for c in dict.fromkeys(map(space.at, line)) if c not in losses]
            if untried := untried[: budget - len(losses)]:
                losses.update(zip(untried, attempt(untried, 1), strict=True))
            best = min([best, *line], key=lambda point: losses.get(space.at(point), math.inf))


def halving(space: Space, budget: int, attempt: Attempt, rng: np.random.Generator) -> None:
    """Try many candidates with little effort; give the best third three times as much; repeat."""
    rounds = min(3, budget)
    while space.size < SURVIVING ** (rounds - 1):
        rounds -= 1
    # Each round costs the same, and the last is at full effort.
    candidates = _drawn(space, budget // rounds * SURVIVING ** (rounds - 1), rng)
    for rounds_left in reversed(range(rounds)):
        losses = attempt(candidates, SURVIVING**-rounds_left)
        ranked = np.argsort(losses, kind="stable")[: math.ceil(len(candidates) / SURVIVING)]
        candidates = [candidates[place] for place in ranked]


METHODS = {"grid": grid, "random": random, "coordinate": coordinate, "halving": halving}


def minimise(
    function: Callable[..., float],
    space: Mapping[str, Any],
    method: str = "random",
    budget: int = 30,
    random_state: int | None = 0,
) -> pd.DataFrame:
    """Search for the least `function(**settings)`, and return the trials in the order made.

    With `method="halving"` the function must also take `effort`, a share between 0 and 1.

    Examples
    --------
    >>> trials = minimise(lambda x: (x - 2) ** 2, {"x": [1, 2, 3]}, "grid")
    >>> trials["score"].tolist()
    [1.0, 0.0, 1.0]
    """
    one_of("method", method, METHODS)
    checked, trials = Space(space), []

    def attempt(candidates: list[Candidate], effort: float) -> list[float]:
        extra = {"effort": effort} if method == "halving" else {}
        for settings in map(checked.settings, candidates):
            score = float(function(**settings, **extra))
            trials.append(settings | {"score": score, "effort": float(effort)})
        scores = [trial["score"] for trial in trials[-len(candidates) :]]
        return [math.inf if math.isnan(score) else score for score in scores]

    METHODS[method](
        checked, whole_number("budget", budget), attempt, np.random.default_rng(random_state)
    )
    return pd.DataFrame(trials).rename_axis("trial")


def _drawn(space: Space, wanted: int, rng: np.random.Generator) -> list[Candidate]:
    if space.size <= wanted:
        return list(itertools.product(*(values.levels(wanted) for values in space.ranges)))
    drawn: dict[Candidate, None] = {}
    while len(drawn) < wanted:
        drawn[space.at(rng.random(len(space.ranges)).tolist())] = None
    return list(drawn)
