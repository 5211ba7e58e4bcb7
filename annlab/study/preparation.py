"""Stages 2 and 3, as far as they learn from rows: fill, encode, transform, and select or reduce."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from annlab.data.checks import TooMany
from annlab.prepare import encoding, extraction, missing, reduction, scaling, selection

MOST_CATEGORIES = 50
MOST_ROWS_FOR_SHAPE = 5000  # plenty to find the power that makes a column symmetric
GAP = "(missing)"

IMPUTERS = {"median": missing.Median, "mean": missing.Mean, "mode": missing.Mode}
TRANSFORMS: dict[str, Any] = {
    "autoscale": lambda: [scaling.Autoscaler()],
    "range": lambda: [scaling.RangeScaler(-1, 1)],
    # Scaling first makes the powers independent of each column's unit and zero.
    "yeo_johnson": lambda: [scaling.Autoscaler(), scaling.YeoJohnson()],
}
REDUCERS: dict[str, Any] = {
    "pca": lambda k, task: reduction.PrincipalComponents(k, whiten=True),
    "pls": lambda k, task: extraction.PartialLeastSquares(k, whiten=True, task=task),
    "pearson": lambda k, task: selection.PearsonFilter(k, task=task),
    "mutual_information": lambda k, task: selection.MutualInformationFilter(k, task=task),
    "lasso": lambda k, task: selection.LassoSelector(task=task),
}


@dataclass(frozen=True)
class Method:
    """How to prepare the inputs, by the names above."""

    impute: str = "median"
    transform: str = "autoscale"
    reduce: str = "none"
    features: int | None = None

    def __str__(self) -> str:
        count = "" if self.reduce == "lasso" else f" {self.features}"
        return self.transform + (f", {self.reduce}{count}" if self.reduce != "none" else "")


@dataclass
class Preparation:
    """A `Method`, fitted to some rows."""

    measured: list[str]
    gappy: list[int]  # the measured columns that also get a 0/1 column for "was missing"
    steps: list  # the imputer and scalers of the measured columns
    labelled: list[str]
    encoder: encoding.OneHot | None
    reducer: Any = None

    def names(self) -> list[str]:
        """What each column is, before any are selected or reduced."""
        levels = zip(self.labelled, self.encoder.categories_ if self.encoder else [], strict=True)
        return [
            *self.measured,
            *(f"{self.measured[column]} is missing" for column in self.gappy),
            *(f"{name}={label}" for name, labels in levels for label in labels or []),
        ]

    def transform(self, inputs: pd.DataFrame) -> np.ndarray:
        """The numbers that a network takes."""
        values = inputs[self.measured].to_numpy(float)
        parts = [np.isnan(values[:, self.gappy])]
        for step in self.steps:
            values = step.transform(values)
        if self.encoder:
            parts.append(self.encoder.transform(_labels(inputs, self.labelled)).to_numpy())
        values = np.hstack([values, *parts])
        return values if self.reducer is None else self.reducer.transform(values)


def prepare(
    method: Method, inputs: pd.DataFrame, y: np.ndarray, task: str
) -> tuple[Preparation, np.ndarray]:
    """Fit `method` to these rows. Returns the preparation, and the prepared rows."""
    numeric = inputs.select_dtypes("number")
    labelled = inputs.columns.difference(numeric.columns, sort=False).tolist()
    values = numeric.to_numpy(float)
    gaps = np.isnan(values).sum(axis=0)
    present = gaps < len(values)  # a sparse column can be empty in one fold
    values = values[:, present]
    steps = [IMPUTERS[method.impute](), *TRANSFORMS[method.transform]()] if values.size else []
    for step in steps:
        slow = isinstance(step, scaling.YeoJohnson) and len(values) > MOST_ROWS_FOR_SHAPE
        rows = np.random.default_rng(0).permutation(len(values))[:MOST_ROWS_FOR_SHAPE]
        values = step.fit(values[rows] if slow else values).transform(values)
    encoder = None
    if labelled:
        encoder = encoding.OneHot(unseen="zeros", most_frequent=MOST_CATEGORIES)
        encoder.set_params(categorical=range(len(labelled))).fit(_labels(inputs, labelled))
    gappy = np.flatnonzero(gaps[present]).tolist()
    preparation = Preparation(numeric.columns[present].tolist(), gappy, steps, labelled, encoder)
    values = preparation.transform(inputs)
    if method.reduce != "none":
        preparation.reducer = _reducer(method, values, y, task)
        values = preparation.reducer.transform(values)
    return preparation, values


def width(inputs: pd.DataFrame) -> int:
    """About how many columns the inputs become before any are selected or reduced."""
    labels = inputs.select_dtypes(exclude="number").nunique(dropna=False)
    return inputs.shape[1] - len(labels) + int(labels.clip(upper=MOST_CATEGORIES).sum())


def _reducer(method: Method, values: np.ndarray, y: np.ndarray, task: str) -> Any:
    make = REDUCERS[method.reduce]
    try:
        return make(method.features, task).fit(values, y)
    except TooMany:  # `features` is an upper limit, and this fold has fewer to give
        most = values.shape[1]
        if method.reduce in ("pca", "pls"):
            most = reduction.PrincipalComponents().fit(values).n_components_
        return make(min(most, method.features or most), task).fit(values, y)


def _labels(inputs: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    cells = inputs[names].to_numpy(object)
    return pd.DataFrame(np.where(pd.isna(cells), GAP, cells), dtype=object)
