import numpy as np
import pandas as pd
import pytest

from annlab import Study


@pytest.fixture(scope="session")
def make_table():
    """A curved relation with a category, in which the noise has a deviation of 0.3."""

    def make(rows=120, seed=0):
        rng = np.random.default_rng(seed)
        x, z = rng.uniform(-2, 2, (2, rows))
        site = rng.choice(["north", "south"], rows)
        y = x**2 + 0.5 * z + (site == "north") + rng.normal(0, 0.3, rows)
        return pd.DataFrame({"x": x, "z": z, "site": site, "y": y})

    return make


@pytest.fixture
def table(make_table):
    return make_table()


@pytest.fixture(scope="session")
def quick():
    """A study with few fits."""
    return lambda target="y", **settings: Study(
        target, **{"candidates": 1, "members": 1, "folds": 2} | settings
    )


@pytest.fixture(scope="session")
def fitted(make_table, quick):
    return quick(candidates=2, members=2, folds=4).fit(make_table(400))
