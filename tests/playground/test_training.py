import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from annlab import load_dataset
from annlab.data import synthetic
from annlab.playground import readouts, recipe
from annlab.playground.problem import GRID, OwnTable, split
from annlab.playground.settings import Settings
from annlab.playground.training import MOST_EPOCHS, Training

BILL, DEPTH, MASS = "Culmen Length (mm)", "Culmen Depth (mm)", "Body Mass (g)"


@pytest.fixture(scope="module")
def penguins():
    return load_dataset("penguins_raw")


def own(table, target, task="auto", **settings):
    settings = {"x1": BILL, "x2": DEPTH} | settings
    return Training(Settings(**settings), OwnTable(table, target, task))


def rebuilt(training, **names):
    exec(recipe.code(training), names)
    return names["model"]


def assert_same_weights(model, training):
    np.testing.assert_array_equal(model[-1].parameters_, training.network.parameters_)
    X = training.problem.X
    np.testing.assert_array_equal(model.predict(X), training.estimator().predict(X))


@pytest.mark.parametrize("dataset", [*synthetic.CLASSES, *synthetic.SURFACES])
def test_every_data_set_can_be_learnt(dataset):
    settings = Settings(dataset=dataset, hidden=(8, 8, 8), optimizer="adam", learning_rate=0.01)
    training = Training(settings)
    training.advance(500)
    assert training.score("validation") > 0.9


@pytest.mark.parametrize(("dataset", "inputs"), [("xor", ["x1*x2"]), ("circle", ["x1^2", "x2^2"])])
def test_the_right_engineered_input_replaces_hidden_layers(dataset, inputs):
    raw = Training(Settings(dataset=dataset, hidden=()))
    engineered = Training(Settings(dataset=dataset, hidden=(), inputs=inputs))
    raw.advance(100)
    engineered.advance(100)
    assert raw.score("validation") < 0.75
    assert engineered.score("validation") > 0.93


def test_training_settings_keep_the_weights_and_others_restart():
    training = Training(Settings())
    training.advance(5)
    weights = training.network.parameters_.copy()
    training.change(activation="relu", learning_rate=0.1, optimizer="adam", dropout=0.1)
    assert training.epoch == 5
    np.testing.assert_array_equal(training.network.parameters_, weights)
    training.change(hidden=(3,))
    assert (training.epoch, training.weight_count) == (0, 3 * 3 + 4)


@pytest.mark.parametrize("seed", range(8))
def test_the_code_rebuilds_any_history_weight_for_weight(seed):
    rng = np.random.default_rng(seed)
    options = {
        "activation": ["relu", "tanh", "sigmoid"],
        "optimizer": ["sgd", "adam", "momentum"],
        "learning_rate": [0.003, 0.03],
        "batch_size": [5, 50],
        "regularizer": ["none", "l1", "l2"],
        "dropout": [0, 0.2],
    }
    dataset = ["spiral", "hills"][seed % 2]
    training = Training(Settings(dataset=dataset, classes=3, noise=0.1, inputs=("x1", "sin(x2)")))
    for _ in range(12):
        name = list(options)[rng.integers(len(options))]
        training.change(**{name: options[name][rng.integers(len(options[name]))]})
        training.advance(int(rng.integers(0, 4)))
        if rng.random() < 0.15:
            training.rewind()
    assert_same_weights(rebuilt(training), training)


@pytest.mark.parametrize("target", ["Species", MASS])
def test_the_code_rebuilds_a_network_for_a_table_with_gaps(penguins, target):
    table = penguins.rename(columns={BILL: 'bill\'s "length"\n'})
    training = own(table, target, x1='bill\'s "length"\n')
    training.advance(20)
    assert training.problem.dropped == 2
    assert_same_weights(rebuilt(training, table=table), training)


def test_rewinding_gives_the_weights_of_the_best_epoch():
    settings = Settings(noise=0.3, training_share=0.1, hidden=(8, 8), optimizer="adam")
    training, direct = Training(settings), Training(settings)
    for _ in range(30):
        training.advance(7)
    best, least = training.best_epoch, training.losses[:, 1].min()
    assert 0 < best < 100
    training.change(activation="relu")
    training.rewind()
    direct.advance(best)
    assert (training.epoch, training.settings) == (best, settings)
    assert training.network.mean_loss(*training.rows["validation"]) == pytest.approx(least, 1e-4)
    np.testing.assert_array_equal(training.network.parameters_, direct.network.parameters_)


def test_divergence_keeps_the_network_and_training_can_go_on():
    training = Training(Settings(dataset="hills", activation="linear"))
    training.advance(3)
    training.change(learning_rate=10)
    training.advance(5)
    assert training.epoch == 3
    assert "diverged in epoch 4. At a learning rate of 10" in readouts.trouble(training)
    training.change(learning_rate=0.01)
    training.advance(2)
    assert (training.epoch, readouts.trouble(training)) == (5, "")
    assert_same_weights(rebuilt(training), training)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"learning_rate": 10, "batch_size": 1}, "overshoot"),
        ({"regularizer": "l2", "penalty": 1}, "one value for all rows"),
    ],
)
def test_other_failures_are_explained(settings, words):
    training = Training(Settings(**settings))
    training.advance(60)
    assert words in readouts.trouble(training)


def test_training_ends_at_the_limit():
    training = Training(Settings(hidden=(), batch_size=400, training_share=0.1))
    training.advance(MOST_EPOCHS + 5)
    training.advance(1)
    assert training.epoch == MOST_EPOCHS
    assert "stops at" in readouts.trouble(training)


def test_scores_agree_with_scikit_learn_on_the_handed_estimator(penguins):
    for target in ("Species", MASS):
        training = own(penguins, target)
        training.advance(10)
        problem, model = training.problem, pickle.loads(pickle.dumps(training.estimator()))
        X, y = problem.X.iloc[problem.validation], problem.y.iloc[problem.validation]
        assert training.score("validation") == pytest.approx(model.score(X, y))
        if target == "Species":
            expected = metrics.confusion_matrix(y, model.predict(X))
            np.testing.assert_array_equal(training.confusion(), expected)


def test_the_handed_estimator_is_a_copy():
    training = Training(Settings())
    model = training.estimator()
    weights = model[-1].parameters_.copy()
    training.advance(3)
    np.testing.assert_array_equal(model[-1].parameters_, weights)


def test_scaling_learns_from_training_rows_only(penguins):
    problem = own(penguins, "Species").problem
    assert problem.scaler.mean_ == pytest.approx(problem.points[problem.training].mean(axis=0))
    assert not set(problem.training) & set(problem.validation)


def test_the_grid_runs_from_the_top_left(penguins):
    problem = own(penguins, "Species").problem
    corners = (problem.grid * problem.scaler.scale_ + problem.scaler.mean_)[[0, GRID - 1, -1]]
    (left, right), (bottom, top) = problem.limits
    assert corners.ravel() == pytest.approx([left, top, right, top, right, bottom], rel=0.01)


def test_a_rare_class_is_always_trained_on():
    y = pd.Series(["common"] * 30 + ["rare"])
    training, validation = split(y, 0.1, True, 0)
    assert sorted(y[training]) == ["common"] * 3 + ["rare"]
    assert len(validation) == 27


@pytest.mark.parametrize("kind", ["category", "string", "bool", "Int64", "boolean", "float"])
def test_classes_of_any_type(penguins, kind):
    gentoo = penguins["Species"].str.startswith("Gentoo")
    training = own(penguins.assign(gentoo=gentoo.astype(kind)), "gentoo")
    training.advance(30)
    assert training.confusion().trace() / len(training.problem.validation) > 0.95


@pytest.mark.parametrize(
    ("target", "settings", "words"),
    [
        ("species", {}, "target='species' is not a column"),
        ("Species", {"x1": "bill"}, "x1='bill' is not a column"),
        ("Species", {"x1": "Island"}, "'Island' holds 'Torgersen'"),
        ("Species", {"x1": DEPTH}, "three different columns"),
        ("Individual ID", {}, "has 190 classes"),
        ("Region", {}, "one class"),
    ],
)
def test_a_bad_table_is_refused_by_name(penguins, target, settings, words):
    with pytest.raises(ValueError, match=words):
        own(penguins, target, **settings)


@pytest.mark.parametrize(
    "setting",
    [{"hidden": 4}, {"hidden": (9,)}, {"inputs": ()}, {"dataset": "moons"}, {"batch_size": 2.5}],
)
def test_a_refused_change_changes_nothing(setting):
    training = Training(Settings())
    training.advance(2)
    with pytest.raises(ValueError, match=next(iter(setting))):
        training.change(**setting)
    assert (training.epoch, training.settings) == (2, Settings())
