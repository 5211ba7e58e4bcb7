"""How a gradient becomes a step: penalties, update rules and schedules of the learning rate."""

import numpy as np
from numpy import float32, ndarray

from annlab.network.compiled import compiled

OPTIMIZERS = ("sgd", "momentum", "nesterov", "adagrad", "rmsprop", "adam")
SGD, MOMENTUM, NESTEROV, ADAGRAD, RMSPROP, ADAM = range(6)
SCHEDULES = ("constant", "step", "exponential", "cosine", "plateau")
CONSTANT, STEP, EXPONENTIAL, COSINE, PLATEAU = range(5)

ZERO, ONE, EPSILON = float32(0), float32(1), float32(1e-8)


@compiled
def penalize(w: ndarray, gradient: ndarray, l1: float32, l2: float32) -> None:
    """Add the gradient of the penalty l1 Σ|w| + ½ l2 Σw²."""
    for i in range(w.size):
        sign = ONE if w.flat[i] > ZERO else -ONE if w.flat[i] < ZERO else ZERO
        gradient.flat[i] += l1 * sign + l2 * w.flat[i]


@compiled
def flush(value: float32) -> float32:
    """Zero for a value that has all but decayed: processors are slow on the tiniest numbers."""
    return ZERO if abs(value) < float32(1e-24) else value


@compiled
def update(
    w: ndarray,
    g: ndarray,
    velocity: ndarray,
    squares: ndarray,
    optimizer: int,
    learning_rate: float,
    momentum: float,
    forgetting: float,
    step: int,
) -> None:
    """Move the weights w against the gradient g. `velocity` and `squares` remember the past."""
    rate, beta, rho = float32(learning_rate), float32(momentum), float32(forgetting)
    if optimizer == SGD:
        for i in range(w.size):
            w[i] = flush(w[i] - rate * g[i])
    elif optimizer in (MOMENTUM, NESTEROV):
        for i in range(w.size):
            velocity[i] = flush(beta * velocity[i] + g[i])
            direction = g[i] + beta * velocity[i] if optimizer == NESTEROV else velocity[i]
            w[i] = flush(w[i] - rate * direction)
    elif optimizer in (ADAGRAD, RMSPROP):
        old, new = (ONE, ONE) if optimizer == ADAGRAD else (rho, ONE - rho)
        for i in range(w.size):
            squares[i] = flush(old * squares[i] + new * g[i] * g[i])
            w[i] = flush(w[i] - rate * g[i] / (np.sqrt(squares[i]) + EPSILON))
    else:  # Adam. Both averages start at zero, and are scaled up to make good that bias.
        rate = float32(learning_rate / (1 - momentum**step))
        unbias = float32(1 / (1 - forgetting**step))
        for i in range(w.size):
            velocity[i] = flush(beta * velocity[i] + (ONE - beta) * g[i])
            squares[i] = flush(rho * squares[i] + (ONE - rho) * g[i] * g[i])
            w[i] = flush(w[i] - rate * velocity[i] / (np.sqrt(unbias * squares[i]) + EPSILON))


@compiled
def rate_factor(schedule: int, done: float, plateaus: int) -> float:
    """The share of the learning rate that is left once the fraction `done` of a fit is over."""
    if schedule == STEP:
        return 0.5 ** np.floor(5 * done + 1e-9)
    if schedule == EXPONENTIAL:
        return 0.01**done
    if schedule == COSINE:
        return 0.01 + 0.99 * (1 + np.cos(np.pi * done)) / 2
    if schedule == PLATEAU:
        return 0.5 ** float(plateaus)
    return 1.0
