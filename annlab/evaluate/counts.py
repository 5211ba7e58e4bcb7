"""Measures of a two-class decision. Each is a function of the four counts `(tp, fp, fn, tn)`.

>>> precision(tp=30, fp=10, fn=20, tn=40)
0.75
>>> precision(tp=0, fp=0, fn=50, tn=50)
undefined (no row was predicted positive)
"""

from math import sqrt
from typing import NamedTuple

import pandas as pd

from annlab.evaluate.undefined import ratio, shown


class Counts(NamedTuple):
    """True positives, false positives, false negatives and true negatives."""

    tp: int
    fp: int
    fn: int
    tn: int


def accuracy(tp: float, fp: float, fn: float, tn: float) -> float:
    """The share of all rows that were called correctly."""
    return ratio(tp + tn, tp + fp + fn + tn, "there are no rows")


def precision(tp: float, fp: float, fn: float, tn: float) -> float:
    """Of the rows called positive, the share that are."""
    return ratio(tp, tp + fp, "no row was predicted positive")


def recall(tp: float, fp: float, fn: float, tn: float) -> float:
    """Of the positive rows, the share that were found. Also called sensitivity."""
    return ratio(tp, tp + fn, "no row is positive")


def specificity(tp: float, fp: float, fn: float, tn: float) -> float:
    """Of the negative rows, the share that were called negative."""
    return ratio(tn, tn + fp, "no row is negative")


def f_score(tp: float, fp: float, fn: float, tn: float, beta: float = 1) -> float:
    """The harmonic mean of precision and recall, with recall weighted `beta`² times as much."""
    found = (1 + beta**2) * tp
    return ratio(found, found + beta**2 * fn + fp, "no row is positive or predicted positive")


def f1(tp: float, fp: float, fn: float, tn: float) -> float:
    """The harmonic mean of precision and recall."""
    return f_score(tp, fp, fn, tn)


def mcc(tp: float, fp: float, fn: float, tn: float) -> float:
    """Matthews' correlation between truth and prediction: 1 is perfect, and 0 is guessing."""
    spread = sqrt(float(tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    return ratio(float(tp) * tn - float(fp) * fn, spread, "only one class is observed or predicted")


def kappa(tp: float, fp: float, fn: float, tn: float) -> float:
    """Cohen's kappa: how far accuracy has come from chance agreement (0) towards perfect (1)."""
    room = float(tp + fp) * (fp + tn) + float(tp + fn) * (fn + tn)
    return ratio(2 * (float(tp) * tn - float(fp) * fn), room, "there is only one class")


MEASURES = (accuracy, precision, recall, specificity, f1, mcc, kappa)


def summary(tp: float, fp: float, fn: float, tn: float) -> pd.Series:
    """All of the measures above."""
    return shown({measure.__name__: measure(tp, fp, fn, tn) for measure in MEASURES})
