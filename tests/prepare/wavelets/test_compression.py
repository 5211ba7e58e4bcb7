import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from annlab import load_dataset
from annlab.prepare.wavelets import FourierCompression, WaveletCompression

SPECTRA = load_dataset("tecator_nir").filter(like="x_").iloc[:, :99]


@parametrize_with_checks([WaveletCompression(1, "haar"), FourierCompression(1)])
def test_conformance(estimator, check):
    check(estimator)


@pytest.mark.parametrize("method", [WaveletCompression, FourierCompression])
def test_all_coefficients_rebuild_signals_of_odd_length(method):
    count = len(method().fit(SPECTRA).names_)
    whole = method(count).fit(SPECTRA)
    pd.testing.assert_frame_equal(whole.inverse_transform(whole.transform(SPECTRA)), SPECTRA)
    with pytest.raises(ValueError, match=f"has {count} coefficients"):
        method(count + 1).fit(SPECTRA)


@pytest.mark.parametrize("method", [WaveletCompression(5, "haar"), FourierCompression(5)])
def test_the_error_is_the_variance_of_what_was_dropped(method):
    signals = SPECTRA.iloc[:, :64]
    rebuilt = method.inverse_transform(method.fit_transform(signals))
    dropped = np.sort(method.variances_)[:-5].sum()
    assert ((rebuilt - signals) ** 2).sum().sum() / 214 == pytest.approx(dropped)


def test_training_rows_alone_choose_the_coefficients():
    compression = WaveletCompression(1, "haar", 1).fit([[1, -1, 9, 9], [-1, 1, 9, 9]])
    assert list(compression.get_feature_names_out()) == ["detail1_1"]
    assert compression.transform([[0, 0, 50, -50]]).tolist() == [[0]]
