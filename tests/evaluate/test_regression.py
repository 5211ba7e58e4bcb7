import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from annlab.evaluate import regression


@given(n=st.integers(3, 80), seed=st.integers(0, 10_000))
def test_measures_agree_with_other_libraries(n, seed):
    y, predicted = np.random.default_rng(seed).normal(5, 2, (2, n))
    assert regression.summary(y, predicted).to_dict() == pytest.approx(
        {
            "r2": metrics.r2_score(y, predicted),
            "rmse": metrics.root_mean_squared_error(y, predicted),
            "mae": metrics.mean_absolute_error(y, predicted),
            "bias": predicted.mean() - y.mean(),
        }
    )
    r = stats.pearsonr(y, predicted).statistic
    assert regression.squared_correlation(y, predicted) == pytest.approx(r**2)


def test_unsigned_counts_do_not_wrap_around():
    assert regression.mae(np.uint8([1, 2]), np.uint8([2, 3])) == 1


def test_a_constant_target_has_no_r2():
    value = pickle.loads(pickle.dumps(regression.r2([0.1] * 3, [0.1, 0.2, 0.3])))
    assert np.isnan(value) and f"{value:.2f}" == "undefined"
    assert str(round(value, 2)) == "undefined (the observed values do not vary)"
    assert "do not vary" in repr(regression.summary([2, 2], [1, 3]))
