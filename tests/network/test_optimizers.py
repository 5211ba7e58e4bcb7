import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neural_network import MLPClassifier, MLPRegressor

from annlab import NetworkClassifier, NetworkRegressor

RNG = np.random.default_rng(0)
X = RNG.normal(size=(120, 4))
Y = np.sin(X[:, 0]) + X[:, 1] * X[:, 2]
BARE = {"early_stopping": False, "scale_inputs": False, "shuffle": False, "random_state": 0}


@pytest.mark.parametrize("classes", [0, 2, 4])
@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "nesterov", "adam"])
def test_steps_agree_with_scikit_learn_from_the_same_weights_and_batches(optimizer, classes):
    y = Y.argsort().argsort() * classes // len(Y) if classes else (Y - Y.mean()) / Y.std()
    shared = {"activation": "tanh", "batch_size": 20}
    ours = (NetworkClassifier if classes else NetworkRegressor)(
        (7, 5), optimizer=optimizer, learning_rate=0.02, l2=0.01, epochs=0, **shared, **BARE
    ).fit(X, y)
    theirs = (MLPClassifier if classes else MLPRegressor)(
        hidden_layer_sizes=(7, 5),
        solver="adam" if optimizer == "adam" else "sgd",
        momentum=0 if optimizer == "sgd" else 0.9,
        nesterovs_momentum=optimizer == "nesterov",
        learning_rate_init=0.02,
        alpha=0.01 * 20,
        shuffle=False,
        **shared,
    )
    theirs.partial_fit(X, y, **({"classes": range(classes)} if classes else {}))
    del theirs._optimizer  # forget the epoch that was needed to make its arrays
    theirs.coefs_ = [w.copy() for w in ours.weights_]
    theirs.intercepts_ = [b.copy() for b in ours.biases_]
    for _ in range(3):
        theirs.partial_fit(X, y)
    ours.continue_fit(X, y, epochs=3)
    # scikit-learn adds Adam's epsilon before correcting the bias, and the paper adds it after.
    tolerance = 1e-3 if optimizer == "adam" else 2e-6
    for a, b in zip(ours.weights_ + ours.biases_, theirs.coefs_ + theirs.intercepts_, strict=True):
        assert a == pytest.approx(b, abs=tolerance)


@pytest.mark.parametrize("optimizer", ["adagrad", "rmsprop", "adam"])
def test_adaptive_rates_follow_their_formulas(optimizer):
    network = NetworkRegressor(
        (), optimizer=optimizer, forgetting=0.9, l2=0, batch_size=50, scale_target=False, **BARE
    )
    network.set_params(epochs=0, learning_rate=0.05).fit(X, Y)
    w, seen, design = network.parameters_.copy(), [], np.c_[X, np.ones(len(X))]
    for rows in [slice(0, 50), slice(50, 100), slice(100, 120)] * 4:
        gradient = design[rows].T @ (design[rows] @ w - Y[rows]) / len(Y[rows])
        seen = np.array([gradient, *seen])
        memory = 0.9 ** np.arange(len(seen))
        if optimizer == "adam":
            gradient, squares = (np.average(g, 0, memory) for g in (seen, seen**2))
        else:
            squares = (seen**2).sum(axis=0) if optimizer == "adagrad" else 0.1 * memory @ seen**2
        w -= 0.05 * gradient / np.sqrt(squares)
    assert network.continue_fit(X, Y, epochs=4).parameters_ == pytest.approx(w, abs=1e-5)


def test_lbfgs_without_hidden_units_is_ridge_or_logistic_regression():
    ours = NetworkRegressor((), optimizer="lbfgs", l2=0.5, **BARE).fit(X, Y)
    assert ours.predict(X) == pytest.approx(Ridge(0.5 * len(X)).fit(X, Y).predict(X), abs=1e-5)
    y = Y > 0.8
    ours = NetworkClassifier((), optimizer="lbfgs", l2=0.1, class_weight={True: 3}, **BARE)
    C = 1 / (0.1 * (len(y) + 2 * y.sum()))
    theirs = LogisticRegression(C=C, class_weight={True: 3}, tol=1e-9).fit(X, y)
    assert ours.fit(X, y).predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=1e-5)


def test_noise_on_the_inputs_of_a_linear_model_is_ridge_regression():
    """Bishop (1995), Neural Computation 7: 108-116."""
    network = NetworkRegressor(
        (), noise=0.8, l2=0, optimizer="sgd", learning_rate=0.01, schedule="cosine", **BARE
    )
    y = X @ [1, -2, 3, 0]
    ridge = Ridge(0.8**2 * len(X)).fit(X, y)
    network.set_params(epochs=3000, batch_size=40).fit(X, y)
    assert network.predict(X) == pytest.approx(ridge.predict(X), abs=0.1)


@pytest.mark.parametrize(
    ("schedule", "expected"),
    [
        ("constant", np.ones(20)),
        ("step", np.repeat([1, 1 / 2, 1 / 4, 1 / 8, 1 / 16], 4)),
        ("exponential", np.geomspace(1, 0.01, 21)[:-1]),
        ("cosine", 0.01 + 0.99 * np.cos(np.arange(20) * np.pi / 40) ** 2),
    ],
)
def test_schedules(schedule, expected):
    network = NetworkRegressor(schedule=schedule, learning_rate=0.01, epochs=20, **BARE).fit(X, Y)
    assert network.history_["learning_rate"].to_numpy() == pytest.approx(0.01 * expected)


def test_the_plateau_schedule_halves_the_rate_only_while_nothing_improves():
    network = NetworkRegressor(schedule="plateau", patience=6, epochs=10, **BARE)
    assert network.fit(X, Y).history_["learning_rate"].nunique() == 1
    rates = network.set_params(learning_rate=1e-12).fit(X, Y).history_["learning_rate"]
    assert (rates / 1e-12).tolist() == [1, 1, 1, 1, 0.5, 0.5, 0.5, 0.25, 0.25, 0.25]


@pytest.mark.parametrize(
    ("init", "variance"),
    [("glorot", 2 / 500), ("he", 2 / 200), ("normal", 1), ("uniform", 1), ("zeros", 0)],
)
def test_initial_weights_have_the_stated_variance(init, variance):
    network = NetworkRegressor((200, 300), init=init, init_scale=0.5, epochs=0, **BARE).fit(X, Y)
    assert network.weights_[1].var() == pytest.approx(variance / 4, rel=0.03)
    assert network.history_.empty
