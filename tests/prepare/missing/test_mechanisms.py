import numpy as np
import pandas as pd
import pytest
from scipy import stats

from annlab import load_dataset
from annlab.prepare import missing
from annlab.prepare.missing.gaussian import Gaps, fit_normal


@pytest.mark.parametrize(
    ("mechanism", "shifts"), [("MCAR", [0, 0]), ("MAR", [1, 0]), ("MNAR", [0, 1])]
)
def test_gaps_depend_on_what_the_mechanism_says(mechanism, shifts):
    truth = np.random.default_rng(0).normal(size=(4000, 2))
    gaps = np.isnan(missing.hide(truth, 0.25, mechanism, cause=0, random_state=1))
    assert gaps.sum(axis=0).tolist() == [0, 1000]
    assert truth[gaps[:, 1]].mean(axis=0) == pytest.approx(shifts, abs=0.12)


def test_mar_needs_an_observed_cause():
    with pytest.raises(ValueError, match="needs a `cause`"):
        missing.hide(np.eye(3), 0.2, "MAR", columns=[0, 1], cause=0)


def test_patterns_agree_with_pandas():
    penguins = load_dataset("penguins_raw")
    found = missing.patterns(penguins)
    counts = dict(zip(map(tuple, found.to_numpy().tolist()), found.index, strict=True))
    assert counts == penguins.isna().value_counts().to_dict()
    assert found.index.is_monotonic_decreasing


def test_little_matches_the_published_value(published):
    case = published["little_mcar"]
    result, expected = missing.little_test(pd.DataFrame(case["inputs"]["data"])), case["expected"]
    assert (result.df, result.patterns) == (expected["df"], expected["patterns"])
    for name, tolerance in case["abs_tolerance"].items():
        assert getattr(result, name) == pytest.approx(expected[name], abs=tolerance)


def test_little_rejects_at_its_stated_rate_under_mcar_and_nearly_always_under_mar():
    rng = np.random.default_rng(0)

    def p_value(mechanism):
        table = rng.normal(size=(150, 1)) + rng.normal(size=(150, 3))
        return missing.little_test(missing.hide(table, 0.2, mechanism, cause=0, random_state=rng))

    under_mcar = np.array([p_value("MCAR").p_value for _ in range(300)])
    assert np.mean(under_mcar < 0.05) == pytest.approx(0.05, abs=0.03)
    assert stats.kstest(under_mcar, "uniform").pvalue > 0.01
    assert all(p_value("MAR").p_value < 0.05 for _ in range(10))


@pytest.mark.parametrize(
    ("column", "message"),
    [
        (1.0, r"\['bad'\] are constant"),
        (lambda table: 2 * table["a"], r"\['a', 'bad'\] are constant, determine one another"),
        (np.nan, "'bad' is missing in all"),
        ("text", "'bad' holds 'text'"),
    ],
)
def test_little_names_a_bad_column(column, message):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 2)), columns=["a", "b"])
    with pytest.raises(ValueError, match=message):
        missing.little_test(missing.hide(table, columns=["b"], random_state=0).assign(bad=column))


def test_little_needs_gaps():
    with pytest.raises(ValueError, match="too few"):
        missing.little_test(np.eye(3))


def test_the_normal_model_has_the_closed_form_when_one_column_has_gaps():
    # Anderson (1957): the likelihood splits into that of x, and that of y given x.
    rng = np.random.default_rng(0)
    table = rng.normal(size=(2000, 1)) + rng.normal(size=(2000, 2))
    x, y = missing.hide(table, 0.4, "MAR", cause=0, random_state=0).T
    seen = ~np.isnan(y)
    slope, intercept = np.polyfit(x[seen], y[seen], 1)
    variance = np.var(y[seen] - slope * x[seen]) + slope**2 * x.var()
    mean, covariance = fit_normal(np.column_stack([x, y]), 0, tolerance=1e-10)
    assert np.allclose(mean, [x.mean(), intercept + slope * x.mean()])
    assert np.allclose(covariance[1], [slope * x.var(), variance])


def test_draws_have_the_conditional_mean_and_covariance():
    covariance = np.array([[1, 0.6, 0.3], [0.6, 2, -0.5], [0.3, -0.5, 1]])
    rows = np.tile([2, np.nan, np.nan], (20000, 1))
    drawn = Gaps(rows).fill(rows, covariance, np.random.default_rng(0))[:, 1:]
    link = covariance[0, 1:]
    assert np.allclose(drawn.mean(axis=0), 2 * link, atol=0.03)
    assert np.allclose(np.cov(drawn.T), covariance[1:, 1:] - np.outer(link, link), atol=0.04)
