import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn import linear_model
from sklearn.decomposition import PCA
from sklearn.utils.estimator_checks import check_estimator

from annlab.data import synthetic
from annlab.network import rules
from annlab.network.rules import choosing, neuron


@pytest.fixture(scope="module")
def cloud():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 3)) @ [[1, 0.8, 0.3], [0, 0.5, 0.2], [0, 0, 0.6]] + [5, -2, 0]
    return X, X @ [1, -2, 0.5] + 3 + rng.normal(0, 0.3, 400)


def toy(name, **settings):
    table = synthetic.CLASSES[name](random_state=0, **settings)
    return table[["x1", "x2"]].to_numpy(), table["y"].to_numpy()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize(
    "name", ["Hebb", "Oja", "Perceptron", "DeltaRule", "AnswerRule", "RewardRule"]
)
def test_conforms_to_scikit_learn(name):
    check_estimator(getattr(rules, name)())


@pytest.mark.parametrize(("rule", "after"), [(neuron.HEBB, [2.2, 0.4]), (neuron.OJA, [1.4, 0.4])])
def test_one_unsupervised_step_worked_by_hand(rule, after):
    # y = 2, so Hebb adds 0.1 × 2 × (1, 2), and Oja also takes away 0.1 × 2² × (2, 0).
    w = np.array([2.0, 0.0])
    neuron.teach_neuron(rule, w, np.array([[1.0, 2.0]]), np.empty(0), np.array([0]), 0.1)
    assert w == pytest.approx(after)


@pytest.mark.parametrize("unit", [1e-3, 1, 1e3])
def test_oja_finds_the_first_component_in_any_unit(cloud, unit):
    oja = rules.Oja(random_state=0).fit(cloud[0] * unit)
    assert abs(oja.weights_ @ PCA(1).fit(cloud[0]).components_[0]) == pytest.approx(1, abs=0.02)
    assert np.linalg.norm(oja.weights_) == pytest.approx(1, abs=0.02)


def test_hebb_grows_at_the_rate_of_the_first_eigenvalue(cloud):
    hebb = rules.Hebb(0.002, cycles=20, random_state=0).fit(cloud[0])
    length = np.linalg.norm(hebb.path_, axis=1)
    assert (np.diff(length) > 0).all()
    half = len(length) // 2
    growth = np.log(length[-1] / length[half]) / (hebb.seen_[-1] - hebb.seen_[half])
    assert growth == pytest.approx(0.002 * PCA(1).fit(cloud[0]).explained_variance_[0], rel=0.03)


def test_overflow_is_explained(cloud):
    with pytest.raises(ValueError, match=r"cycle \d+\. Hebb's weights always grow"):
        rules.Hebb(1.0).fit(cloud[0])
    with pytest.raises(ValueError, match="lower the rate"):
        rules.DeltaRule(1e3).fit(*cloud)


def test_a_table_keeps_its_index(cloud):
    table = pd.DataFrame(cloud[0], columns=list("abc"), index=range(100, 500))
    assert rules.Oja().fit_transform(table).index.equals(table.index)


def test_perceptron_takes_the_steps_of_scikit_learn():
    X, y = toy("blobs", noise=0.4)
    ours = rules.Perceptron(cycles=1, random_state=3).fit(X, y)
    order = np.random.RandomState(3).permutation(len(X))
    # At an output of exactly 0 scikit-learn always corrects, and the rule here only for class 1.
    order = order[np.argmax(y[order] == 1) :]
    theirs = linear_model.Perceptron(shuffle=False)
    theirs.partial_fit((X - X.mean(axis=0))[order], y[order], classes=[0, 1])
    assert ours.weights_ == pytest.approx([*theirs.coef_[0], *theirs.intercept_])


def test_perceptron_stops_only_if_a_line_separates():
    assert rules.Perceptron(cycles=50, random_state=0).fit(*toy("blobs")).mistakes_[-1] == 0
    mistakes = rules.Perceptron(cycles=50, random_state=0).fit(*toy("xor")).mistakes_
    assert len(mistakes) == 50
    assert mistakes.min() > 100


def test_delta_rule_reaches_least_squares(cloud):
    expected = linear_model.LinearRegression().fit(*cloud).predict(cloud[0])
    assert rules.DeltaRule(cycles=400).fit(*cloud).predict(cloud[0]) == pytest.approx(expected)
    assert rules.DeltaRule(start=[1, -2, 0]).fit(*cloud).path_[0].tolist() == [1, -2, 0, 0]
    by_row = rules.DeltaRule(update="row", random_state=0).fit(*cloud)
    assert by_row.predict(cloud[0]) == pytest.approx(expected, abs=0.2)


def test_delta_rule_by_row_takes_the_steps_of_scikit_learn(cloud):
    X, y = cloud
    ours = rules.DeltaRule(0.01, cycles=1, update="row", random_state=3).fit(X, y)
    order = np.random.RandomState(3).permutation(len(X))
    theirs = linear_model.SGDRegressor(
        penalty=None, learning_rate="constant", eta0=0.01, shuffle=False
    ).partial_fit((X - X.mean(axis=0))[order], y[order])
    assert ours.weights_ == pytest.approx([*theirs.coef_, *theirs.intercept_])


@pytest.mark.parametrize(("share", "diverges"), [(0.98, False), (1.02, True)])
def test_delta_rule_diverges_just_above_its_highest_rate(cloud, share, diverges):
    limit = rules.DeltaRule().fit(*cloud).highest_rate_
    errors = rules.DeltaRule(share * limit, cycles=200).fit(*cloud).errors_
    assert (errors[-1] > errors[0]) == diverges


def test_answer_rule_approaches_logistic_regression():
    X, y = toy("blobs", noise=0.5, classes=3)
    expected = linear_model.LogisticRegression(C=1e6).fit(X, y).predict_proba(X)
    found = rules.AnswerRule(0.003, cycles=200, random_state=0).fit(X, y).predict_proba(X)
    assert found == pytest.approx(expected, abs=0.02)


def test_reward_rule_climbs_the_gradient_of_the_expected_reward():
    rng = np.random.default_rng(0)
    W, x, answer = rng.normal(size=(3, 2)), rng.normal(size=(1, 2)), np.array([1])
    steps, dice = [], (np.arange(2000) + 0.5) / 2000
    for die in dice:
        moved = W.copy()
        row, hit = np.array([0]), np.zeros(1, dtype=bool)
        choosing.teach_chooser(True, moved, x, answer, row, np.array([die]), 1.0, hit)
        steps.append(moved - W)
    nudges = 1e-6 * np.eye(6).reshape(6, 3, 2)
    slopes = [(softmax((W + d) @ x[0]) - softmax((W - d) @ x[0]))[1] / 2e-6 for d in nudges]
    assert np.mean(steps, axis=0).ravel() == pytest.approx(slopes, abs=1e-3)


@pytest.mark.parametrize(
    "setting", [{"rate": 0}, {"cycles": 0}, {"update": "batch"}, {"start": [1]}]
)
def test_impossible_settings_are_named(cloud, setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        rules.DeltaRule(**setting).fit(*cloud)
