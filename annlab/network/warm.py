"""Compile the engine and store it in Numba's cache: `python -m annlab.network.warm`."""

import numpy as np

from annlab.network.estimators import NetworkRegressor


def warm() -> None:
    """Settings are run-time values, so these two fits reach every compiled function."""
    X = np.eye(4)
    for optimizer in ("adam", "lbfgs"):
        NetworkRegressor((2,), optimizer=optimizer, epochs=2, random_state=0).fit(X, X[0])


if __name__ == "__main__":
    warm()
