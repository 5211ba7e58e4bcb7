"""The audit: every fault of a table that rules can find. It changes nothing."""

import difflib
import re
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from annlab.data.checks import require_columns
from annlab.prepare.cleaning import cells
from annlab.prepare.cleaning.columns import content, uninformative
from annlab.prepare.cleaning.rows import Rule, contradictions, near_duplicates

Finding = tuple[str, int, str]  # kind, count, message


def audit(
    table: pd.DataFrame,
    target: str | None = None,
    rules: Iterable[Rule] = (),
    tolerance: float = 0.01,
) -> pd.DataFrame:
    """List the faults of a table: one row for each, with its `kind`, `column`, `count`, `message`.

    The kinds are missing, constant, identifier, sentinel, detection_limit, text_in_numbers,
    infinite, spelling, similar_labels, rule, duplicate, near_duplicate and contradiction.

    Parameters
    ----------
    target
        The response. Given it, rows with the same inputs and another response are reported.
    rules
        What you know must hold: see `within`, `at_most` and `Rule`.
    tolerance
        How near a near duplicate is, in standard deviations. 0 skips the search.

    Examples
    --------
    >>> audit(pd.DataFrame({"pH": [6.9, -999, 7.4]})).loc[0, "message"]
    '-999 lies far outside the other values: a code for "no value"'
    """
    require_columns(table, *([] if target is None else [target]))
    found = [
        (kind, name, count, message)
        for name, column in table.items()
        for kind, count, message in _in_column(column)
    ]
    for rule in rules:
        columns = ", ".join(map(str, rule.columns))
        found.append(("rule", columns, rule.broken(table).sum(), f"breaks: {rule.description}"))
    exact = near_duplicates(table, 0).sum()
    found.append(("duplicate", "", exact, "rows repeat an earlier row exactly"))
    names = [name for kind, name, *_ in found if kind == "identifier" and name != target]
    if tolerance:
        near = near_duplicates(table, tolerance, ignore=names).sum() - exact
        found.append(("near_duplicate", "", near, "rows differ from an earlier row by very little"))
    if target is not None:
        count = contradictions(table, target, ignore=names).sum()
        found.append(("contradiction", target, count, "rows share inputs but not the response"))
    listed = [finding for finding in found if finding[2] > 0]
    return pd.DataFrame(listed, columns=["kind", "column", "count", "message"])


def _in_column(column: pd.Series) -> Iterator[Finding]:
    holds = content(column)
    yield "missing", int(column.isna().sum()), "cells are empty"
    if kind := uninformative(column, holds):
        why = "never varies" if kind == "constant" else "names rows rather than measuring them"
        yield kind, len(column), why
    if holds == "number":
        yield from _in_numbers(column)
    elif holds == "category" and kind != "identifier":
        yield from _in_labels(column)


def _in_numbers(column: pd.Series) -> Iterator[Finding]:
    readings = cells.read_numbers(column)
    for code in cells.find_sentinels(readings.values):
        message = f'{code:g} lies far outside the other values: a code for "no value"'
        yield "sentinel", int((readings.values == code).sum()), message
    yield "infinite", int(np.isinf(readings.values).sum()), "values are infinite"
    for kind, marked, what in (
        ("detection_limit", readings.under_limit, "under a detection limit"),
        ("text_in_numbers", readings.stray, "text among numbers"),
    ):
        if marked.any():
            yield kind, int(marked.sum()), f"{what}, such as {column[marked].iloc[0]!r}"


def _in_labels(column: pd.Series) -> Iterator[Finding]:
    tidy = cells.respelled(column, cells.usual_spellings(column))
    changed = column.notna().to_numpy() & (column.astype(object) != tidy.astype(object)).to_numpy()
    if changed.any():
        old, new = column[changed].iloc[0], tidy[changed].iloc[0]
        yield "spelling", int(changed.sum()), f"case or spacing varies, as in {old!r} for {new!r}"
    counts = tidy.dropna().astype(str).value_counts()
    if len(counts) > 200:  # comparing all pairs would be slow, and these are hardly classes
        return
    for label, count in counts.items():
        # Labels that differ only in their digits, like ME1 and ME2, are meant to differ.
        stem = re.sub(r"\d", "", label)
        common = [c for c in counts.index[counts >= 10 * count] if re.sub(r"\d", "", c) != stem]
        if alike := difflib.get_close_matches(label, common, n=1, cutoff=0.8):
            yield "similar_labels", count, f"{label!r} may be a slip for {alike[0]!r}"
