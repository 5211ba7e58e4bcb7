"""The measures of importance on one scale."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from annlab.data.checks import one_of
from annlab.data.tables import Table
from annlab.evaluate.sensitivity.permutation import permutation_importance
from annlab.evaluate.sensitivity.slopes import derivative_importance, perturbation_importance
from annlab.evaluate.sensitivity.sobol import sobol_indices
from annlab.evaluate.sensitivity.weights import garson, olden

METHODS: dict[str, Callable[[Any, Any, Any], pd.Series]] = {
    "Garson": lambda model, X, y: garson(model),
    "Olden": lambda model, X, y: olden(model).abs(),
    "Derivatives": lambda model, X, y: derivative_importance(model, X),
    "Perturbation": lambda model, X, y: perturbation_importance(model, X),
    "Permutation": lambda model, X, y: permutation_importance(model, X, y)["importance"],
    # An index is a variance. Its root is in the response's units, like the other measures.
    "Sobol": lambda model, X, y: sobol_indices(model, X)["total"] ** 0.5,
}


def importance_shares(model: Any, X: Table, y: ArrayLike, method: str) -> pd.Series:
    """One of `METHODS` at its defaults, as shares that sum to 1, so that they can be compared."""
    one_of("method", method, METHODS)
    sizes = METHODS[method](model, X, y).clip(lower=0)
    return (sizes / (sizes.sum() or 1)).rename(method)
