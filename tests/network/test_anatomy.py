import numpy as np
import pytest
from scipy.special import expit, huber
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer

from annlab import NetworkClassifier
from annlab.data import synthetic
from annlab.network import anatomy

Z = np.linspace(-4, 4, 40)
FORMULAS = {
    "relu": lambda z: np.maximum(z, 0),
    "leaky_relu": lambda z: np.maximum(z, 0.01 * z),
    "tanh": np.tanh,
    "sigmoid": expit,
    "linear": lambda z: z,
}


@pytest.mark.parametrize("name", FORMULAS)
def test_activations_and_slopes(name):
    values, slopes = anatomy.activation(name, Z)
    f = FORMULAS[name]
    assert values == pytest.approx(f(Z), abs=1e-6)
    assert slopes == pytest.approx((f(Z + 1e-6) - f(Z - 1e-6)) / 2e-6, abs=1e-5)


def test_losses():
    for name, expected in {"squared": Z**2 / 2, "absolute": abs(Z), "huber": huber(1, Z)}.items():
        assert anatomy.loss(name, Z) == pytest.approx(expected, rel=1e-5)


def test_nudging_matches_back_propagation_and_leaves_the_network_alone():
    table = synthetic.spiral(60, classes=3, random_state=0)
    X, y = table[["x1", "x2"]].to_numpy(), table["y"]
    network = NetworkClassifier((3,), activation="tanh", epochs=2, random_state=0).fit(X, y)
    before = network.parameters_.copy()
    nudged = anatomy.numerical_gradients(network, X, y)
    for found, exact in zip(nudged, network.weight_gradients(X, y), strict=True):
        assert found == pytest.approx(exact, abs=1e-4)
    np.testing.assert_array_equal(network.parameters_, before)


@pytest.mark.parametrize("name", ["momentum", "nesterov", "adam"])
def test_descent_takes_the_steps_of_scikit_learn(name):
    def gradient(w):
        return w * [1, 5] + w[::-1]

    w = np.array([2.0, -1.0])
    path = anatomy.descend(gradient, w, name, 0.05, steps=30)
    if name == "adam":
        peer = AdamOptimizer([w], 0.05)
    else:
        peer = SGDOptimizer([w], 0.05, nesterov=name == "nesterov")
    for point in path[1:]:
        peer.update_params([w], [gradient(w)])
        assert point == pytest.approx(w, abs=1e-4)


def test_a_diverging_path_ends_early():
    path = anatomy.descend(lambda w: w, [1.0], learning_rate=11, steps=100)
    assert abs(path[:, 0]).tolist() == [10.0**power for power in range(6)]
