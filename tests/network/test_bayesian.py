import numpy as np
import pytest
from sklearn.linear_model import ARDRegression

from annlab import NetworkClassifier, NetworkRegressor

BAYESIAN = {"optimizer": "bayesian", "activation": "tanh", "early_stopping": False}


def test_without_hidden_units_it_is_scikit_learns_relevance_determination():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(80, 6))
    y = X @ [2, -1, 0.3, 0, 0, 0] + rng.normal(size=80)
    network = NetworkRegressor((), epochs=100, random_state=0, **BAYESIAN).fit(X, y)
    slopes, peer = network.input_gradients(X[:1])[0], ARDRegression(tol=1e-8).fit(X, y).coef_
    least_squares = np.linalg.lstsq(X - X.mean(axis=0), y)[0]
    assert np.abs(slopes - peer).max() < 0.01 < 0.05 < np.abs(least_squares - peer).max()


def test_it_finds_a_curve_and_switches_off_an_idle_input():
    rng = np.random.default_rng(0)
    X, new = rng.uniform(-2, 2, (2, 150, 2))
    network = NetworkRegressor((5,), epochs=100, random_state=0, **BAYESIAN)
    network.fit(X, np.sin(2 * X[:, 0]) + rng.normal(0, 0.1, 150))
    assert np.std(network.predict(new) - np.sin(2 * new[:, 0])) < 0.05
    useful, idle = np.abs(network.weights_[0]).max(axis=1)
    assert idle < useful / 20


def test_what_it_cannot_do_is_refused():
    X = np.random.default_rng(0).normal(size=(20, 50))
    with pytest.raises(ValueError, match="up to 2000 weights"):
        NetworkRegressor((64,), **BAYESIAN).fit(X, X[:, 0])
    with pytest.raises(ValueError, match="one numeric target"):
        NetworkClassifier((2,), **BAYESIAN).fit(X, X[:, 0] > 0)
