"""How well two sources agree."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from annlab.data.tables import numbers


def agreement(first: ArrayLike, second: ArrayLike) -> pd.Series:
    """How well two measurements of the same things agree, over the pairs in which both are known.

    Returns the number of `pairs`, the `bias` (mean of first - second), the `mean absolute
    difference`, and the `correlation`, which is blind to units. Series are paired by label.
    """
    a, b = pd.Series(first), pd.Series(second)
    if (
        isinstance(first, pd.Series)
        and isinstance(second, pd.Series)
        and not a.index.equals(b.index)
    ):
        if not (a.index.is_unique and b.index.is_unique):
            raise ValueError(
                "The two columns' row labels differ and repeat. Join their tables first."
            )
        a, b = a.align(b)
    if len(a) != len(b):
        raise ValueError(f"There are {len(a)} first values but {len(b)} second ones.")
    x, y = (numbers(each.to_frame(), allow_missing=True)[:, 0] for each in (a, b))
    both = ~np.isnan(x + y)
    x, y = x[both], y[both]
    for name, values in [(a.name or "first", x), (b.name or "second", y)]:
        if len(values) < 2 or np.ptp(values) == 0:
            raise ValueError(
                f"Column {name!r} does not vary over the {len(x)} pairs that are known."
            )
    measures = [len(x), np.mean(x - y), np.abs(x - y).mean(), np.corrcoef(x, y)[0, 1]]
    return pd.Series(measures, ["pairs", "bias", "mean absolute difference", "correlation"])
