import itertools

import numpy as np
import pytest

from annlab.prepare import genetic


def rastrigin(x):
    return (x**2 + 10 * (1 - np.cos(2 * np.pi * x))).sum(axis=-1)


def test_finds_the_lowest_of_many_valleys():
    found = genetic.minimise(rastrigin, [-5, -5], 5, population=80, generations=60, random_state=0)
    assert np.abs(found.best).max() < 0.01
    assert found.cost == rastrigin(found.best) == found.history[-1]
    assert (np.diff(found.history) <= 0).all()


def test_problems_side_by_side_keep_their_own_bounds():
    goals = np.random.default_rng(0).uniform(-2, 2, (50, 1, 3))
    low, high = np.full((50, 3), -1.0), np.full((50, 3), 1.0)
    low[:, 0] = high[:, 0] = np.linspace(0, 1, 50)
    found = genetic.minimise(lambda x: ((x - goals) ** 2).sum(axis=-1), low, high, random_state=0)
    assert (found.best[:, 0] == low[:, 0]).all()
    assert np.allclose(found.best, goals[:, 0].clip(low, high), atol=0.02)


def test_switches_agree_with_exhaustive_search():
    worth, weight = np.random.default_rng(0).random((2, 12))

    def cost(taken):
        return np.where(taken @ weight > 3, np.inf, -(taken @ worth))

    found = genetic.minimise_switches(cost, 12, random_state=0)
    assert found.cost == pytest.approx(
        cost(np.array([*itertools.product([0, 1], repeat=12)])).min()
    )


def test_a_seed_repeats_the_search():
    first, second = (genetic.minimise(rastrigin, [-5], [5], random_state=3) for _ in range(2))
    assert (first.history == second.history).all()


def test_bad_bounds_and_costs():
    with pytest.raises(ValueError, match="low <= high"):
        genetic.minimise(rastrigin, [1], [0])
    with pytest.raises(ValueError, match="not NaN"):
        genetic.minimise(lambda x: x[:, 0] * np.nan, [0], [1])
