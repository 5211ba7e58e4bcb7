"""Detectors that fit a model to the bulk of the rows, and flag the rows that it does not fit."""

import numpy as np
import pandas as pd
from scipy import stats
from sklearn import ensemble
from sklearn.covariance import MinCovDet
from sklearn.decomposition import PCA

from annlab.data.checks import whole_number
from annlab.data.tables import Table, fitted_names
from annlab.prepare.outliers.detector import (
    Detector,
    above_rounding,
    cautious_fence,
    fence,
    in_blocks,
    require_chance,
)
from annlab.prepare.outliers.one_column import median_and_mad
from annlab.progress import progress
from annlab.quiet import quietly

MOST_ENVELOPE_COLUMNS = 100
CORE = 0.75  # the share of the rows to which the first ellipse is fitted
THINNEST = 1e-4  # in spreads: an exact relation between columns is given this much play


class MedianMAD(Detector):
    """The score is a row's largest robust z-score, |x - median| / (1.4826 MAD), in any one column.

    It looks at one column at a time, so it cannot see an impossible *combination* of values.

    Parameters
    ----------
    cutoff : float, optional
        The threshold. By default 3.5, raised for many columns so that false alarms do not add up.
    contamination
        See `Detector`.
    """

    def __init__(self, cutoff: float | None = None, *, contamination: float | None = None) -> None:
        self.cutoff = cutoff
        self.contamination = contamination

    def _centre_and_spread(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        centre, spread = median_and_mad(values, fitted_names(self))
        return centre, above_rounding(spread, centre)

    def _learn(self, rows: np.ndarray) -> np.ndarray:
        return self._score(rows)

    def _score(self, rows: np.ndarray) -> np.ndarray:
        return np.abs(rows).max(axis=1)

    def _threshold(self, scores: np.ndarray) -> float:
        if self.cutoff is not None:
            return self.cutoff
        # The MAD is about as precise as a standard deviation from 37% as many rows.
        return max(3.5, stats.t.isf(0.0025 / self.n_features_in_, 0.37 * len(scores)))


class EllipticEnvelope(Detector):
    """The score is the Mahalanobis distance from a centre and covariance that ignore outliers.

    The tightest ellipse around three quarters of the rows is found first (the minimum covariance
    determinant), then refitted to all the rows that lie near it. It suits one roughly normal
    cloud, with several times more rows than columns. The limit is 100 columns.

    Parameters
    ----------
    alpha : float
        The share of normal data that falls outside the envelope.
    contamination
        See `Detector`.
    """

    def __init__(
        self,
        alpha: float = 0.005,
        *,
        contamination: float | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.alpha = alpha
        self.contamination = contamination
        self.random_state = random_state

    def _learn(self, rows: np.ndarray) -> np.ndarray:
        require_chance(self.alpha)
        self._require_an_ellipse(rows)
        core = self._core(rows)
        self._fit_ellipse(core)
        squared = self._score(rows) ** 2
        squared *= stats.chi2.median(self.rank_) / max(np.median(squared), THINNEST)
        near = rows[squared <= self._limit(len(core), 0.001)]
        for _ in range(3):  # each pass lets back in good rows that the tight first ellipse left out
            self._fit_ellipse(near)
            scores = self._score(rows)
            self.limit_ = self._limit(len(near), self.alpha) ** 0.5
            near = rows[scores**2 <= self._limit(len(near), 0.001)]
        return scores

    def _require_an_ellipse(self, rows: np.ndarray) -> None:
        count, width = rows.shape
        if width > MOST_ENVELOPE_COLUMNS or count < 2 * width:
            raise ValueError(
                f"An ellipse needs at least twice as many rows as columns, and at most "
                f"{MOST_ENVELOPE_COLUMNS} columns. This table has {count} rows and {width} "
                "columns. Use PCADetector instead."
            )
        tied = (rows == 0).mean(axis=0)
        if (tied == 1).all():
            raise ValueError("Every column is constant, so there is no ellipse to fit.")
        for name, share, value in zip(fitted_names(self), tied, self.centre_, strict=True):
            if CORE <= share < 1:
                raise ValueError(
                    f"Column {name!r} is {value:g} in {share:.0%} of the rows, so the ellipse "
                    "would be flat and flag every other value. Leave the column out, or use "
                    "IsolationForest."
                )

    def _core(self, rows: np.ndarray) -> np.ndarray:
        """The tightest three quarters of a sample: a start is all that is needed from it."""
        random = np.random.default_rng(self.random_state)
        sample = random.permutation(rows)[:500]
        # The search stalls on a singular covariance, and loses precision beside a wild value.
        blurred = sample.clip(-1000, 1000) + random.normal(0, THINNEST, sample.shape)
        with quietly():
            search = MinCovDet(support_fraction=CORE, random_state=self.random_state).fit(blurred)
        return sample[search.raw_support_]

    def _fit_ellipse(self, rows: np.ndarray) -> None:
        self.location_ = rows.mean(axis=0)
        variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(rows.T)))
        self.rank_ = max(1, int((variances > THINNEST**2).sum()))
        self.whitening_ = axes / np.sqrt(variances.clip(min=THINNEST**2))

    def _limit(self, count: int, alpha: float) -> float:
        return hotelling_limit(count, self.rank_, alpha)

    def _score(self, rows: np.ndarray) -> np.ndarray:
        round_cloud = (rows - self.location_) @ self.whitening_
        return np.sqrt(np.einsum("ij,ij->i", round_cloud, round_cloud))

    def _threshold(self, scores: np.ndarray) -> float:
        return self.limit_


class PCADetector(Detector):
    """Flags a row that is far out along the main components (T²) or far off them (the residual).

    The score is the larger of the two, each as a multiple of its limit, so the threshold is 1.
    `statistics` gives them apart. Rows that are wild in a single column are left out of the fit.

    Parameters
    ----------
    n_components : int, optional
        By default, the fewest that hold 90% of the variance, but fewer than the columns and at
        most one for every ten rows.
    alpha : float
        The share of normal data that passes one limit or the other.
    scale, contamination
        See `Detector`.
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        alpha: float = 0.005,
        scale: bool = True,
        contamination: float | None = None,
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.scale = scale
        self.contamination = contamination

    def statistics(self, X: Table) -> pd.DataFrame:
        """Each row's `t_squared` and squared `residual`. Their limits are in `limits_`."""
        both = _split(self._standardised_new(X), *self.model_)
        index = X.index if isinstance(X, pd.DataFrame) else None
        return pd.DataFrame(both, index=index, columns=self.limits_.index)

    def _learn(self, rows: np.ndarray) -> np.ndarray:
        require_chance(self.alpha)
        lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
        tame = rows.compress(lengths <= fence(lengths, 10), axis=0)
        self.model_ = _components(tame, self.n_components)
        self.n_components_ = count = len(self.model_[1])
        both = _split(rows, *self.model_)
        residuals = both[:, 1]
        if 8 <= len(tame) < 100 * rows.shape[1]:
            # With few rows to a column the components hug them, so measure on rows left out.
            fold = np.arange(len(tame)) % 8
            models = [_components(tame[fold != f], count, strict=False) for f in range(8)]
            residuals = np.concatenate(
                [_split(tame[fold == f], *models[f])[:, 1] for f in range(8)]
            )
        # The cube root of a sum of squares is close to normal (Wilson and Hilferty).
        steps = stats.t.isf(self.alpha / 2, len(tame) / 2) / stats.norm.ppf(0.9)
        least = THINNEST**2 * self.model_[2].sum()
        self.limits_ = pd.Series(
            {
                "t_squared": hotelling_limit(len(tame), count, self.alpha / 2),
                "residual": max(fence(np.cbrt(residuals), steps) ** 3, least),
            }
        )
        return self._over_limits(both)

    def _score(self, rows: np.ndarray) -> np.ndarray:
        return self._over_limits(_split(rows, *self.model_))

    def _over_limits(self, both: np.ndarray) -> np.ndarray:
        t_squared_limit, residual_limit = self.limits_
        return np.maximum(both[:, 0] / t_squared_limit, both[:, 1] / residual_limit)

    def _threshold(self, scores: np.ndarray) -> float:
        return 1.0


class IsolationForest(Detector):
    """The score, from 0 to 1, is high for a row that few random cuts part from all the others.

    Its time grows only in step with the rows, so it is the detector for very large tables. It is
    weak on a few dozen rows, and on a fault in one column among many. A new row far beyond the
    training range scores no higher than one at the edge of that range.

    Parameters
    ----------
    trees : int
        The number of random trees whose depths are averaged.
    sample : int
        The most rows that one tree sees. A tree isolates only the outliers that it has seen, and
        with the customary 256 a lone wild value in a long table goes unnoticed.
    contamination
        See `Detector`.
    """

    def __init__(
        self,
        trees: int = 100,
        *,
        sample: int = 32_768,
        contamination: float | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.trees = trees
        self.sample = sample
        self.contamination = contamination
        self.random_state = random_state

    def _learn(self, rows: np.ndarray) -> np.ndarray:
        whole_number("trees", self.trees)
        whole_number("sample", self.sample, least=2)
        self.forest_ = ensemble.IsolationForest(
            max_samples=min(self.sample, len(rows)), warm_start=True, random_state=self.random_state
        )
        batch = 50 if len(rows) > 10_000 else self.trees  # in batches, to let progress show
        for grown in progress(range(0, self.trees, batch), "Growing trees"):
            self.forest_.set_params(n_estimators=min(grown + batch, self.trees)).fit(rows)
        return self._score(rows)

    def _score(self, rows: np.ndarray) -> np.ndarray:
        return -in_blocks(self.forest_.score_samples, rows, 32_768, "Isolating rows")

    def _threshold(self, scores: np.ndarray) -> float:
        return cautious_fence(scores, 2.0, 3.5)


def hotelling_limit(rows: int, columns: int, alpha: float) -> float:
    """The squared Mahalanobis distance that a new normal row exceeds with chance `alpha`."""
    spare = max(rows - columns, 1)
    return columns * (rows**2 - 1) / (rows * spare) * stats.f.isf(alpha, columns, spare)


def _components(
    rows: np.ndarray, count: int | None, strict: bool = True
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mean, the first principal axes and the variance along each."""
    if (rows[-1] == rows[0]).all() and (rows == rows[0]).all():
        raise ValueError("Nearly every row is the same, so there are no components to find.")
    pca = PCA(svd_solver="covariance_eigh" if len(rows) > rows.shape[1] else "full").fit(rows)
    shares = pca.explained_variance_ratio_
    rank = int((shares > 1e-12).sum())
    if count is None:
        count = max(1, min(int((shares.cumsum() < 0.9).sum()) + 1, rank - 1, len(rows) // 10))
    whole_number("n_components", count)
    if count > rank and strict:
        raise ValueError(f"n_components is {count}, but these rows vary in only {rank} directions.")
    count = min(count, rank)
    return pca.mean_, pca.components_[:count], pca.explained_variance_[:count]


def _split(
    rows: np.ndarray, mean: np.ndarray, axes: np.ndarray, variances: np.ndarray
) -> np.ndarray:
    """T² and the squared residual of each row, as two columns."""
    off = rows - mean
    along = off @ axes.T
    off -= along @ axes
    return np.column_stack([along**2 @ (1 / variances), np.einsum("ij,ij->i", off, off)])
