"""Detectors for which an outlier is a row far from the others, whatever shape the data have."""

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from annlab.data.checks import share, whole_number
from annlab.prepare.outliers.detector import Detector, cautious_fence, in_blocks, some_of
from annlab.prepare.outliers.neighbors import Neighbors, others


class ByNeighbors(Detector):
    """A detector that scores each row from its k nearest training rows."""

    k: int | None

    def _learn(self, rows: np.ndarray) -> np.ndarray:
        self._remember(rows)
        return self._score(self.neighbors_.rows)[self.neighbors_.position]

    def _remember(self, rows: np.ndarray) -> None:
        if self.k is not None:
            whole_number("k", self.k)
        self.neighbors_ = Neighbors(rows)
        # In a small table, neighbourhoods that hold most of the rows would all be alike.
        self.k_ = max(2, min(20, len(rows) // 4)) if self.k is None else self.k
        if self.k_ >= len(rows):
            raise ValueError(f"k is {self.k_}, but each row has only {len(rows) - 1} other rows.")

    def _score(self, rows: np.ndarray) -> np.ndarray:
        size = self.neighbors_.block_size(self.k_)
        return in_blocks(self._score_block, rows, size, "Finding neighbours")

    def _score_block(self, rows: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _kth_distance(self, rows: np.ndarray) -> np.ndarray:
        distances, places = self.neighbors_.nearest(rows, self.k_)
        copies = self.neighbors_.copies_among(distances, places, self.k_)
        return np.where(copies > 0, distances, 0).max(axis=1)


class KNNDistance(ByNeighbors):
    """The score is the distance to the k-th nearest other row.

    Parameters
    ----------
    k : int, optional
        A group of more than k outliers hides itself. By default 20, or fewer in a small table.
    scale, contamination
        See `Detector`.

    Examples
    --------
    >>> KNNDistance(1, scale=False).fit([[0], [1], [2], [9]]).scores_
    array([1., 1., 1., 7.])
    """

    def __init__(
        self, k: int | None = None, *, scale: bool = True, contamination: float | None = None
    ) -> None:
        self.k = k
        self.scale = scale
        self.contamination = contamination

    def _score_block(self, rows: np.ndarray) -> np.ndarray:
        return self._kth_distance(rows)

    def _threshold(self, scores: np.ndarray) -> float:
        return distance_fence(scores)


class FewNeighbors(ByNeighbors):
    """Flags a row that has fewer than k other rows within a radius. The score is how many it lacks.

    Parameters
    ----------
    radius : float, optional
        In spreads, or in the columns' own units if `scale=False`. By default, the distance past
        which `KNNDistance` would flag the row; it is kept as `radius_`.
    k : int, optional
        The number of neighbours that an ordinary row has. By default 20, or fewer in a small table.
    scale
        See `Detector`.
    """

    def __init__(
        self, radius: float | None = None, k: int | None = None, *, scale: bool = True
    ) -> None:
        self.radius = radius
        self.k = k
        self.scale = scale

    def _learn(self, rows: np.ndarray) -> np.ndarray:
        if self.radius is not None and not self.radius > 0:
            raise ValueError(f"radius must be above 0, but is {self.radius!r}.")
        self._remember(rows)
        known = self.neighbors_
        if self.radius is not None:
            self.radius_ = self.radius
            return self._score(known.rows)[known.position]
        size = known.block_size(self.k_)
        reach = in_blocks(self._kth_distance, known.rows, size, "Finding neighbours")
        self.radius_ = distance_fence(reach[known.position])
        scores, lonely = np.zeros(len(reach)), reach > self.radius_
        if lonely.any():
            scores[lonely] = self._score(known.rows[lonely])
        return scores[known.position]

    def _score_block(self, rows: np.ndarray) -> np.ndarray:
        distances, places = self.neighbors_.nearest(rows, self.k_)
        copies = self.neighbors_.copies_among(distances, places, self.k_)
        return (copies * (distances > self.radius_)).sum(axis=1, dtype=float)

    def _threshold(self, scores: np.ndarray) -> float:
        return 0.5


class LocalOutlierFactor(ByNeighbors):
    """The score is how many times denser a row's neighbours lie than the row itself does.

    It is near 1 inside any cluster, tight or loose. Each row's reach is measured to its k-th
    *distinct* neighbour, so that repeated rows do not make a density infinite.

    Parameters
    ----------
    k : int, optional
        The size of a neighbourhood. By default 20, or fewer in a small table.
    scale, contamination
        See `Detector`.
    """

    def __init__(
        self, k: int | None = None, *, scale: bool = True, contamination: float | None = None
    ) -> None:
        self.k = k
        self.scale = scale
        self.contamination = contamination

    def _learn(self, rows: np.ndarray) -> np.ndarray:
        self._remember(rows)
        known = self.neighbors_
        found = in_blocks(
            lambda block: np.stack(known.nearest(block, self.k_), axis=1),
            known.rows,
            known.block_size(self.k_),
            "Finding neighbours",
        )
        distances, places = found[:, 0], found[:, 1].astype(np.intp)
        self.reach_ = others(distances, distances)[:, -1].copy()
        density, shares = self._density(distances, places)
        self.density_ = density
        return ((shares * density[places]).sum(axis=1) / density)[known.position]

    def _score_block(self, rows: np.ndarray) -> np.ndarray:
        distances, places = self.neighbors_.nearest(rows, self.k_)
        density, shares = self._density(distances, places)
        return (shares * self.density_[places]).sum(axis=1) / density

    def _density(self, distances: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """One over the mean reachability distance, and each neighbour's share in that mean."""
        shares = self.neighbors_.copies_among(distances, places, self.k_) / self.k_
        return 1 / (shares * np.maximum(distances, self.reach_[places])).sum(axis=1), shares

    def _threshold(self, scores: np.ndarray) -> float:
        return max(cautious_fence(scores, 5.5, 10), 1.1)


class Clustering(Detector):
    """The score is the distance to the centre of the nearest large k-means cluster.

    Outliers often get a cluster to themselves, so the centres of small clusters do not count.

    Parameters
    ----------
    clusters : int
        The number of clusters to look for. At most one is made for every ten rows.
    small : float
        A cluster is small if it has less than this share of an average cluster's rows.
    scale, contamination
        See `Detector`.
    """

    def __init__(
        self,
        clusters: int = 5,
        *,
        small: float = 0.25,
        scale: bool = True,
        contamination: float | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.clusters = clusters
        self.small = small
        self.scale = scale
        self.contamination = contamination
        self.random_state = random_state

    def _learn(self, rows: np.ndarray) -> np.ndarray:
        whole_number("clusters", self.clusters)
        share("small", self.small, ends=True)
        wanted = min(self.clusters, max(1, len(rows) // 10))
        # Beside a value billions of times too large, k-means would round the others to one point.
        low, high = np.quantile(some_of(rows, 2000), [0.01, 0.99], axis=0)
        margin = 1000 * np.median(np.abs([low, high]).max(axis=0))
        tamed = rows.clip(low - margin, high + margin)
        if len(np.unique(tamed[:200], axis=0)) < wanted:
            wanted = min(wanted, len(np.unique(tamed, axis=0)))
        means = KMeans(wanted, random_state=self.random_state).fit(tamed)
        sizes = np.bincount(means.labels_, minlength=wanted)
        self.centres_ = means.cluster_centers_[sizes >= self.small * sizes.mean()]
        return self._score(rows)

    def _score(self, rows: np.ndarray) -> np.ndarray:
        return cdist(self.centres_, rows).min(axis=0)

    def _threshold(self, scores: np.ndarray) -> float:
        return max(
            cautious_fence(scores, 2.7, 4.5), 1e-9
        )  # a row on its centre is off it only by rounding


def distance_fence(distances: np.ndarray) -> float:
    """The fence for distances between neighbours, whose tail is long even in normal data."""
    apart = distances[distances > 0]  # a row with k copies of itself says nothing about spacing
    if len(apart) < 0.1 * len(distances):
        return float(np.quantile(distances, 0.99, method="lower"))
    return cautious_fence(apart, 3.5, 8.5)
