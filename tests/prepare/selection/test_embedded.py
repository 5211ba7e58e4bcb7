import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.preprocessing import scale
from sklearn.utils.estimator_checks import parametrize_with_checks

from annlab.prepare.selection import LassoSelector, coefficient_path

RNG = np.random.default_rng(0)
X = RNG.normal(size=(300, 10))
Y = 2 * X[:, 1] - X[:, 4] + 0.6 * X[:, 7] + RNG.normal(size=300)


@parametrize_with_checks([LassoSelector(splitter=2)])
def test_conformance(estimator, check):
    check(estimator)


def test_on_uncorrelated_columns_the_lasso_is_a_soft_threshold():
    square = np.linalg.qr(X - X.mean(axis=0))[0]
    r = np.corrcoef(square.T, Y)[-1, :-1]
    path = coefficient_path(square, Y, penalties=[0.1, 0.3])
    for penalty, row in path.iterrows():
        np.testing.assert_allclose(row, np.sign(r) * np.maximum(abs(r) - penalty, 0), atol=1e-8)


def test_ridge_agrees_with_scikit_learn_and_selects_nothing():
    path = coefficient_path(X, Y, "ridge")
    peer = Ridge(300 * path.index[20]).fit(scale(X), scale(Y))
    np.testing.assert_allclose(path.iloc[20], peer.coef_)
    assert (path != 0).all(axis=None)


def test_planted_features_are_found_in_any_units():
    table = np.column_stack([X * 10.0 ** np.arange(-5, 5), np.full(300, 0.1)])
    lasso = LassoSelector().fit(table, Y * 1e6)
    assert lasso.selected() == list(lasso.ranking().index[:3]) == ["x1", "x4", "x7"]
    assert not lasso.path_.iloc[0].any()


def test_classes():
    labels = np.array(list("abcd"))[(X[:, 2] > 0) + 2 * (X[:, 5] > 0)]
    assert LassoSelector().fit(X, labels).selected() == ["x2", "x5"]
    for order in slice(None), np.argsort(-X[:, 2]):
        assert coefficient_path(X[order], X[order, 2] > 0).x2.iloc[-1] > 0


def test_a_given_penalty():
    assert LassoSelector(0.6).fit(X, Y).selected() == ["x1"]
    with pytest.raises(ValueError, match="where the last column drops out"):
        LassoSelector(1.0).fit(X, Y)
