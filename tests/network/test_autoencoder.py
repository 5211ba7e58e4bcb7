import numpy as np
import pandas as pd
import pytest
from scipy.linalg import subspace_angles
from sklearn.decomposition import PCA
from sklearn.utils.estimator_checks import parametrize_with_checks

from annlab.network.autoencoder import Autoencoder


@parametrize_with_checks([Autoencoder(1, epochs=5, random_state=0)])
def test_conformance(estimator, check):
    check(estimator)


def test_a_linear_autoencoder_finds_the_subspace_of_the_principal_components():
    rng = np.random.default_rng(0)
    X = (
        1e4
        * rng.normal(size=(300, 6))
        * [5, 3, 1, 1, 1, 1]
        @ np.linalg.qr(rng.normal(size=(6, 6)))[0]
    )
    coder = Autoencoder(2, (), scale=False, optimizer="lbfgs", early_stopping=False, l2=0)
    coder.set_params(random_state=0).fit(X)
    plane = coder.inverse_transform(np.eye(2)) - coder.inverse_transform(np.zeros((1, 2)))
    assert np.degrees(subspace_angles(plane.T, PCA(2).fit(X).components_.T)).max() < 0.5


@pytest.mark.parametrize("hidden", [(16,), (12, 8)])
def test_one_number_codes_a_curve_that_a_line_cannot(hidden):
    t = np.random.default_rng(0).uniform(-1, 1, 400)
    table = pd.DataFrame({"a": t, "b": 100 * t**2, "c": t**3, "flat": 0.1}, index=t)
    coder = Autoencoder(1, hidden, random_state=0).fit(table)
    code = coder.transform(table)
    rebuilt = coder.inverse_transform(code)
    assert abs(code.code1.corr(code.index.to_series(), method="spearman")) > 0.99
    error = (((rebuilt - table) / coder.scale_) ** 2).mean(axis=1)
    pd.testing.assert_series_equal(coder.reconstruction_error(table), error)
    assert error.mean() < 0.02  # the best line leaves over 0.25


def test_bad_input():
    with pytest.raises(ValueError, match="only 2 feature"):
        Autoencoder(3).fit(np.eye(2))
    with pytest.raises(ValueError, match="Every column is constant"):
        Autoencoder(1).fit(np.full((9, 2), 0.1))
