"""How far to trust a prediction: intervals, the domain of applicability, and drift."""

import math
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import kolmogorov
from sklearn.base import BaseEstimator
from sklearn.neighbors import NearestNeighbors
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from annlab.data.checks import share
from annlab.data.tables import AcceptsGaps, Table, column_names, labelled_like, numbers


def ensemble_spread(members: Iterable, X: Table) -> Any:
    """The standard deviation of fitted regressors' predictions for each row of `X`.

    It shows where the members disagree. It is not an interval: it leaves out the noise in the
    target, and every error that the members share.
    """
    predictions = np.array([member.predict(X) for member in members])
    if len(predictions) < 2:
        raise ValueError(f"A spread needs at least 2 models, but got {len(predictions)}.")
    return labelled_like(X, predictions.std(axis=0, ddof=1))


def conformal_margin(
    observed: ArrayLike, predicted: ArrayLike, coverage: float = 0.9, spread: ArrayLike = 1.0
) -> float:
    """The margin q for which `predicted ± q * spread` holds a share `coverage` of new rows.

    Parameters
    ----------
    observed, predicted : array-like
        Targets, and predictions by models that did not train on those rows: a calibration set,
        or out-of-fold predictions. Training residuals give a margin that is too small.
    coverage : float
        The share of new rows to cover, on average, if they come from the same population.
    spread : float or array-like
        A positive guess at the size of each row's error, for intervals whose width varies.

    Examples
    --------
    >>> conformal_margin(range(1, 20), [0] * 19)  # the 18th smallest of 19 errors
    18.0
    """
    share("coverage", coverage)
    observed, predicted = _vector(observed, "observed"), _vector(predicted, "predicted")
    if len(observed) != len(predicted):
        raise ValueError(f"Got {len(observed)} observed values but {len(predicted)} predictions.")
    errors = np.sort(np.abs(observed - predicted) / _positive(spread))
    # The new row's error is one of n + 1 that are alike. Rounding keeps 20 * 0.9 from reaching 19.
    rank = math.ceil(round((len(errors) + 1) * coverage, 9))
    if rank > len(errors):
        needed = math.ceil(round(coverage / (1 - coverage), 9))
        raise ValueError(
            f"A {100 * coverage:g}% interval needs at least {needed} residuals, "
            f"but got {len(errors)}."
        )
    return float(errors[rank - 1])


def intervals(
    predicted: ArrayLike,
    margin: float,
    spread: ArrayLike = 1.0,
    limits: tuple[float | None, float | None] = (None, None),
) -> pd.DataFrame:
    """Columns `prediction`, `lower` and `upper`, from a `conformal_margin` and its `spread`.

    `limits` are the least and greatest possible values, such as (0, None) for a concentration.
    Clipping to them costs no coverage, since no true value lies outside.
    """
    centre, half_width = _vector(predicted, "predicted"), margin * _positive(spread)
    columns = {"prediction": centre, "lower": centre - half_width, "upper": centre + half_width}
    index = predicted.index if isinstance(predicted, pd.Series) else None
    return pd.DataFrame(columns, index=index).clip(*limits)


def covered(observed: ArrayLike, bounds: pd.DataFrame) -> np.ndarray:
    """Whether each observed value lies in its interval. The mean of this is the coverage."""
    values = _vector(observed, "observed")
    return (bounds["lower"].to_numpy() <= values) & (values <= bounds["upper"].to_numpy())


def back_transform_log(predicted: ArrayLike, residuals: ArrayLike, base: float = math.e) -> Any:
    """Turn predictions of log(y) into predictions of the mean of y, by Duan's smearing.

    `base ** predicted` alone estimates the median, which is below the mean. `residuals` are
    held-out errors on the log scale, observed minus predicted.
    """
    return np.power(float(base), predicted) * np.mean(base ** _vector(residuals, "residuals"))


class Domain(BaseEstimator):
    """The domain of applicability: the rows that are like those a model was trained on.

    A row is outside if it is far from its nearest training rows (an unseen combination), or if
    one value lies well beyond its column's range (which many other columns could dilute).
    Both limits are set by leaving out each training row in turn.

    Parameters
    ----------
    neighbours : int
        How many nearest rows the distance, in standard deviations, is averaged over.
    coverage : float
        The share of new rows from the same population that should pass each of the two tests.
    max_rows : int
        At most this many distinct training rows are kept, so time grows only as the rows do.

    Attributes
    ----------
    mean_, scale_, low_, high_ : ndarray
        Each column's mean, standard deviation (1 if constant), minimum and maximum.
    reference_ : ndarray
        The kept rows, standardised.
    distance_limit_, overshoot_limit_ : float
        The greatest distance, and the greatest overshoot as a share of the range, that pass.
    """

    def __init__(
        self,
        neighbours: int = 5,
        coverage: float = 0.99,
        max_rows: int = 2000,
        random_state: int | None = 0,
    ) -> None:
        self.neighbours = neighbours
        self.coverage = coverage
        self.max_rows = max_rows
        self.random_state = random_state

    def fit(self, X: Table, y: object = None) -> Self:
        """Learn the domain from the training inputs."""
        share("coverage", self.coverage)
        values = numbers(X, self, min_rows=2)
        self.low_, self.high_ = values.min(axis=0), values.max(axis=0)
        # A repeated row would be its own neighbour, and shrink the limit towards zero.
        distinct = values[~pd.DataFrame(values).duplicated().to_numpy()]
        if len(distinct) < 2:
            raise ValueError("A domain needs at least 2 distinct rows, but all rows are the same.")
        self.mean_ = distinct.mean(axis=0)
        self.scale_ = np.where(self.high_ > self.low_, distinct.std(axis=0), 1.0)
        kept = _sample(distinct, self.max_rows, self.random_state)
        self.reference_ = (kept - self.mean_) / self.scale_
        self.distance_limit_ = self._limit(self._left_out_distances(len(distinct)))
        # Only a column's two extreme rows overshoot the range of the other rows.
        ordered = np.partition(distinct, (1, len(distinct) - 2), axis=0)
        beyond = np.maximum(ordered[1] - distinct, distinct - ordered[-2]).clip(0)
        others = self.high_ - self.low_ - beyond
        left_out = np.divide(beyond, others, out=np.zeros_like(beyond), where=others > 0)
        self.overshoot_limit_ = max(self._limit(left_out.max(axis=1)), 0.1)
        return self

    def remoteness(self, X: Table) -> Any:
        """How far out each row lies, on a scale where 1 is the edge of the domain."""
        check_is_fitted(self)
        values = numbers(X, self, reset=False)
        far = self._distances((values - self.mean_) / self.scale_) / self.distance_limit_
        beyond = self._overshoot(values) / self.overshoot_limit_
        return labelled_like(X, np.maximum(far, beyond))

    def contains(self, X: Table) -> Any:
        """Whether each row lies inside the domain."""
        return self.remoteness(X) <= 1 + 1e-6  # rows on a regular grid sit exactly at the edge

    def _distances(self, rows: np.ndarray) -> np.ndarray:
        """Each row's mean distance to its nearest kept rows."""
        count, columns = self.reference_.shape
        search = NearestNeighbors(
            n_neighbors=min(self.neighbours, count - 1),
            algorithm="kd_tree" if columns <= 6 else "brute",
        )
        return search.fit(self.reference_).kneighbors(rows)[0].mean(axis=1)

    def _left_out_distances(self, n: int) -> np.ndarray:
        """The same for each kept row, as if neither the neighbours nor the scales had seen it.

        An extreme value widens its own column's scale. In a wide, skewed table that would make
        every training row look closer than a new row does.
        """
        z = self.reference_
        variance = np.minimum(1, (1 - z**2 / (n - 1)) * n / (n - 1))  # of the other n - 1 rows
        weight = 1 / np.where(variance > 1e-9, variance, 1)
        squared = (weight * z**2).sum(axis=1)[:, None] - 2 * (weight * z) @ z.T + weight @ z.T**2
        np.fill_diagonal(squared, np.inf)
        k = min(self.neighbours, len(z) - 1)
        return np.sqrt(np.partition(squared, k - 1, axis=1)[:, :k].clip(1e-12)).mean(axis=1)

    def _overshoot(self, values: np.ndarray) -> np.ndarray:
        # A column that never varied says nothing of other values: any real change is outside.
        least = 1e-6 * np.abs(self.mean_) + 1e-30
        span = np.where(self.high_ > self.low_, self.high_ - self.low_, least)
        return (np.maximum(self.low_ - values, values - self.high_) / span).max(axis=1)

    def _limit(self, scores: np.ndarray) -> float:
        return float(np.quantile(scores, self.coverage, method="higher"))


class DriftMonitor(AcceptsGaps, BaseEstimator):
    """Notice that a batch of new rows is distributed differently from the training rows.

    Each column gets a two-sample Kolmogorov-Smirnov test, in which a missing value counts as
    lower than any number, so that a failing sensor shows too. It cannot see a change in how the
    target depends on the inputs: only new measurements of the target show that.

    Parameters
    ----------
    alpha : float
        The chance of a false alarm in any column, for independent rows (Bonferroni's correction).
    min_distance : float
        The least gap between the two cumulative distributions that counts. With enough rows,
        any trifle is significant.
    max_rows : int
        At most this many training rows are kept, as `reference_`.
    """

    def __init__(
        self,
        alpha: float = 0.01,
        min_distance: float = 0.1,
        max_rows: int = 2000,
        random_state: int | None = 0,
    ) -> None:
        self.alpha = alpha
        self.min_distance = min_distance
        self.max_rows = max_rows
        self.random_state = random_state

    def fit(self, X: Table, y: object = None) -> Self:
        """Keep a sample of the training inputs."""
        share("alpha", self.alpha)
        values = numbers(X, self, allow_missing=True)
        self.reference_ = _sample(values, self.max_rows, self.random_state)
        return self

    def check(self, X: Table) -> pd.DataFrame:
        """For each column: the `distance`, its corrected `p_value`, and whether it `drifted`."""
        check_is_fitted(self)
        batch = numbers(X, self, reset=False, allow_missing=True)
        old, new = (np.where(np.isnan(rows), -np.inf, rows) for rows in (self.reference_, batch))
        distance = np.array(list(map(_widest_gap, np.sort(old.T), np.sort(new.T))))
        # Kolmogorov's limit errs on the safe side for small batches, and is far quicker than exact.
        size = len(old) * len(new) / (len(old) + len(new))
        p_value = np.minimum(kolmogorov(math.sqrt(size) * distance) * len(distance), 1)
        drifted = (p_value < self.alpha) & (distance >= self.min_distance)
        return pd.DataFrame(
            {"distance": distance, "p_value": p_value, "drifted": drifted},
            index=pd.Index(column_names(X), name="input"),
        )


def _widest_gap(a: np.ndarray, b: np.ndarray) -> float:
    """The greatest difference between the cumulative distributions of two sorted samples."""
    x = np.concatenate([a, b])
    return np.abs(a.searchsorted(x, "right") / len(a) - b.searchsorted(x, "right") / len(b)).max()


def _sample(rows: np.ndarray, most: int, random_state: int | None) -> np.ndarray:
    return rows[np.sort(check_random_state(random_state).permutation(len(rows))[:most])]


def _vector(values: ArrayLike, name: str) -> np.ndarray:
    return numbers(pd.DataFrame({name: np.ravel(values)}))[:, 0]


def _positive(spread: ArrayLike) -> np.ndarray:
    values = _vector(spread, "spread")
    if (values <= 0).any():
        raise ValueError(f"Every spread must be above 0, but one is {values.min():g}.")
    return values
