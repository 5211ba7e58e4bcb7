"""Engineered inputs made from two columns: squares, the product and waves."""

from collections.abc import Callable, Sequence

import numpy as np

from annlab.data.tables import Table

TERMS: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "x1": lambda x1, x2: x1,
    "x2": lambda x1, x2: x2,
    "x1^2": lambda x1, x2: x1**2,
    "x2^2": lambda x1, x2: x2**2,
    "x1*x2": lambda x1, x2: x1 * x2,
    "sin(x1)": lambda x1, x2: np.sin(np.pi * x1),
    "sin(x2)": lambda x1, x2: np.sin(np.pi * x2),
}


def terms(X: Table, names: Sequence[str]) -> np.ndarray:
    """One column for each of `names`, which are keys of `TERMS`, from two standardised columns.

    The sines are of π times the input, so a wave spans two standard deviations. In a pipeline,
    write `FunctionTransformer(terms, kw_args={"names": [...]})`.

    Examples
    --------
    >>> terms([[2.0, 3.0]], ["x1", "x1*x2"])
    array([[2., 6.]])
    """
    x1, x2 = np.asarray(X, dtype=float).T
    return np.column_stack([TERMS[name](x1, x2) for name in names])
