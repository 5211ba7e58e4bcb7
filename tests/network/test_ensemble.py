import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from annlab import NetworkClassifier, NetworkRegressor
from annlab.network.ensemble import Ensemble, _bootstrap_counts

RNG = np.random.default_rng(0)
X = RNG.normal(size=(150, 3))
Y = X[:, 0] ** 2 + RNG.normal(size=150)


@pytest.mark.parametrize("kind", [NetworkRegressor, NetworkClassifier])
def test_conformance(kind):
    check_estimator(Ensemble(kind((16,), epochs=60, learning_rate=0.01), 2), on_skip=None)


@pytest.mark.parametrize("bootstrap", [False, True])
def test_its_error_is_the_members_error_less_their_disagreement(bootstrap):
    """Krogh and Vedelsby's (1995) ambiguity decomposition."""
    ensemble = Ensemble(NetworkRegressor(random_state=0), 5, bootstrap=bootstrap).fit(X, Y)
    each = ensemble.member_predictions(X)
    disagreement = each.var(axis=0).mean()
    assert disagreement > 1e-3
    error = np.mean((ensemble.predict(X) - Y) ** 2)
    assert error == pytest.approx(np.mean((each - Y) ** 2) - disagreement)


def test_threads_change_nothing():
    network = NetworkRegressor(epochs=10, dropout=0.1, random_state=0)
    one, two = (Ensemble(network, 4, n_jobs=n).fit(X, Y).predict(X) for n in (1, 2))
    assert (one == two).all()


def test_bagging_draws_63_percent_of_the_rows_and_keeps_every_class():
    labels = np.array(["common"] * 9999 + ["rare"])
    counts = _bootstrap_counts(labels, True, seed=0)
    assert (counts.sum(), counts[-1]) == (10_000, 1)
    assert np.mean(counts > 0) == pytest.approx(1 - 1 / np.e, abs=0.015)
