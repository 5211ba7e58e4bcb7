"""Sampling designs: which hours of a record a field campaign would have seen."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from annlab.data.checks import require_columns


def visits(
    record: pd.DataFrame,
    count: int,
    months: Iterable[int] = range(1, 13),
    hours: Iterable[int] = range(24),
    random_state: int | None = None,
) -> pd.DataFrame:
    """Draw `count` rows at random from those whose `month` and `hour` the schedule allows."""
    require_columns(record, "month", "hour", called="The record")
    allowed = np.flatnonzero(record["month"].isin(months) & record["hour"].isin(hours))
    if not 0 < count <= len(allowed):
        raise ValueError(f"The schedule allows 1 to {len(allowed)} visits, not {count}.")
    return record.iloc[np.random.default_rng(random_state).permutation(allowed)[:count]]
