"""Reading the target column, and telling regression from classification."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annlab.data.tables import numbers
from annlab.prepare.cleaning import Cleaner
from annlab.prepare.targets import read_target
from annlab.study.findings import Finding
from annlab.study.settings import Settings

FEWEST_ROWS = 20
MOST_CLASSES = 200
_CLASS_WORDS = {"class", "label", "category", "type", "code", "species", "cluster", "group"}
_AMOUNT_WORDS = {"count", "counts", "number", "n", "num", "total", "abundance", "richness", "age"}


@dataclass
class Target:
    """The target of the rows that have one."""

    known: np.ndarray  # which rows of the table those are
    y: np.ndarray  # quantities, or places in `classes`
    classes: list | None
    finding: Finding


def read(column: pd.Series, settings: Settings) -> Target:
    """Clean the target as any other column, and decide the task unless the settings do."""
    name, task = settings.target, settings.task
    declared = isinstance(column.dtype, pd.CategoricalDtype) or name in settings.categories
    column = column.astype(object).infer_objects() if column.dtype.kind in "Ob" else column
    is_text = pd.api.types.infer_dtype(column) == "string"
    truth_values = pd.api.types.infer_dtype(column) == "boolean"
    cleaner = Cleaner(
        untreated=[name] * (name in settings.untreated),
        categories=[name] * (is_text and (declared or task == "classification")),
    )
    column = column.astype("Float64") if truth_values else column
    values = cleaner.fit_transform(column.to_frame())
    holds, known = cleaner.columns_[0]["holds"], values[name].notna().to_numpy()
    values = values.loc[known, name]
    if holds == "date":
        raise ValueError(f"The target {name!r} holds dates. Turn it into a number of days first.")
    if len(values) < FEWEST_ROWS:
        raise ValueError(
            f"Only {len(values)} rows have a value of {name!r}. To train, validate and test, "
            f"a study needs at least {FEWEST_ROWS}."
        )
    if values.nunique() == 1:
        raise ValueError(f"The target {name!r} is the same in every row: nothing can predict it.")
    if holds == "number" or task == "regression":
        values = pd.Series(numbers(values.to_frame())[:, 0], name=name)
    why = "as asked"
    if task == "auto":
        classify, why = (True, "as it holds labels")
        if holds == "number" and not declared:
            classify, why = _are_codes(values)
        task = "classification" if classify else "regression"
    if task == "regression":
        finding = Finding("task", name, f"Predicted as a quantity (regression), {why}.", "task")
        return Target(known, values.to_numpy(float), None, finding)
    y, classes = pd.factorize(values, sort=True)
    if len(classes) > min(MOST_CLASSES, len(y) / 2):
        raise ValueError(
            f"The target {name!r} has {len(classes)} different values in {len(y)} rows, such as "
            f"{classes.tolist()[0]!r}: too many to learn as classes (at most {MOST_CLASSES}, with "
            "two rows each on average). Is it an identifier, or a quantity?"
        )
    if holds == "number" and (classes % 1 == 0).all():
        classes = classes.astype(bool if truth_values else int)
    message = f"Predicted as one of {len(classes)} classes (classification), {why}."
    return Target(known, y, classes.tolist(), Finding("task", name, message, "task"))


def _are_codes(values: pd.Series) -> tuple[bool, str]:
    """Whether numbers stand for classes, and the reason."""
    levels = np.unique(values)
    words = set(re.findall(r"[a-z]+", str(values.name).lower()))
    if len(levels) == 2:
        return True, "as it takes only two values"
    if (levels % 1 != 0).any():
        return False, "as it holds measurements"
    if words & _AMOUNT_WORDS:
        return False, "as its name suggests an amount"
    if words & _CLASS_WORDS and len(levels) <= min(50, len(values) / 5):
        return True, "as its name suggests that the numbers are codes"
    # Codes run 1, 2, 3 with few gaps, and doses or standards 0, 10, 50, 100.
    if read_target(values, len(values)).is_class and np.ptp(levels) < 2 * len(levels):
        return True, "as a few small whole numbers are usually codes"
    return False, "as its values are too many or too far apart to be codes"
