import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression
from sklearn.datasets import make_swiss_roll
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression
from sklearn.utils.estimator_checks import parametrize_with_checks

from annlab import NetworkRegressor, load_dataset
from annlab.prepare import extraction
from annlab.prepare.extraction import IndependentComponents, PartialLeastSquares

MEAT = load_dataset("tecator_nir")
SPECTRA = MEAT.filter(like="x_")


@parametrize_with_checks(
    [
        PartialLeastSquares(1),
        IndependentComponents(2, random_state=0),
        extraction.Isomap(1),
        extraction.HiddenFeatures(NetworkRegressor((3,), epochs=2, random_state=0)),
    ]
)
def test_conformance(estimator, check):
    check(estimator)


def test_the_first_pls_direction_is_the_covariance_with_the_target():
    covariance = SPECTRA.apply(MEAT.fat.cov).to_numpy()
    direction = PartialLeastSquares(3).fit(SPECTRA, MEAT.fat).loadings().PLS1
    assert abs(direction @ covariance) == pytest.approx(np.linalg.norm(covariance))


@pytest.mark.parametrize("unit", [1, 1e-18])
def test_a_line_on_pls_components_is_pls_regression(unit):
    scores = PartialLeastSquares(8, whiten=True).fit_transform(SPECTRA * unit, MEAT.fat * unit)
    np.testing.assert_allclose(scores.cov(), np.eye(8), atol=1e-8)
    expected = PLSRegression(8, scale=False).fit(SPECTRA, MEAT.fat).predict(SPECTRA)
    np.testing.assert_allclose(LinearRegression().fit(scores, MEAT.fat).predict(scores), expected)


def test_pls_ignores_how_classes_are_coded_and_can_be_undone():
    X = np.random.default_rng(0).normal(size=(60, 4))
    codes = np.digitize(X[:, 0] + X[:, 1], [-1, 1])
    by_name = PartialLeastSquares(4, whiten=True).fit(X, np.array(["b", "c", "a"])[codes])
    by_code = PartialLeastSquares(4, whiten=True).fit(X, np.array([7, 1, 4])[codes])
    np.testing.assert_allclose(by_name.weights_, by_code.weights_)
    np.testing.assert_allclose(by_name.inverse_transform(by_name.transform(X)), X, atol=1e-9)


@pytest.mark.parametrize("method", [PartialLeastSquares, IndependentComponents])
def test_more_components_than_the_rank_are_refused(method):
    with pytest.raises(ValueError, match="rank 4"):
        method(5).fit(SPECTRA[:5], MEAT.fat[:5])


@pytest.mark.parametrize(("y", "found"), [([0.5, 0.5, 1.5, 1.5], 1), ([0.5, 1.5, 1.5, 0.5], 0)])
def test_pls_says_when_the_target_is_used_up(y, found):
    with pytest.raises(ValueError, match=f"after {found}, nothing"):
        PartialLeastSquares(2).fit([[0, 0], [0, 1], [2, 0], [2, 1]], y)


@pytest.mark.parametrize("seed", range(3))
def test_ica_recovers_known_sources(seed):
    rng = np.random.default_rng(seed)
    sources = np.column_stack(
        [rng.exponential(size=2000), np.sin(np.arange(2000) / 7), rng.uniform(size=2000)]
    )
    mixed = sources @ rng.normal(size=(3, 5))
    ica = extraction.IndependentComponents(random_state=seed).fit(mixed)
    found = ica.transform(mixed)
    match = np.corrcoef(sources.T, found.T)[:3, 3:]
    assert ica.converged_ and match[0, 0] > 0.99
    assert (np.abs(match).max(axis=1) > 0.99).all()
    np.testing.assert_allclose(found.std(axis=0, ddof=1), 1)
    np.testing.assert_allclose(ica.inverse_transform(found), mixed, atol=1e-9)


def test_isomap_unrolls_a_swiss_roll_for_new_rows_too():
    X, turn = make_swiss_roll(1300, random_state=0)
    along = extraction.Isomap(1, 7, scale=False).fit(X[:700]).transform(X[700:])[:, 0]
    assert abs(np.corrcoef(along, turn[700:] ** 2)[0, 1]) > 0.99  # arc length grows as turn²
    assert not hasattr(extraction.Isomap(), "inverse_transform")
    with pytest.raises(ValueError, match="limit of 5,000"):
        extraction.Isomap().fit(np.zeros((5001, 2)))


def test_the_last_hidden_layer_is_what_the_output_is_a_line_of():
    network = NetworkRegressor((7, 4), epochs=3, random_state=0).fit(SPECTRA, MEAT.fat)
    features = extraction.HiddenFeatures(FrozenEstimator(network)).fit_transform(
        SPECTRA, MEAT.water
    )
    assert list(features.columns) == ["unit1", "unit2", "unit3", "unit4"]
    output = (features.to_numpy() @ network.weights_[-1] + network.biases_[-1])[:, 0]
    np.testing.assert_allclose(
        output * network.target_scale_ + network.target_mean_, network.predict(SPECTRA)
    )
    assert extraction.HiddenFeatures(network, 0).fit(SPECTRA, MEAT.fat).n_components_ == 7
    with pytest.raises(ValueError, match="no layer 2"):
        extraction.HiddenFeatures(network, 2).fit(SPECTRA, MEAT.fat)
