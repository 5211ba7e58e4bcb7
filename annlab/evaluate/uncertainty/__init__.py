"""How far to trust a prediction: intervals, the domain of applicability, and drift."""

from annlab.evaluate.uncertainty.domain import Domain
from annlab.evaluate.uncertainty.drift import DriftMonitor
from annlab.evaluate.uncertainty.errors import (
    back_transform_log,
    conformal_margin,
    covered,
    ensemble_spread,
    intervals,
)

__all__ = [
    "Domain",
    "DriftMonitor",
    "back_transform_log",
    "conformal_margin",
    "covered",
    "ensemble_spread",
    "intervals",
]
