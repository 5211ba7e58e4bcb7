"""Levenberg-Marquardt training, with MacKay's evidence setting the weight penalties.

The cost is β Σe² + Σ α w², where 1/β is the variance of the noise. The weights that leave one
input share an α, so an input that does not help is switched off (automatic relevance
determination). No validation rows are needed, which suits small tables with little noise.
"""

import numpy as np
from numpy import ndarray
from scipy.linalg import LinAlgError, cho_factor, cho_solve

from annlab.network import backprop
from annlab.network.descent import Settings
from annlab.network.layers import Layers
from annlab.network.training import Referee, Run, Sample

MOST_WEIGHTS = 2000  # each step solves a system with one equation for each weight
WARM_UP = 8  # steps before the evidence is trusted: it assumes that the cost is near a minimum


def by_evidence(
    run: Run, training: Sample, validation: Sample, settings: Settings, epochs: int
) -> bool:
    """An epoch is one step. `l1` and `l2` are not used, since the penalties are estimated."""
    layers, referee = run.layers, Referee(run, validation, settings)
    _check(layers, settings)
    X, y = training.X[training.chosen], training.targets[training.chosen, 0]
    weight = training.weight[training.chosen] / training.weight[training.chosen].mean()
    group = _penalty_groups(layers)
    alpha, beta, damping = np.full(len(group), 0.1), 30 / (y.var() or 1), 1.0
    errors = y - layers.outputs(X)[:, 0]
    for step in range(epochs):
        w = layers.parameters
        curvature, slope = _normal_equations(layers, X, errors, weight)
        if step >= WARM_UP and step % 2 == 0:
            # γ is how far the data, and not the penalty, decide each weight: from 0 to 1.
            gamma = 1 - alpha * np.linalg.inv(beta * curvature + np.diag(alpha)).diagonal()
            alpha = np.bincount(group, gamma) / (np.bincount(group, w**2) + 1e-12)
            alpha = alpha.clip(1e-3, 1e5)[group]
            beta = max(len(y) - gamma.sum(), 1) / (weight @ errors**2 + 1e-8 * len(y))
        cost = beta * weight @ errors**2 + alpha @ w**2
        for _ in range(12):  # more damping gives a shorter step, more nearly straight downhill
            hessian = beta * curvature + np.diag(alpha + damping)
            layers.parameters = trial = w + _solve(hessian, beta * slope - alpha * w)
            new_errors = y - layers.outputs(X)[:, 0]
            if beta * weight @ new_errors**2 + alpha @ trial**2 < cost:
                errors, damping = new_errors, damping / 3
                break
            damping = max(4 * damping, 1e-3)
        else:
            layers.parameters, damping = w, 1.0
        if referee.should_stop(weight @ errors**2 / (2 * len(y))):
            break
    return referee.finish()


def _normal_equations(
    layers: Layers, X: ndarray, errors: ndarray, weight: ndarray
) -> tuple[ndarray, ndarray]:
    """JᵀJ and Jᵀe, where the Jacobian J holds ∂output/∂weight for each row."""
    count = layers.parameters.size
    curvature, slope = np.zeros((count, count)), np.zeros(count)
    for start in range(0, len(X), 1024):
        rows = slice(start, start + 1024)
        signals, root = layers.forward(X[rows]), np.sqrt(weight[rows])
        deltas = layers.backward(signals, root[None, :])[0]
        pairs = zip(signals, deltas, strict=False)
        jacobian = np.vstack([(into[:, None] * out).reshape(-1, len(root)) for into, out in pairs])
        curvature += jacobian @ jacobian.T
        slope += jacobian @ (root * errors[rows])
    return curvature, slope


def _solve(matrix: ndarray, vector: ndarray) -> ndarray:
    try:
        return cho_solve(cho_factor(matrix, check_finite=False), vector, check_finite=False)
    except LinAlgError:  # singular to rounding: a step of zero fails, which raises the damping
        return np.zeros_like(vector)


def _penalty_groups(layers: Layers) -> ndarray:
    """A group for each input's weights, for each later layer's weights, and for each's biases."""
    labels = np.zeros(layers.parameters.size, int)
    for number, matrix in enumerate(layers.matrices(labels)):
        matrix[:-1] = np.arange(len(matrix) - 1)[:, None] if number == 0 else -2 * number
        matrix[-1] = -2 * number - 1
    return np.unique(labels, return_inverse=True)[1]


def _check(layers: Layers, settings: Settings) -> None:
    if settings.loss != backprop.LOSSES.index("squared") or layers.sizes[-1] != 1:
        raise ValueError(
            "optimizer='bayesian' needs one numeric target and the squared loss. Use 'lbfgs'."
        )
    if layers.parameters.size > MOST_WEIGHTS:
        raise ValueError(
            f"optimizer='bayesian' takes up to {MOST_WEIGHTS} weights, and this network has "
            f"{layers.parameters.size}. Use fewer inputs or units, or optimizer='adam'."
        )
