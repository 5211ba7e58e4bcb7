"""Rubin's rules: one estimate and interval from the analyses of several imputed tables."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special


@dataclass(frozen=True)
class Pooled:
    """An estimate pooled over imputed tables, with its interval from `lower` to `upper`.

    `within` and `between` are the two parts of its variance, `df` its degrees of freedom, and
    `missing_information` the share of the information about it that the gaps have cost.
    """

    estimate: float
    standard_error: float
    lower: float
    upper: float
    df: float
    within: float
    between: float
    missing_information: float

    def __repr__(self) -> str:
        return (
            f"{self.estimate:.5g} (standard error {self.standard_error:.3g}, interval "
            f"{self.lower:.5g} to {self.upper:.5g}, {self.missing_information:.0%} of the "
            "information missing)"
        )


def pool(
    estimates: ArrayLike,
    standard_errors: ArrayLike,
    complete_df: float = np.inf,
    confidence: float = 0.95,
) -> Pooled:
    """Pool one estimate and its standard error from each imputed table, by Rubin's rules.

    Parameters
    ----------
    complete_df : float
        The degrees of freedom that the analysis would have with no gaps, such as n - 1 for a mean.
        Give it for a small table, to get Barnard and Rubin's (1999) correction.
    """
    values, errors = np.asarray(estimates, dtype=float), np.asarray(standard_errors, dtype=float)
    if values.ndim != 1 or values.shape != errors.shape or len(values) < 2:
        raise ValueError(
            "Pooling takes one estimate and one standard error from each of at least 2 tables, "
            f"not shapes {values.shape} and {errors.shape}. Pool estimates, not the tables."
        )
    if not (np.isfinite(values).all() and np.isfinite(errors).all() and (errors > 0).all()):
        raise ValueError(
            "The estimates must be finite, and the standard errors finite and above 0."
        )
    if not (0 < confidence < 1 and complete_df > 0):
        raise ValueError("confidence must lie between 0 and 1, and complete_df be above 0.")
    m, estimate = len(values), float(values.mean())
    within, between = float(np.mean(errors**2)), float(values.var(ddof=1))
    total = within + (1 + 1 / m) * between
    lost = 1 - within / total
    observed_df = complete_df * (1 - 2 / (complete_df + 3)) * within / total
    inverse_df = lost**2 / (m - 1) + 1 / observed_df
    df = 1 / inverse_df if inverse_df else np.inf
    error = total**0.5
    margin = float(special.stdtrit(min(df, 1e12), (1 + confidence) / 2)) * error
    information = lost + (1 - lost) * 2 / (df + 3)
    return Pooled(
        estimate, error, estimate - margin, estimate + margin, df, within, between, information
    )
