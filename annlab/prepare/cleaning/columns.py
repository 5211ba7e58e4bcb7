"""What a column holds: its kind of feature, or nothing that a model could use."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from annlab.data.checks import require_columns
from annlab.prepare.cleaning.cells import read_numbers, usual_spellings
from annlab.prepare.columns import are_names

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d\S*)?")
_MANY = 20  # fewer distinct values than this do not make an identifier


def content(column: pd.Series) -> str:
    """Whether the column holds a "number", a "date" or a "category", in spite of stray cells."""
    if pd.api.types.is_numeric_dtype(column):
        return "number"
    if pd.api.types.is_datetime64_any_dtype(column):
        return "date"
    if isinstance(column.dtype, pd.CategoricalDtype):
        return "category"
    distinct = [str(cell).strip() for cell in column.dropna().unique()]
    if distinct and all(map(_ISO_DATE.fullmatch, distinct)):
        return "date"
    if are_names(distinct):
        return "category"
    readings = read_numbers(column)
    read = readings.values[~np.isnan(readings.values)]
    share = len(read) / max(len(read) + readings.stray.sum(), 1)
    return "number" if share >= 0.9 or (share >= 0.5 and len(set(read)) > 10) else "category"


def feature_kinds(table: pd.DataFrame, ordinal: Iterable = (), nominal: Iterable = ()) -> pd.Series:
    """Say of each column whether it is binary, nominal, ordinal, real or a date.

    No rule can see that "low" comes before "high", or that soil type 7 is a name. List such
    columns in `ordinal` and `nominal`. An ordered pandas Categorical is ordinal already.
    """
    declared = dict.fromkeys(nominal, "nominal") | dict.fromkeys(ordinal, "ordinal")

    def kind(column: pd.Series) -> str:
        holds = content(column)
        if holds == "date":
            return "date"
        if getattr(column.dtype, "ordered", False):
            return "ordinal"
        if distinct_count(column, holds) == 2:
            return "binary"
        return "real" if holds == "number" else "nominal"

    kinds = [declared.get(name) or kind(table[name]) for name in require_columns(table, *declared)]
    return pd.Series(kinds, index=table.columns, name="kind")


def distinct_count(column: pd.Series, holds: str) -> int:
    """How many different values the column has, counting the spellings of a label once."""
    return (holds == "category" and len(usual_spellings(column))) or column.nunique()


def uninformative(column: pd.Series, holds: str) -> str | None:
    """Return "constant" or "identifier" if the column is one, since neither helps a model."""
    distinct = distinct_count(column, holds)
    # One value and gaps may be a tick and no tick, which is information.
    if distinct == 0 or (distinct == 1 and column.notna().all()):
        return "constant"
    if distinct < _MANY or holds == "date":
        return None
    if holds == "category":
        return "identifier" if distinct > column.count() / 2 else None
    values = read_numbers(column).values
    if not (np.isfinite(values).all() and (values == values.round()).all()):
        return None
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(column.name))
    words = re.findall(r"[a-z]+", spaced.lower()) or [""]
    counts_up = values.min() in (0, 1) and distinct == np.ptp(values) + 1
    named_so = words[-1] in ("number", "no", "index", "row") and distinct > len(values) / 4
    if counts_up and (named_so or (np.diff(values) == 1).all()):
        return "identifier"
    return "identifier" if "id" in words and distinct > len(values) / 2 else None
