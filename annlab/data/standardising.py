"""What to subtract from each column, and what to divide it by, without magnifying rounding."""

from typing import Any

import numpy as np

EPSILON = np.finfo(float).eps


def mean_and_deviation(
    values: np.ndarray, ddof: int = 1, *, scale: bool = True
) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and standard deviation, skipping gaps.

    The deviation is given as 1 for a constant column, and for every column unless `scale`.
    """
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
    if not scale:
        return mean + drift, np.ones_like(mean)
    squares = np.einsum("ij,ij->j", centred, centred) - count * drift**2
    deviation = np.sqrt(np.maximum(squares, 0) / np.maximum(count - ddof, 1))
    return mean + drift, unless_constant(deviation, mean)


def unless_constant(spread: np.ndarray, level: np.ndarray) -> np.ndarray:
    """The spread, or 1 if it is only rounding error, such as that between 0.1 + 0.2 and 0.3."""
    return np.where(spread > 16 * EPSILON * np.abs(level), spread, 1.0)
