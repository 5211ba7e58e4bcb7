import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats import diagnostic, stattools

from annlab.evaluate import residuals


def least_squares_residuals(X, y):
    design = np.column_stack([np.ones(len(y)), X])
    return y - design @ np.linalg.lstsq(design, y)[0], design


def test_the_published_values_for_the_cars_data(published):
    case = published["residual_tests_cars"]
    speed, distance = (np.array(case["inputs"][name], float) for name in ("speed", "dist"))
    e, _ = least_squares_residuals(speed, distance)
    dw, koenker = residuals.durbin_watson(e, speed), residuals.breusch_pagan(e, speed)
    original = residuals.breusch_pagan(e, speed, studentized=False)
    assert {
        "durbin_watson": dw.statistic,
        "dw_p_positive_autocorrelation": dw.p_value,
        "bp_studentized": koenker.statistic,
        "bp_studentized_p": koenker.p_value,
        "bp_original": original.statistic,
        "bp_original_p": original.p_value,
    } == pytest.approx(case["expected"], abs=case["abs_tolerance"])
    assert "studentized" in repr(koenker) and "original" in repr(original)


@given(n=st.integers(25, 80), p=st.integers(1, 3), seed=st.integers(0, 10_000))
def test_tests_agree_with_statsmodels(n, p, seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, p))
    e, design = least_squares_residuals(X, rng.normal(size=n) * np.exp(X[:, 0] / 2))
    for ours, theirs in [
        (residuals.breusch_pagan(e, X), diagnostic.het_breuschpagan(e, design)),
        (residuals.breusch_pagan(e, X, False), diagnostic.het_breuschpagan(e, design, False)),
        (residuals.white(e, X), diagnostic.het_white(e, design)),
        (residuals.ljung_box(e, 5), diagnostic.acorr_ljungbox(e, [5]).iloc[0]),
    ]:
        assert [ours.statistic, ours.p_value] == pytest.approx(list(theirs)[:2])
    assert residuals.durbin_watson(e).statistic == pytest.approx(stattools.durbin_watson(e))


def test_the_approximate_durbin_watson_p_value_matches_the_exact_one(monkeypatch):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(201, 3)).cumsum(axis=0)
    e, _ = least_squares_residuals(X, rng.normal(size=201))
    approximate = residuals.durbin_watson(e, X).p_value
    monkeypatch.setattr(residuals, "MAX_EXACT_ROWS", 1000)
    assert approximate == pytest.approx(residuals.durbin_watson(e, X).p_value, abs=0.002)


def test_units_and_redundant_columns_change_nothing():
    e, x = np.random.default_rng(0).normal(size=(2, 60))
    awkward = pd.DataFrame({"seconds": 1e9 + 1e3 * x, "twin": -x, "constant": 3.0})
    for test in (residuals.breusch_pagan, residuals.white):
        assert test(e, awkward).p_value == pytest.approx(test(e, x).p_value)


def test_a_bias_is_not_taken_for_autocorrelation():
    e = np.random.default_rng(0).normal(size=300)
    assert residuals.durbin_watson(e + 5).p_value == pytest.approx(
        residuals.durbin_watson(e).p_value
    )


@pytest.mark.filterwarnings("error")
def test_tests_that_cannot_be_made_say_why():
    y = np.arange(20.0)
    assert residuals.diagnose(y, y)["note"].str.startswith("undefined").all()
    assert residuals.diagnose([1], [2])["p_value"].isna().all()
    assert residuals.breusch_pagan(y, np.ones(20)).p_value.reason == "X does not vary"
    wide = np.random.default_rng(0).normal(size=(20, 40))
    assert "20 rows are too few for 27 terms" in repr(residuals.white(y, wide[:, :6]))
    assert "860 terms are too many" in repr(residuals.white(y, wide))
