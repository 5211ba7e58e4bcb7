"""Faults in whole rows: broken rules, near duplicates and contradictions."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from annlab.data.checks import require_columns
from annlab.prepare.cleaning.cells import read_numbers
from annlab.prepare.cleaning.columns import content


@dataclass(frozen=True)
class Rule:
    """Something that must be true of every row. `holds` receives the values of `columns`.

    >>> rule = Rule("dew point is not above temperature", ["dewp", "temp"], lambda d, t: d <= t)
    >>> rule.broken(pd.DataFrame({"dewp": [3, 9, None], "temp": [5, 8, 7]})).tolist()
    [False, True, False]
    """

    description: str
    columns: list
    holds: Callable[..., np.ndarray]

    def broken(self, table: pd.DataFrame) -> pd.Series:
        """Which rows break the rule. A row with a gap in one of its columns does not."""
        require_columns(table, *self.columns)
        values = [
            read_numbers(column).values if content(column) == "number" else column.to_numpy()
            for column in (table[name] for name in self.columns)
        ]
        known = np.logical_and.reduce([pd.notna(column) for column in values])
        broken = np.zeros(len(table), dtype=bool)
        try:
            broken[known] = ~np.asarray(self.holds(*(v[known] for v in values)), dtype=bool)
        except TypeError as error:
            message = f"The rule {self.description!r} does not fit what {self.columns} hold."
            raise ValueError(message) from error
        return pd.Series(broken, index=table.index)


def within(column: str, low: float = -np.inf, high: float = np.inf) -> Rule:
    """A range rule: the column lies between `low` and `high`, both included."""
    description = f"{column} is between {low:g} and {high:g}"
    return Rule(description, [column], lambda values: (low <= values) & (values <= high))


def at_most(part: str, whole: str) -> Rule:
    """A cross-column rule: one column never exceeds another."""
    return Rule(f"{part} is at most {whole}", [part, whole], np.less_equal)


def near_duplicates(
    table: pd.DataFrame, tolerance: float = 0.01, ignore: Iterable = ()
) -> pd.Series:
    """Which rows repeat an earlier one, exactly or nearly.

    Two rows are near if their labels and gaps are the same, and no number differs by more than
    `tolerance` standard deviations of its column. Columns in `ignore` are not compared.
    """
    ignore = list(ignore)
    compared = require_columns(table, *ignore).drop(columns=ignore)
    if compared.empty:
        return pd.Series(False, index=table.index)
    repeats = compared.duplicated().to_numpy(copy=True)
    if tolerance > 0:
        first = np.flatnonzero(~repeats)
        points = np.column_stack([_in_tolerances(c, tolerance)[first] for _, c in compared.items()])
        # A fixed count of neighbours, since all pairs in a dense table would fill the memory.
        _, near = KDTree(points).query(points, k=4, p=np.inf, distance_upper_bound=1)
        repeats[first] = near.min(axis=1) < np.arange(len(first))
    return pd.Series(repeats, index=table.index)


def _in_tolerances(column: pd.Series, tolerance: float) -> np.ndarray:
    """The column on a scale where values are near if they differ by less than 1."""
    if not pd.api.types.is_numeric_dtype(column):
        return 2.0 * pd.factorize(column)[0]
    values = read_numbers(column).values
    known = np.isfinite(values)
    if not known.any():
        return np.zeros(len(values))
    scaled = (values - values[known].min()) / (tolerance * values[known].std() or 1)
    return np.where(known, scaled, -2)


def row_keys(table: pd.DataFrame) -> np.ndarray:
    """A number for each row, shared by rows that are alike in every column."""
    return pd.factorize(pd.util.hash_pandas_object(table, index=False))[0]


def same_inputs(table: pd.DataFrame, target: str, ignore: Iterable = ()) -> np.ndarray:
    """A number for each row, shared by the rows whose inputs are the same."""
    left_out = [target, *ignore]
    inputs = require_columns(table, *left_out).drop(columns=left_out)
    if inputs.empty:
        return np.arange(len(table))
    return row_keys(inputs)


def contradictions(table: pd.DataFrame, target: str, ignore: Iterable = ()) -> pd.Series:
    """Which rows share their inputs with another row, but not their target."""
    groups = same_inputs(table, target, ignore)
    return table[target].groupby(groups).transform("nunique").gt(1).rename(None)
