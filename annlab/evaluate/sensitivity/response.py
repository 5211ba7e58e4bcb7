"""A model seen as a function from a table to one number for each row."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from annlab.data.checks import require_columns
from annlab.data.tables import Table, column_names

CELLS_AT_ONCE = 2_000_000  # of a table of altered rows that is sent to a model in one call


def as_frame(X: Table) -> pd.DataFrame:
    """`X` with named columns, each name once, and at least one row."""
    if np.ndim(X) != 2 or 0 in np.shape(X):
        raise ValueError(f"Expected a table of rows and columns, but got shape {np.shape(X)}.")
    table = X if isinstance(X, pd.DataFrame) else pd.DataFrame(X, columns=column_names(X))
    return require_columns(table, called="X")


def predictor(model: Any, X: Table) -> Callable[[pd.DataFrame], np.ndarray]:
    """The model's `predict` (or the model, if it is a function), fed with tables of X's kind."""
    predict = getattr(model, "predict", model)
    if not callable(predict):
        raise TypeError(f"Expected a fitted model or a function, but got {type(model).__name__}.")
    if isinstance(X, pd.DataFrame):
        return lambda rows: np.asarray(predict(rows))
    return lambda rows: np.asarray(predict(rows.to_numpy()))


def class_position(model: Any, label: object) -> int:
    """The place of `label` among a classifier's classes. Of two, the default is the second."""
    classes = np.asarray(model.classes_).tolist()
    if label is None and len(classes) == 2:
        return 1
    if label not in classes:
        raise ValueError(f"Say which class to follow, with label= one of {classes}.")
    return classes.index(label)


def response(model: Any, X: Table, label: object = None) -> Callable[[pd.DataFrame], np.ndarray]:
    """A regressor's prediction, or a classifier's probability of the class `label`."""
    if hasattr(model, "classes_"):
        position, probabilities = class_position(model, label), predictor(model.predict_proba, X)
        return lambda rows: probabilities(rows)[:, position].astype(float)
    predict = predictor(model, X)

    def one_number(rows: pd.DataFrame) -> np.ndarray:
        output = predict(rows)
        if output.size != len(rows):
            raise ValueError(
                f"Expected one output for each of {len(rows)} rows, but got shape {output.shape}. "
                "Pass a function that picks one output."
            )
        return output.ravel().astype(float)

    return one_number
