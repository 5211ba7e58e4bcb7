"""The gradients, against differences of a loss that is written out afresh in NumPy."""

import numpy as np
import pytest
from scipy.special import expit, huber, log_softmax

from annlab import NetworkClassifier, NetworkRegressor
from annlab.network import backprop

FUNCTIONS = {
    "relu": lambda z: np.maximum(z, 0),
    "leaky_relu": lambda z: np.maximum(z, 0.01 * z),
    "tanh": np.tanh,
    "sigmoid": expit,
    "linear": lambda z: z,
}
LOSSES = {
    "squared": lambda z, y: ((z - y) ** 2 / 2).sum(axis=1),
    "absolute": lambda z, y: abs(z - y).sum(axis=1),
    "huber": lambda z, y: huber(1, z - y).sum(axis=1),
    "binary_cross_entropy": lambda z, y: np.logaddexp(0, np.where(y, -1, 1) * z[:, 0]),
    "cross_entropy": lambda z, y: -log_softmax(z, axis=1)[np.arange(len(y)), y],
}


def differences(function, values, step=1e-6):
    """The slope of `function()` along each of `values`, which are nudged in place."""
    slopes = np.empty_like(values)
    for i in np.ndindex(values.shape):
        values[i] += step
        above = function()
        values[i] -= 2 * step
        slopes[i] = (above - function()) / (2 * step)
        values[i] += step
    return slopes


def problem(loss, **settings):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(21, 3))
    settings = {"epochs": 0, "early_stopping": False, "scale_inputs": False, **settings}
    if "entropy" in loss:
        y = np.arange(21) % (2 if "binary" in loss else 3)
        network = NetworkClassifier((5, 4), random_state=0, **settings)
    else:
        y = rng.normal(size=(21, 2))
        network = NetworkRegressor(
            (5, 4), loss=loss, scale_target=False, random_state=0, **settings
        )
    network.fit(X, y)
    network.parameters_[:] = rng.normal(0, 0.7, network.parameters_.size)
    return network, X, y


@pytest.mark.parametrize("loss", backprop.LOSSES)
@pytest.mark.parametrize("activation", backprop.ACTIVATIONS)
def test_gradient_check(activation, loss):
    network, X, y = problem(loss, activation=activation, optimizer="sgd", learning_rate=1)
    network.set_params(l1=0.02, l2=0.05)
    weight = np.linspace(0, 2, len(X))

    def mean_loss(weight=None):
        a = X
        for w, b in zip(network.weights_, network.biases_, strict=True):
            z = a @ w + b
            a = FUNCTIONS[activation](z)
        return np.average(LOSSES[loss](z, y), weights=weight)

    def penalized():
        penalties = (0.02 * abs(w).sum() + 0.05 * (w**2).sum() / 2 for w in network.weights_)
        return mean_loss(weight) + sum(penalties)

    assert network.mean_loss(X, y) == pytest.approx(mean_loss(), rel=1e-6)
    for w, gradient in zip(network.weights_, network.weight_gradients(X, y), strict=True):
        assert gradient == pytest.approx(differences(mean_loss, w), abs=2e-6)

    # In the compiled loop, one step of plain descent at rate 1 is the gradient itself.
    expected, before = differences(penalized, network.parameters_), network.parameters_.copy()
    first_loss = mean_loss(weight)
    network.continue_fit(X, y, sample_weight=weight)
    assert before - network.parameters_ == pytest.approx(expected, abs=1e-5)
    assert network.history_["training_loss"][0] == pytest.approx(first_loss, rel=1e-5)


@pytest.mark.parametrize("activation", backprop.ACTIVATIONS)
def test_gradient_check_under_dropout_and_noise(activation):
    def stepped(parameters):
        settings = {"optimizer": "sgd", "learning_rate": 1, "l2": 0, "dropout": 0.3, "noise": 0.2}
        network, X, y = problem("squared", activation=activation, **settings)
        network.parameters_[:] = parameters
        return network.continue_fit(X, y)  # the same seed, so the same masks

    start = problem("squared")[0].parameters_
    gradient = start - stepped(start).parameters_
    nudge = 2e-4 * gradient / np.linalg.norm(gradient)
    above, below = (stepped(start + s * nudge).history_["training_loss"][0] for s in (1, -1))
    assert (above - below) / 2 == pytest.approx(gradient @ nudge, rel=0.01)


@pytest.mark.parametrize("loss", ["squared", "binary_cross_entropy", "cross_entropy"])
def test_input_gradients_are_slopes_of_the_prediction_in_the_tables_units(loss):
    network, X, y = problem(loss, activation="tanh", scale_inputs=True)
    X = X * [1, 10, 100] + 5
    if loss == "squared":
        network.set_params(scale_target=True)
        y = y * [3, 50]
    predict = getattr(network.fit(X, y), "predict_proba", network.predict)
    slopes = np.stack([predict(X + h) - predict(X - h) for h in 1e-5 * np.eye(3)], -1) / 2e-5
    expected = slopes[:, 1] if "binary" in loss else slopes
    assert network.input_gradients(X) == pytest.approx(expected, rel=1e-4, abs=2e-5)


@pytest.mark.parametrize("name", ["tanh", "sigmoid"])
def test_fast_activations_are_accurate_to_single_precision(name):
    tails = np.geomspace(1e-30, 1e30, 601)
    z = np.concatenate([np.linspace(-20, 20, 400_001), tails, -tails, [np.inf, np.nan]])
    z = z.astype(np.float32)
    a = z[None].copy()
    backprop.activate(a, backprop.ACTIVATIONS.index(name))
    exact = FUNCTIONS[name](z.astype(float))
    tolerance = {"rtol": 4e-7} if name == "tanh" else {"atol": 2.5e-7}
    np.testing.assert_allclose(a[0], exact, **tolerance)


def test_dropout_silences_its_share_independently_and_keeps_the_mean():
    first, second = np.ones((2, 400, 256), np.float32)
    backprop.drop(first, 0.3, np.uint32(12345))
    backprop.drop(second, 0.3, np.uint32(987654321))
    assert np.mean(first == 0) == pytest.approx(0.3, abs=0.005)
    assert first.mean() == pytest.approx(1, abs=0.01)
    for a, b in [(first, second), (first[1:], first[:-1]), (first[:, 1:], first[:, :-1])]:
        assert abs(np.corrcoef(a.ravel(), b.ravel())[0, 1]) < 0.015
