import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import is_classifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from annlab import NetworkRegressor
from annlab.evaluate import folds, search
from annlab.evaluate.search import GridSearch, HalvingSearch, LogRange, RandomSearch, Range

SEARCHES = [GridSearch, RandomSearch, search.CoordinateSearch, HalvingSearch]
METHODS = [kind.method for kind in SEARCHES]
rng = np.random.default_rng(0)
X = rng.normal(size=(60, 5))
y = X[:, 0] + rng.normal(size=60)
ALPHAS = {"alpha": [0.1, 10, 1000]}


def bowl(x, rate, effort=1, **others):
    return (x - 0.3) ** 2 + (np.log10(rate) + 3) ** 2 / 16


BOWL = {"x": Range(0, 1), "rate": LogRange(1e-4, 1)}


@pytest.mark.parametrize("method", METHODS)
@given(budget=st.integers(2, 30), seed=st.integers(0, 1000))
def test_methods_stay_in_the_space_and_the_budget(method, budget, seed):
    space = BOWL | {"kind": ["a", "b"], "units": LogRange(1, 9, whole=True)}
    trials = search.minimise(bowl, space, method, budget, seed)
    assert budget / 2 <= trials["effort"].sum() <= budget + 1e-9
    assert trials["effort"].iloc[-1] == 1 and not trials.duplicated().any()
    assert trials["rate"].between(1e-4, 1).all() and trials["units"].isin(range(1, 10)).all()


@pytest.mark.parametrize("method", METHODS)
def test_methods_find_the_bottom_of_a_bowl(method):
    assert search.minimise(bowl, BOWL, method, 100)["score"].min() < 0.005


def test_a_log_range_gives_each_power_of_ten_an_equal_share():
    rates = search.minimise(bowl, BOWL, budget=2000)["rate"]
    shares = np.histogram(rates, [1e-4, 1e-3, 1e-2, 0.1, 1])[0] / 2000
    assert shares == pytest.approx([0.25] * 4, abs=0.03)


def test_halving_promotes_the_best_third():
    rounds = [group for _, group in search.minimise(bowl, BOWL, "halving", 9).groupby("effort")]
    assert [len(group) for group in rounds] == [27, 9, 3]
    assert set(rounds[1]["x"]) == set(rounds[0].nsmallest(9, "score")["x"])


def test_halving_shortens_a_networks_training():
    network = NetworkRegressor(hidden=(3,), epochs=18, early_stopping=False, random_state=0)
    space = {"learning_rate": LogRange(0.001, 0.1)}
    found = HalvingSearch(network, space, 3, 2).fit(X, y)
    first = found.trials_[0]
    short = GridSearch(
        network.set_params(epochs=2), {k: [v] for k, v in first.settings.items()}, 1, 2
    )
    assert first.validation.score == short.fit(X, y).best_score_
    assert found.best_estimator_.n_epochs_ == 18


def test_grid_and_nested_scores_agree_with_scikit_learn():
    inner, outer = folds.KFold(3), folds.KFold(2)
    ours = GridSearch(Ridge(), ALPHAS, splitter=inner, measure="r2").fit(X, y)
    theirs = GridSearchCV(Ridge(), ALPHAS, cv=inner).fit(X, y)
    table = ours.results_.sort_index()
    assert table["score"].tolist() == pytest.approx(theirs.cv_results_["mean_test_score"])
    assert table["std"].tolist() == pytest.approx(theirs.cv_results_["std_test_score"] * 1.5**0.5)
    assert ours.best_params_ == theirs.best_params_
    assert ours.predict(X) == pytest.approx(theirs.predict(X))
    nested = search.nested_cross_validate(ours, X, y, outer)
    assert nested.scores == pytest.approx(cross_val_score(theirs, X, y, cv=outer))


def test_the_inner_search_keeps_groups_whole():
    groups = np.arange(60) // 3
    nested = search.nested_cross_validate(GridSearch(Ridge(), ALPHAS), X, groups, 2, groups=groups)
    inner = nested.models[0].trials_[0].validation.predictions
    assert (inner.groupby("observed")["fold"].nunique() == 1).all()


@pytest.mark.parametrize("kind", SEARCHES)
def test_one_space_covers_preprocessing_network_and_optimiser(kind):
    model = Pipeline([("scale", StandardScaler()), ("net", NetworkRegressor(epochs=3))])
    scalers = [MinMaxScaler(), "passthrough"]
    space = {"scale": scalers, "hidden": [(2,), (3, 2)], "learning_rate": LogRange(0.001, 0.1)}
    found = kind(model, space, budget=4, splitter=2).fit(X, y)
    assert list(found.results_) == [*space, "score", "std", "min", "max", "effort", "status"]
    assert found.results_["score"].iloc[0] == found.best_score_
    assert found.best_estimator_["net"].hidden == found.best_params_["hidden"]
    assert not hasattr(scalers[0], "scale_") and isinstance(model["scale"], StandardScaler)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", SEARCHES)
def test_a_diverging_candidate_fails_and_the_search_goes_on(kind):
    network = NetworkRegressor(optimizer="sgd", epochs=90, early_stopping=False, random_state=0)
    found = kind(network, {"learning_rate": [0.01, 1000, 2000]}, splitter=2).fit(X, y)
    assert found.best_params_ == {"learning_rate": 0.01}
    assert found.results_["status"].str.contains("failed: .*diverged").sum() == 2
    with pytest.raises(ValueError, match=r"Every candidate failed.*diverged"):
        kind(network, {"learning_rate": [1000]}, splitter=2).fit(X, y)


class Fussy(Ridge):
    def fit(self, X, y):
        if self.alpha == 7:
            raise KeyboardInterrupt
        if self.alpha == 10 and len(X) == 60:
            raise ValueError("diverged")
        return super().fit(X, y)


def test_an_interrupted_search_keeps_its_finished_trials():
    stopped = GridSearch(Fussy(), {"alpha": [1, 2, 7, 3]}, n_jobs=1)
    with pytest.raises(KeyboardInterrupt):
        stopped.fit(X, y)
    assert sorted(stopped.results_["alpha"]) == [1, 2] and search.Search.interrupted is stopped


def test_a_winner_that_diverges_on_all_rows_gives_way():
    found = GridSearch(Fussy(), {"alpha": [10, 1e6]}).fit(X, y)
    assert found.best_params_ == {"alpha": 1e6}
    assert found.results_["status"].tolist() == ["ok", "failed: on all rows: diverged"]


def test_a_search_over_a_classifier_is_a_classifier():
    found = RandomSearch(LogisticRegression(), {"C": LogRange(0.1, 10)}, 2, 2, "roc_auc")
    assert is_classifier(found) and found.fit(X, y > 0).predict_proba(X).shape == (60, 2)


@pytest.mark.filterwarnings("ignore")
def test_scikit_learn_conformance():
    check_estimator(RandomSearch(Ridge(), {"alpha": [1.0]}, splitter=2, n_jobs=1))


@pytest.mark.parametrize(
    ("space", "message"),
    [
        ({}, "space is empty"),
        ({"alpha": []}, "'alpha' is empty"),
        ({"alpha": (0.1, 10)}, "list of choices, a Range"),
        ({"alpah": [1]}, "Did you mean 'alpha'"),
        ({"alpha": list(range(31))}, "31 candidates, but the budget is 30"),
    ],
)
def test_a_bad_space_names_its_cause(space, message):
    with pytest.raises(ValueError, match=message):
        GridSearch(Ridge(), space).fit(X, y)


@pytest.mark.parametrize(("kind", "ends"), [(LogRange, (0, 1)), (Range, (2, 1))])
def test_a_bad_range_is_refused(kind, ends):
    with pytest.raises(ValueError, match="low"):
        kind(*ends)
