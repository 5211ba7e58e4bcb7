"""Telling a table's categorical columns from its numeric ones, and reading both as numbers.

Encoders and imputers keep `categories_`, a list with one entry for each column: the list of its
categories, or None if the column is numeric. A category's code is its position in that list.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import validate_data

from annlab.data.tables import Table, numbers

Categories = list[list | None]
UNSEEN = -1  # the code of a category that the training rows did not have


def fitted_names(estimator: BaseEstimator, X: object = None) -> list:
    """The names to give the columns in a message."""
    if hasattr(estimator, "feature_names_in_"):
        return list(estimator.feature_names_in_)
    if isinstance(X, pd.DataFrame):
        return list(X.columns)
    return [f"x{column}" for column in range(estimator.n_features_in_)]


def positions(wanted: Iterable, names: list) -> list[int]:
    """Where the `wanted` columns are, each given by its name or its position."""
    found = []
    for column in [wanted] if isinstance(wanted, str) else wanted:
        if column in names:
            found.append(names.index(column))
        elif isinstance(column, int | np.integer) and 0 <= column < len(names):
            found.append(int(column))
        else:
            raise ValueError(f"There is no column {column!r}. The columns are {names}.")
    return found


def refuse_empty(values: np.ndarray, names: list) -> None:
    """Raise an error if a column has no value to learn from."""
    empty = np.isnan(values).all(axis=0)
    if empty.any():
        raise ValueError(
            f"Column {names[empty.argmax()]!r} is missing in all {len(values)} rows, so nothing "
            "can be learned about it. Leave it out, or give it a value with missing.Constant."
        )


def as_frame(X: Table) -> Any:
    """An array or list that holds text as a DataFrame; any other table as it is."""
    if isinstance(X, list | tuple) or (isinstance(X, np.ndarray) and X.dtype.kind in "OU"):
        cells = np.asarray(X, dtype=object)
        if cells.ndim == 2 and any(isinstance(cell, str) for cell in cells.flat):
            return pd.DataFrame(cells)
    return X


def learn_codes(
    estimator: BaseEstimator, X: Table, categorical: Sequence | None
) -> tuple[np.ndarray, Categories]:
    """Record the columns of `X` on `estimator`, and return its codes and its categories.

    Text, True/False and pandas' category columns are categorical, as are those in `categorical`.
    """
    X = as_frame(X)
    if not isinstance(X, pd.DataFrame):
        values = numbers(X, estimator, allow_missing=True)
        if categorical is None:
            return values, [None] * values.shape[1]
        X = pd.DataFrame(values)
    validate_data(estimator, X, skip_check_array=True)
    declared = positions(() if categorical is None else categorical, fitted_names(estimator, X))
    categories = [
        _categories(column, position in declared) for position, (_, column) in enumerate(X.items())
    ]
    return _codes(X, categories), categories


def read_codes(estimator: BaseEstimator, X: Table, categories: Categories) -> np.ndarray:
    """`X` as numbers: a code for each category and NaN for each gap. Do not write to it."""
    X = as_frame(X)
    if isinstance(X, pd.DataFrame):
        validate_data(estimator, X, reset=False, skip_check_array=True)
        return _codes(X, categories)
    values = numbers(X, estimator, reset=False, allow_missing=True)
    if all(levels is None for levels in categories):
        return values
    return _codes(pd.DataFrame(values), categories)


def _categories(column: pd.Series, declared: bool) -> list | None:
    if column.dtype.kind in "iuf" and not declared:
        return None
    codes, distinct = column.array.factorize()
    levels = [_plain(level) for level in distinct.tolist()]
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.remove_unused_categories().cat.categories.tolist()
    if not declared and column.dtype.kind == "O" and not all(isinstance(x, bool) for x in levels):
        spelled = pd.notna(pd.to_numeric(np.array(levels, dtype=object), errors="coerce"))
        if spelled.all():
            return None
        if spelled[codes[codes >= 0]].mean() >= 0.5:
            raise ValueError(
                f"Column {column.name!r} holds numbers, but also {levels[spelled.argmin()]!r}. "
                "Clean it (chapter 01) or, if these are all labels, name it in `categorical`."
            )
    return sorted(levels, key=lambda level: (type(level).__name__, level))


def _plain(level: Any) -> Any:
    return level.item() if isinstance(level, np.generic) else level


def _codes(table: pd.DataFrame, categories: Categories) -> np.ndarray:
    if 0 in table.shape:
        raise ValueError(f"The table has {len(table)} rows and {table.shape[1]} columns.")
    values = np.empty(table.shape, order="F")
    for position, (_, column) in enumerate(table.items()):
        if (levels := categories[position]) is not None:
            codes, distinct = column.array.factorize()
            known = {level: code for code, level in enumerate(levels)}
            lookup = [known.get(level, UNSEEN) for level in distinct.tolist()]
            values[:, position] = np.array([*lookup, np.nan])[codes]  # pandas codes a gap as -1
        elif column.dtype.kind in "iufb":
            values[:, position] = column.to_numpy(dtype=float)
        else:
            values[:, position] = numbers(column.to_frame(), allow_missing=True)[:, 0]
    if np.isinf(values).any():
        numbers(pd.DataFrame(values, columns=table.columns), allow_missing=True)  # names the column
    return values
