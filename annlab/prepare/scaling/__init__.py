"""Scalers, which change a column's units, and transforms, which change its shape.

All have `fit`, `transform` and `inverse_transform`, and learn from the training rows alone.
A missing cell stays missing, except in `Whitener` and `Ratios`, which need whole rows. A value that
has no result, such as the logarithm of a negative number, raises an error that names its column.
"""

from annlab.prepare.scaling.curved import (
    BoxCox,
    Logarithm,
    Ratios,
    Reciprocal,
    SquareRoot,
    YeoJohnson,
)
from annlab.prepare.scaling.linear import Autoscaler, RangeScaler, Whitener
from annlab.prepare.scaling.scaler import Scaler

__all__ = [
    "Autoscaler",
    "BoxCox",
    "Logarithm",
    "RangeScaler",
    "Ratios",
    "Reciprocal",
    "Scaler",
    "SquareRoot",
    "Whitener",
    "YeoJohnson",
]
