from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from annlab.evaluate import classification, counts

seeds = st.integers(0, 10_000)


def labels(seed, classes):
    """Observed and predicted labels in which every class occurs."""
    rng = np.random.default_rng(seed)
    names = np.array(list("abcde"[:classes]))
    return [np.r_[names, rng.choice(names, 30)] for _ in range(2)]


@given(seed=seeds)
def test_binary_measures_agree_with_scikit_learn(seed):
    pair = labels(seed, 2)
    assert classification.summary(*pair, positive="b").to_dict() == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(*pair),
            "precision": metrics.precision_score(*pair, pos_label="b"),
            "recall": metrics.recall_score(*pair, pos_label="b"),
            "specificity": metrics.recall_score(*pair, pos_label="a"),
            "f1": metrics.f1_score(*pair, pos_label="b"),
            "mcc": metrics.matthews_corrcoef(*pair),
            "kappa": metrics.cohen_kappa_score(*pair),
        }
    )
    f2 = counts.f_score(*classification.binary_counts(*pair, "b"), beta=2)
    assert f2 == pytest.approx(metrics.fbeta_score(*pair, beta=2, pos_label="b"))


@given(seed=seeds, classes=st.integers(2, 5))
def test_multiclass_measures_agree_with_scikit_learn(seed, classes):
    pair = labels(seed, classes)
    assert (classification.confusion_matrix(*pair) == metrics.confusion_matrix(*pair)).all(
        axis=None
    )
    assert classification.summary(*pair).to_dict() == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(*pair),
            "balanced_accuracy": metrics.balanced_accuracy_score(*pair),
            "macro_f1": metrics.f1_score(*pair, average="macro"),
            "mcc": metrics.matthews_corrcoef(*pair),
            "kappa": metrics.cohen_kappa_score(*pair),
        }
    )
    ours = classification.per_class(*pair)[["tn", "fp", "fn", "tp"]].to_numpy()
    assert (ours == metrics.multilabel_confusion_matrix(*pair).reshape(-1, 4)).all()


@given(seed=seeds)
def test_any_function_of_the_counts_can_be_averaged(seed):
    pair = labels(seed, 4)
    for average in (classification.micro, classification.macro):
        jaccard = average(lambda tp, fp, fn, tn: tp / (tp + fp + fn), *pair)
        assert jaccard == pytest.approx(metrics.jaccard_score(*pair, average=average.__name__))
    for measure in (counts.precision, counts.recall, counts.f1):
        assert classification.micro(measure, *pair) == pytest.approx(classification.accuracy(*pair))


def test_a_class_never_predicted_has_no_precision():
    pair = list("aabc"), list("aabb")
    macro = partial(classification.macro, counts.precision, *pair)
    assert str(macro()) == "undefined (with 'c' as positive, no row was predicted positive)"
    assert macro(undefined=0) == 0.5
    assert "divides by zero" in classification.macro(lambda a, b, *_: a / (a + b), *pair).reason
    assert "no row was predicted" in classification.per_class(*pair).loc["c", "undefined"]
    shown = repr(classification.summary(*pair, positive="c"))
    assert "undefined (no row was predicted positive)" in shown and "positive class: c" in shown


def test_one_class_only():
    values = classification.summary(["a"] * 3, ["a"] * 3)
    assert values["accuracy"] == 1 and "only one class" in values["kappa"].reason
    assert classification.binary_counts(["a"] * 3, ["a"] * 3, "b") == (0, 0, 0, 3)


def test_large_counts_do_not_overflow():
    assert counts.mcc(*np.array([3, 1, 1, 3]) * 10**6) == pytest.approx(0.5)


def test_labels_of_different_types_match():
    observed = pd.Series([1, 0, 1], dtype="category")
    assert classification.binary_counts(observed, [1.0, 0.0, 0.0]) == (1, 0, 1, 1)
    assert classification.accuracy(observed, [True, False, True]) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["a", "b"], ["a", "b"]), "Say which class is positive"),
        (([1, 2], [1, 2]), "Say which class is positive"),
        ((["a", "b"], ["a", "b"], "B"), "'B' is not one of the classes"),
        ((["0", "1"], [0, 1]), "mix text and numbers"),
        (([0, 1], [0.25, 1.0]), "0.25, which is not a class"),
        ((range(3000), range(3000)), "3000 classes"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(ValueError, match=message):
        classification.binary_counts(*arguments)
