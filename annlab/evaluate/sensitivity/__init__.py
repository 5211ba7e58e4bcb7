"""Which inputs a fitted model leans on, and how. None of this shows what causes the target."""

from annlab.evaluate.sensitivity.comparison import METHODS, importance_shares
from annlab.evaluate.sensitivity.permutation import permutation_importance
from annlab.evaluate.sensitivity.profiles import lek_profiles
from annlab.evaluate.sensitivity.slopes import (
    derivative_importance,
    partial_derivatives,
    perturbation_importance,
)
from annlab.evaluate.sensitivity.sobol import sobol_indices
from annlab.evaluate.sensitivity.weights import garson, olden

__all__ = [
    "METHODS",
    "derivative_importance",
    "garson",
    "importance_shares",
    "lek_profiles",
    "olden",
    "partial_derivatives",
    "permutation_importance",
    "perturbation_importance",
    "sobol_indices",
]
