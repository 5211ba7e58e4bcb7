import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from annlab.evaluate import classification, thresholds

seeds = st.integers(0, 10_000)


def scored(seed, decimals=1):
    rng = np.random.default_rng(seed)
    observed = np.r_[0, 1, rng.integers(2, size=40)]
    return observed, rng.normal(observed).round(decimals)


@given(seed=seeds, decimals=st.integers(-1, 3))
def test_curves_agree_with_scikit_learn_however_many_scores_tie(seed, decimals):
    pair = scored(seed, decimals)
    sweep = thresholds.sweep(*pair)
    ours = sweep.false_positive_rate, sweep.recall, sweep.thresholds
    np.testing.assert_allclose(ours, metrics.roc_curve(*pair, drop_intermediate=False))
    assert sweep.roc_auc == pytest.approx(metrics.roc_auc_score(*pair))
    assert sweep.average_precision == pytest.approx(metrics.average_precision_score(*pair))


@given(seed=seeds, miss=st.floats(0.1, 10))
def test_counts_and_the_cheapest_threshold_agree_with_brute_force(seed, miss):
    observed, scores = scored(seed)
    sweep = thresholds.sweep(observed, scores)
    tried = [*scores[:20], -np.inf, 0.123, np.inf]
    fours = [classification.binary_counts(observed, scores >= t) for t in tried]
    assert [sweep.at(t) for t in tried] == fours
    best = sweep.at(sweep.cheapest(false_negative=miss))
    assert best.fp + miss * best.fn <= min(four.fp + miss * four.fn for four in fours) + 1e-9


def test_many_classes_are_each_taken_against_the_rest():
    rng = np.random.default_rng(0)
    observed, p = rng.choice(list("abc"), 50), rng.dirichlet([1, 1, 1], 50)
    named = pd.DataFrame(p, columns=list("abc"))
    expected = metrics.roc_auc_score(observed, p, multi_class="ovr")
    assert thresholds.roc_auc(observed, named[list("cab")]) == pytest.approx(expected)
    with pytest.raises(ValueError, match="several columns"):
        thresholds.sweep(observed, p, "a")


def test_one_class_only_is_undefined():
    assert thresholds.roc_auc(["a", "a"], [0.1, 0.9], "a").reason == "every row is 'a'"
    assert thresholds.average_precision(["a", "a"], [0.1, 0.9], "b").reason == "no row is 'b'"


def test_a_million_scores():
    rng = np.random.default_rng(0)
    observed = rng.random(1_000_000) < 0.3
    # Two unit normals whose means differ by 1 have the area Φ(1/√2).
    assert thresholds.roc_auc(observed, rng.normal(observed)) == pytest.approx(0.7602, abs=0.002)
