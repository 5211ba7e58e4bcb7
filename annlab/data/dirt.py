"""Spoiling a clean table on purpose, to see what each kind of dirt does."""

import numpy as np
import pandas as pd

KINDS = ("missing", "sentinel", "detection_limit", "spelling", "duplicate", "decimal_slip")


def add_dirt(
    table: pd.DataFrame,
    kind: str,
    share: float,
    column: str | None = None,
    random_state: int | None = None,
) -> pd.DataFrame:
    """A copy of `table` in which this `share` of the rows has one `kind` of fault in `column`.

    The kinds are "missing", "sentinel" (-999), "detection_limit" (the lowest values become "<L"),
    "spelling" (another case, or a stray space), "decimal_slip" (ten times too large) and
    "duplicate" (rows are repeated at the end; it needs no column). With the same `random_state`,
    a larger share spoils the same rows and more.
    """
    if kind not in KINDS:
        raise ValueError(f"There is no dirt of kind {kind!r}. Choose from: {', '.join(KINDS)}.")
    if not 0 <= share <= 1:
        raise ValueError(f"The share of rows must be between 0 and 1, not {share}.")
    count = round(share * len(table))
    hit = np.random.default_rng(random_state).permutation(len(table)) < count
    if kind == "duplicate":
        return pd.concat([table, table[hit]], ignore_index=True)
    if column not in table.columns:
        raise ValueError(f"Name the column to spoil, one of {list(table.columns)}; got {column!r}.")
    cells = table[column]
    if kind != "missing" and pd.api.types.is_numeric_dtype(cells) == (kind == "spelling"):
        raise ValueError(f"Column {column!r} holds {cells.dtype}, which {kind!r} cannot spoil.")
    dirty = table.copy()
    if kind == "detection_limit":
        limit = float(f"{cells.quantile(share):.3g}")
        if count:
            dirty[column] = cells.astype(object).mask(cells < limit, f"<{limit:g}")
    elif kind == "spelling":
        slips = cells.str.swapcase().where(np.arange(len(cells)) % 2 == 0, cells + " ")
        dirty[column] = cells.mask(hit, slips)
    elif kind == "decimal_slip":
        dirty[column] = cells.mask(hit, cells * 10)
    else:
        dirty[column] = cells.mask(hit, -999 if kind == "sentinel" else np.nan)
    return dirty
