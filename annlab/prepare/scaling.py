"""Scalers, which change a column's units, and transforms, which change its shape.

All have `fit`, `transform` and `inverse_transform`, and learn from the training rows alone.
A missing cell stays missing, except in `Whitener` and `Ratios`, which need whole rows. A value that
has no result, such as the logarithm of a negative number, raises an error that names its column.
"""

from collections.abc import Hashable, Sequence
from typing import Any, Self

import numpy as np
from scipy import optimize, special
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from annlab.data.tables import Table, labelled_like, numbers
from annlab.prepare.columns import fitted_names, positions, refuse_empty

EPSILON = np.finfo(float).eps
MAX_WHITENED_COLUMNS = 5000


def mean_and_deviation(values: np.ndarray, ddof: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and standard deviation, skipping gaps. A constant column gets 1."""
    count: Any = len(values)
    mean = values.sum(axis=0) / count
    if np.isnan(mean).any():
        seen = ~np.isnan(values)
        count = seen.sum(axis=0)
        mean = np.where(seen, values, 0).sum(axis=0) / count
        centred = np.where(seen, values - mean, 0)
    else:
        centred = values - mean
    drift = centred.sum(axis=0) / count  # the rounding error of the first pass
    squares = np.einsum("ij,ij->j", centred, centred) - count * drift**2
    deviation = np.sqrt(np.maximum(squares, 0) / np.maximum(count - ddof, 1))
    return mean + drift, _unless_constant(deviation, mean)


def _unless_constant(spread: np.ndarray, level: np.ndarray) -> np.ndarray:
    # 0.1 + 0.2 differs from 0.3 in the last digit, which must not be stretched into a signal.
    return np.where(spread > 16 * EPSILON * np.abs(level), spread, 1.0)


class Scaler(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """What all scalers share. Each supplies `_learn`, `_forward` and `_backward` on arrays."""

    _keeps_gaps = True
    _non_negative = False
    _advice = "Check that value."

    def fit(self, X: Table, y: object = None) -> Self:
        """Learn the scaling from the training rows `X`."""
        self._fit(X)
        return self

    def fit_transform(self, X: Table, y: object = None) -> Any:
        """Learn the scaling from `X`, and apply it to `X`."""
        return self._result(X, self._fit(X), inverse=False)

    def transform(self, X: Table) -> Any:
        """Scale any rows in the way learned from the training rows."""
        check_is_fitted(self, "n_features_in_")
        return self._result(X, self._read(X, reset=False), inverse=False)

    def inverse_transform(self, X: Table) -> Any:
        """Return scaled rows to their original units."""
        check_is_fitted(self, "n_features_in_")
        values = numbers(X, allow_missing=self._keeps_gaps)
        if values.shape[1] != self.n_features_in_:
            raise ValueError(f"Expected {self.n_features_in_} columns, not {values.shape[1]}.")
        if hasattr(X, "columns") and hasattr(self, "feature_names_in_"):
            given, expected = list(X.columns), list(self.get_feature_names_out())
            if given != expected and any(isinstance(name, str) for name in given):
                raise ValueError(f"Expected the columns {expected}, not {given}.")
        return self._result(X, values, inverse=True)

    def _fit(self, X: Table) -> np.ndarray:
        values = self._read(X, reset=True)
        if np.isnan(values[0]).any():
            refuse_empty(values, fitted_names(self, X))
        self._learn(values, fitted_names(self, X))
        return values

    def _read(self, X: Table, reset: bool) -> np.ndarray:
        values = numbers(X, self, reset=reset, allow_missing=self._keeps_gaps)
        if self._non_negative and np.fmin.reduce(values, axis=None) < 0:
            row, column = np.argwhere(values < 0)[0]
            raise ValueError(
                f"Negative values in data: column {fitted_names(self, X)[column]!r} holds "
                f"{values[row, column]:g}, which {type(self).__name__} cannot take. "
                "YeoJohnson takes values of either sign."
            )
        return values

    def _result(self, X: Table, values: np.ndarray, inverse: bool) -> Any:
        with np.errstate(all="ignore"):
            result = self._backward(values) if inverse else self._forward(values)
            suspect = not np.isfinite(result.sum())
        if suspect and (lost := np.isfinite(values) & ~np.isfinite(result)).any():
            row, column = np.argwhere(lost)[0]
            advice = "It lies outside what the transform can produce." if inverse else self._advice
            raise ValueError(
                f"Column {fitted_names(self, X)[column]!r} holds {values[row, column]:g}, for "
                f"which {'the inverse of ' * inverse}{type(self).__name__} has no result. {advice}"
            )
        return labelled_like(X, result, self._renamed(inverse))

    def _renamed(self, inverse: bool) -> Sequence | None:
        return getattr(self, "feature_names_in_", None) if inverse else None

    def _learn(self, values: np.ndarray, names: list) -> None:
        raise NotImplementedError

    def _forward(self, values: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _backward(self, values: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self._keeps_gaps
        tags.input_tags.positive_only = self._non_negative
        return tags


class Autoscaler(Scaler):
    """The z-score: (x - mean) / standard deviation. A constant column becomes 0.

    Parameters
    ----------
    ddof : 1 or 0
        The variance divides by n - ddof: by n - 1 as in pandas and R, or by n as in scikit-learn.

    Examples
    --------
    >>> Autoscaler().fit_transform([[1.0], [2.0], [3.0]]).ravel().tolist()
    [-1.0, 0.0, 1.0]
    """

    def __init__(self, ddof: int = 1) -> None:
        self.ddof = ddof

    def _learn(self, values: np.ndarray, names: list) -> None:
        if self.ddof not in (0, 1):
            raise ValueError(f"ddof must be 0 or 1, not {self.ddof!r}.")
        self.mean_, self.scale_ = mean_and_deviation(values, self.ddof)

    def _forward(self, values: np.ndarray) -> np.ndarray:
        result = values - self.mean_
        result /= self.scale_
        return result

    def _backward(self, values: np.ndarray) -> np.ndarray:
        return values * self.scale_ + self.mean_


class RangeScaler(Scaler):
    """Linear scaling that sends each column's training minimum to `low` and maximum to `high`.

    New values beyond the training range land beyond [low, high]: they are not clipped.
    A constant column becomes `low`.
    """

    def __init__(self, low: float = 0.0, high: float = 1.0) -> None:
        self.low = low
        self.high = high

    def _learn(self, values: np.ndarray, names: list) -> None:
        if not self.low < self.high:
            raise ValueError(f"low ({self.low}) must be less than high ({self.high}).")
        self.minimum_ = np.nanmin(values, axis=0)
        self.range_ = _unless_constant(np.nanmax(values, axis=0) - self.minimum_, self.minimum_)

    def _forward(self, values: np.ndarray) -> np.ndarray:
        result = values - self.minimum_
        result /= self.range_ / (self.high - self.low)
        if self.low:
            result += self.low
        return result

    def _backward(self, values: np.ndarray) -> np.ndarray:
        return (values - self.low) * (self.range_ / (self.high - self.low)) + self.minimum_


class Whitener(Scaler):
    """Make the columns uncorrelated, each with variance 1 (dividing by n - 1).

    Parameters
    ----------
    method : "zca" or "pca"
        "pca" returns the scaled principal components, named PC1, PC2, ... "zca" turns them back
        to the original axes, so that each column stays as close as it can to the one it came from.

    Attributes
    ----------
    rank_ : int
        The number of directions in which the training rows vary. If the covariance is singular
        this is below the number of columns; the other directions are kept, but not stretched.
    """

    _keeps_gaps = False

    def __init__(self, method: str = "zca") -> None:
        self.method = method

    def _learn(self, values: np.ndarray, names: list) -> None:
        if self.method not in ("zca", "pca"):
            raise ValueError(f"method must be 'zca' or 'pca', not {self.method!r}.")
        rows, columns = values.shape
        if columns > MAX_WHITENED_COLUMNS:
            raise ValueError(
                f"Whitening takes up to {MAX_WHITENED_COLUMNS} columns, not {columns}. "
                "Reduce them first (chapter 07), or use Autoscaler."
            )
        self.mean_ = values.mean(axis=0)
        centred = values - self.mean_
        squares, axes = np.linalg.eigh(centred.T @ centred)
        if squares[0] > 1e-8 * squares[-1]:
            lengths, axes = np.sqrt(squares[::-1]), axes[:, ::-1]
        else:  # Squaring has cost the short axes their digits, so go back to the data.
            _, lengths, turned = np.linalg.svd(np.linalg.qr(centred, mode="r"))
            lengths, axes = np.pad(lengths, (0, columns - len(lengths))), turned.T
        size = lengths[0] + np.sqrt(rows) * (np.abs(self.mean_) @ np.abs(axes))
        varies = lengths > size * EPSILON * max(rows, columns)
        self.rank_ = int(varies.sum())
        self.scale_ = np.where(varies, lengths / np.sqrt(max(rows - 1, 1)), 1.0)
        # An axis has no sign of its own; fixing one makes results alike on every computer.
        self.axes_ = axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(columns)])
        self.matrix_ = self.axes_ / self.scale_
        if self.method == "zca":
            self.matrix_ = self.matrix_ @ self.axes_.T

    def _forward(self, values: np.ndarray) -> np.ndarray:
        return (values - self.mean_) @ self.matrix_

    def _backward(self, values: np.ndarray) -> np.ndarray:
        components = values @ self.axes_ if self.method == "zca" else values
        return (components * self.scale_) @ self.axes_.T + self.mean_

    def _renamed(self, inverse: bool) -> Sequence | None:
        if self.method == "pca" and not inverse:
            return [f"PC{number + 1}" for number in range(self.n_features_in_)]
        return super()._renamed(inverse)

    def get_feature_names_out(self, input_features: Sequence | None = None) -> np.ndarray:
        """The names of the columns that `transform` returns."""
        names = super().get_feature_names_out(input_features)
        return np.asarray(self._renamed(inverse=False) or names, dtype=object)


class SquareRoot(Scaler):
    """The square root: a mild cure for a long right tail, and the usual one for counts."""

    _non_negative = True

    def _learn(self, values: np.ndarray, names: list) -> None:
        """There is nothing to learn."""

    def _forward(self, values: np.ndarray) -> np.ndarray:
        return np.sqrt(values)

    def _backward(self, values: np.ndarray) -> np.ndarray:
        return np.where(values < 0, np.nan, values**2)


class _Shifted(Scaler):
    """A transform that has no result at zero, and so adds an offset first."""

    _non_negative = True
    _advice = "Pass a positive offset, such as half the smallest value that can be measured."

    def __init__(self, offset: float | str = "auto") -> None:
        self.offset = offset

    def _learn(self, values: np.ndarray, names: list) -> None:
        zeros = np.fmin.reduce(values, axis=0) == 0
        if self.offset == "auto":
            self.offset_ = np.zeros(values.shape[1])
            for column in np.flatnonzero(zeros):
                positive = values[values[:, column] > 0, column]
                self.offset_[column] = positive.min() / 2 if len(positive) else 1
        elif isinstance(self.offset, str) or not 0 <= self.offset < np.inf:
            raise ValueError(f"offset must be 'auto' or at least 0, not {self.offset!r}.")
        elif self.offset == 0 and zeros.any():
            raise ValueError(f"Column {names[zeros.argmax()]!r} holds zeros. {self._advice}")
        else:
            self.offset_ = np.full(values.shape[1], float(self.offset))


class Logarithm(_Shifted):
    """The natural logarithm of x + offset, which turns equal ratios into equal steps.

    Parameters
    ----------
    offset : "auto" or float
        "auto" adds nothing to a column that is positive in the training rows, and half of its
        smallest positive value to a column with zeros. The amounts are kept in `offset_`.
    """

    def _forward(self, values: np.ndarray) -> np.ndarray:
        return np.log(values + self.offset_ if self.offset_.any() else values)

    def _backward(self, values: np.ndarray) -> np.ndarray:
        return np.exp(values) - self.offset_


class Reciprocal(_Shifted):
    """The inverse, 1 / (x + offset), which reverses the order. See `Logarithm` for `offset`."""

    def _forward(self, values: np.ndarray) -> np.ndarray:
        return 1 / (values + self.offset_)

    def _backward(self, values: np.ndarray) -> np.ndarray:
        return np.where(values > 0, 1 / values - self.offset_, np.nan)


def _yeo_johnson(x: np.ndarray, power: Any) -> np.ndarray:
    return np.copysign(special.boxcox1p(np.abs(x), np.where(x < 0, 2 - power, power)), x)


def _likeliest_power(logs: np.ndarray, sign: Any, highest: float) -> float:
    """The power that maximises the normal likelihood of sign * (exp(logs) ** power - 1) / power.

    Where `sign` is negative the power is 2 - power, as Yeo and Johnson define it.
    """
    if np.ptp(sign * logs) == 0:
        return 1.0
    # Beyond this limit x ** power vanishes beside the 1, and different values become equal.
    limit = min(5.0, 18 / np.abs(logs).max())
    stretch = np.mean(sign * logs)

    def misfit(power: float) -> float:
        powers = (1 - sign) + sign * power + 1e-30  # never exactly 0, where the limit is `logs`
        return np.log(np.var(sign * np.expm1(powers * logs) / powers)) / 2 - power * stretch

    bounds = (-limit, highest + limit)
    return optimize.minimize_scalar(misfit, bounds=bounds, options={"xatol": 1e-6}).x


class BoxCox(_Shifted):
    """(x ** power - 1) / power, then autoscaled, with the power that makes a column most normal.

    The powers, found by maximum likelihood between -5 and 5, are kept in `power_`: 1 leaves the
    shape alone, 0.5 is the square root, 0 the logarithm, -1 the inverse.
    See `Logarithm` for `offset`.
    """

    def _learn(self, values: np.ndarray, names: list) -> None:
        super()._learn(values, names)
        shifted = values + self.offset_
        self.power_ = np.array([_likeliest_power(x[~np.isnan(x)], 1, 0) for x in np.log(shifted).T])
        self.mean_, self.scale_ = mean_and_deviation(special.boxcox(shifted, self.power_))

    def _forward(self, values: np.ndarray) -> np.ndarray:
        return (special.boxcox(values + self.offset_, self.power_) - self.mean_) / self.scale_

    def _backward(self, values: np.ndarray) -> np.ndarray:
        return special.inv_boxcox(values * self.scale_ + self.mean_, self.power_) - self.offset_


class YeoJohnson(Scaler):
    """Box-Cox extended to zero and negative values, then autoscaled. The powers are `power_`."""

    def _learn(self, values: np.ndarray, names: list) -> None:
        columns = (x[~np.isnan(x)] for x in values.T)
        self.power_ = np.array(
            [_likeliest_power(np.log1p(np.abs(x)), np.where(x < 0, -1.0, 1.0), 2) for x in columns]
        )
        self.mean_, self.scale_ = mean_and_deviation(_yeo_johnson(values, self.power_))

    def _forward(self, values: np.ndarray) -> np.ndarray:
        return (_yeo_johnson(values, self.power_) - self.mean_) / self.scale_

    def _backward(self, values: np.ndarray) -> np.ndarray:
        y = values * self.scale_ + self.mean_
        power = np.where(y < 0, 2 - self.power_, self.power_)
        return np.copysign(special.inv_boxcox1p(np.abs(y), power), y)


class Ratios(Scaler):
    """Divide columns by a reference column in the same units, which leaves unitless proportions.

    The reference is kept as it is: it carries the size, and makes the inverse possible.

    Parameters
    ----------
    reference : name or position
        The column to divide by.
    columns : list of names or positions, optional
        The columns to divide; by default, all others. Each is renamed "column / reference".
    """

    _keeps_gaps = False

    def __init__(self, reference: Hashable = 0, columns: Sequence | None = None) -> None:
        self.reference = reference
        self.columns = columns

    def _learn(self, values: np.ndarray, names: list) -> None:
        (self.reference_,) = positions([self.reference], names)
        chosen = range(len(names)) if self.columns is None else positions(self.columns, names)
        self.divided_ = [column for column in chosen if column != self.reference_]

    def _divisor(self, values: np.ndarray) -> np.ndarray:
        reference = values[:, [self.reference_]]
        if unusable := int((reference == 0).sum()):
            raise ValueError(
                f"Column {fitted_names(self)[self.reference_]!r} is zero in {unusable} "
                f"of {len(values)} rows, which have no ratio. Correct them, or divide by another."
            )
        return np.where(np.isin(np.arange(values.shape[1]), self.divided_), reference, 1.0)

    def _forward(self, values: np.ndarray) -> np.ndarray:
        return values / self._divisor(values)

    def _backward(self, values: np.ndarray) -> np.ndarray:
        return values * self._divisor(values)

    def _renamed(self, inverse: bool) -> Sequence | None:
        return super()._renamed(inverse) if inverse else list(self.get_feature_names_out())

    def get_feature_names_out(self, input_features: Sequence | None = None) -> np.ndarray:
        """The names of the columns that `transform` returns."""
        names = super().get_feature_names_out(input_features).copy()
        names[self.divided_] = [
            f"{name} / {names[self.reference_]}" for name in names[self.divided_]
        ]
        return names
