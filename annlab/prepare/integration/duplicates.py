"""Finding one observation that was reported by two sources, when no key says so."""

from collections.abc import Hashable, Mapping
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from annlab.data.checks import require_columns
from annlab.data.tables import numbers
from annlab.prepare.integration.keys import key_codes, same_kind, stack
from annlab.prepare.integration.schema import as_list
from annlab.progress import progress

MOST_PAIRS = 5_000_000


def find_duplicates(
    sources: Mapping[str, pd.DataFrame],
    same: Hashable | list | None = None,
    within: Mapping[Hashable, Any] | None = None,
    *,
    exact: bool = False,
) -> pd.DataFrame:
    """List the pairs of rows, from different sources, that seem to be one observation.

    Parameters
    ----------
    same
        Columns that must be equal.
    within : {column: tolerance}
        Columns that must be close. For times, give a length such as "10min".
    exact : bool
        As in `join`.

    Returns
    -------
    DataFrame
        The `source` and `row` label of one, and the `other source` and `other row` of its twin.
        A row that is missing one of these columns is the twin of none.
    """
    same, within = as_list(same), within or {}
    if len(sources) < 2 or not (same or within):
        raise ValueError("Give at least two sources, and some columns in `same` or `within`.")
    for name, table in sources.items():
        require_columns(table, *within, called=f"Table {name!r}")
    # One axis for each condition, scaled so that twins are at most 1 apart along every axis.
    axes = [
        _in_tolerances({name: table[column] for name, table in sources.items()}, tolerance)
        for column, tolerance in within.items()
    ]
    if same:
        codes = np.concatenate(key_codes(sources, same, exact)[1])
        axes.append(np.where(codes < 0, np.nan, 2.0 * codes))
    ends = np.cumsum([len(table) for table in sources.values()])
    trees, labels = {}, {}
    for name, points in zip(sources, np.split(np.column_stack(axes), ends[:-1]), strict=True):
        complete = ~np.isnan(points).any(axis=1)
        trees[name], labels[name] = KDTree(points[complete]), sources[name].index[complete]

    found, reach = [], 1 + 1e-9
    for a, b in progress(list(combinations(sources, 2)), "Comparing sources"):
        if (count := trees[a].count_neighbors(trees[b], reach, p=np.inf)) > MOST_PAIRS:
            raise ValueError(
                f"{count:,} pairs of rows of {a!r} and {b!r} are alike, and the limit is "
                f"{MOST_PAIRS:,}. Compare more columns, or narrow the tolerances."
            )
        pairs = trees[a].sparse_distance_matrix(trees[b], reach, p=np.inf, output_type="ndarray")
        pairs = pairs[np.lexsort((pairs["j"], pairs["i"]))]
        ours, theirs = labels[a][pairs["i"]].to_numpy(), labels[b][pairs["j"]].to_numpy()
        found.append(
            pd.DataFrame({"source": a, "row": ours, "other source": b, "other row": theirs})
        )
    return pd.concat([each for each in found if len(each)] or found[:1], ignore_index=True)


def _in_tolerances(columns: Mapping[str, pd.Series], tolerance: Any) -> np.ndarray:
    times, values = same_kind(columns).startswith("times"), stack(columns.values())
    if times != (not isinstance(tolerance, int | float | np.number)):
        wanted = "a length of time, such as '10min'" if times else "a number (or use parse_times)"
        raise ValueError(f"The tolerance of column {values.name!r} must be {wanted}.")
    if times:
        values = (values - values.min()).dt.total_seconds()
        tolerance = pd.Timedelta(tolerance).total_seconds()
    if not tolerance > 0:
        raise ValueError(f"The tolerance of column {values.name!r} must be above 0. Or use `same`.")
    return numbers(values.to_frame(), allow_missing=True)[:, 0] / tolerance
