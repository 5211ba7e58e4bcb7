"""The multivariate normal distribution of a table with gaps.

Regression imputation, data augmentation and Little's test all rest on one fact. With P the inverse
of the covariance, the missing cells m of a row, given its observed cells o, are normal with

    covariance = inverse(P[m, m])        mean = mean[m] - covariance @ P[m, o] @ (x[o] - mean[o])
"""

from collections.abc import Iterator

import numpy as np

from annlab.progress import progress

MAX_COLUMNS = 1000
MAX_WORK = 2e10  # the sum over rows of (gaps in the row) ** 3
BATCH = 2_000_000  # numbers held at once for the small matrices of many rows


def group_by_pattern(gaps: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct rows of `gaps`, which of them each row has, and how many rows have each."""
    packed = np.ascontiguousarray(np.packbits(gaps, axis=1))
    keys = packed.view(f"V{packed.shape[1]}" if packed.shape[1] > 2 else f"u{packed.shape[1]}")
    _, first, which, counts = np.unique(keys.ravel(), True, True, True)
    return gaps[first], which, counts


class Gaps:
    """Where a table's gaps are, arranged so that rows with equally many are solved together."""

    def __init__(self, values: np.ndarray) -> None:
        self.mask = np.isnan(values)
        per_row = self.mask.sum(axis=1)
        if values.shape[1] > MAX_COLUMNS or (per_row.astype(float) ** 3).sum() > MAX_WORK:
            raise ValueError(
                f"A table of {values.shape[1]} columns, with up to {per_row.max()} gaps in a row, "
                f"is too much for a normal model: the limits are {MAX_COLUMNS} columns, and "
                f"{MAX_WORK:.0e} for the sum over rows of gaps cubed. Use Median or Neighbours."
            )
        self.batches = []
        for count in np.unique(per_row[per_row > 0]):
            alike = np.flatnonzero(per_row == count)
            for rows in np.array_split(alike, min(len(alike) * count**2 // BATCH + 1, len(alike))):
                patterns, which, _ = group_by_pattern(self.mask[rows])
                self.batches.append((rows, np.nonzero(patterns)[1].reshape(-1, count), which))

    def fill(
        self, centred: np.ndarray, covariance: np.ndarray, rng: np.random.Generator | None = None
    ) -> np.ndarray:
        """Fill the gaps of centred rows with expected values or, given `rng`, with draws."""
        return self.expect(centred, covariance, rng=rng)[0]

    def expect(
        self,
        centred: np.ndarray,
        covariance: np.ndarray,
        weights: np.ndarray | None = None,
        rng: np.random.Generator | None = None,
    ) -> tuple[np.ndarray, np.ndarray]:
        """The filled rows, and the sum by `weights` of the covariance left in their gaps."""
        precision = np.linalg.inv(covariance)
        filled = np.where(self.mask, 0, centred)
        pull = filled @ precision
        left = np.zeros_like(covariance)
        for rows, columns, which in self.batches:
            square = columns[:, :, None], columns[:, None, :]
            spread = np.linalg.inv(precision[square])
            cells = rows[:, None], columns[which]
            filled[cells] = -np.einsum("rij,rj->ri", spread[which], pull[cells])
            if rng is not None:
                noise = rng.standard_normal(cells[1].shape)
                filled[cells] += np.einsum("rij,rj->ri", np.linalg.cholesky(spread)[which], noise)
            if weights is not None:
                np.add.at(left, square, spread * np.bincount(which, weights[rows])[:, None, None])
        return filled, left


def fit_normal(
    values: np.ndarray, ridge: float, tolerance: float = 1e-4, rounds: int = 500
) -> tuple[np.ndarray, np.ndarray]:
    """The likeliest mean and covariance of autoscaled `values`, by expectation-maximisation.

    `ridge` is the weight, in rows, of a prior belief that the columns are unrelated. Above 0, it
    keeps the covariance invertible.
    """
    count, width = values.shape
    condensed = np.vstack(list(_condensed(values)))
    weights, ones, rows = condensed[:, 0], condensed[:, 1:2], condensed[:, 2:]
    gaps = Gaps(rows)
    mean, covariance = np.zeros(width), np.eye(width)
    for _ in progress(range(rounds), "Fitting a normal model"):
        filled, left = gaps.expect(rows - ones * mean, covariance, weights)
        shift = ones[:, 0] @ filled / count
        squares = filled.T @ filled + left - count * np.outer(shift, shift)
        previous, covariance = covariance, (squares + ridge * np.eye(width)) / (count + ridge)
        mean = mean + shift
        if max(np.abs(shift).max(), np.abs(covariance - previous).max()) < tolerance:
            break
    return mean, covariance


def _condensed(values: np.ndarray) -> Iterator[np.ndarray]:
    """Rows of [weight, 1, values], in which each common pattern is shrunk to a few rows.

    Filling is linear, so a pattern's rows matter only through their sums of products, and the
    triangle of a QR decomposition has the same sums. A round then costs the same for any length.
    """
    patterns, which, counts = group_by_pattern(np.isnan(values))
    common = counts > 4 * values.shape[1] + 50
    rare = values[~common[which]]
    yield np.column_stack([np.ones((len(rare), 2)), rare])
    for rows, pattern in zip(
        np.split(np.argsort(which, kind="stable"), np.cumsum(counts)[:-1]), patterns, strict=True
    ):
        if common[which[rows[0]]]:
            block = np.column_stack([np.ones(len(rows)), np.where(pattern, 0, values[rows])])
            triangle = np.asarray(np.linalg.qr(block, mode="r"))
            triangle[:, 1:][:, pattern] = np.nan
            yield np.column_stack([np.full(len(triangle), len(rows) / len(triangle)), triangle])
