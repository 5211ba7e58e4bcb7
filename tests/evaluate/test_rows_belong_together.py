"""Labelled rows are paired by their labels, and groups are never ignored."""

import numpy as np
import pandas as pd
import pytest
from sklearn import model_selection
from sklearn.linear_model import Ridge

from annlab.evaluate import folds, partitions, runner, search, sensitivity, uncertainty
from annlab.prepare import missing, selection

X = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 2)), range(100, 140), ["a", "b"])
Y = 3 * X["a"]
GROUPS = np.arange(40) // 4


def test_intervals_pair_rows_by_label():
    spread = X["b"].abs() + 1
    assert uncertainty.conformal_margin(Y, (Y + spread)[::-1], 0.9, spread[::-1]) == pytest.approx(
        1
    )
    bounds = uncertainty.intervals(Y, 0.01, spread[::-1])
    np.testing.assert_allclose(bounds["upper"] - Y, 0.01 * spread)
    assert uncertainty.covered(Y[::-1], bounds).all()
    assert uncertainty.covered(Y, uncertainty.intervals(Y.to_numpy(), 0.01)).all()
    with pytest.raises(ValueError, match="margin must be 0 or more"):
        uncertainty.intervals(Y, np.nan)


def test_a_reordered_target_is_paired_by_label():
    straight, turned = (
        sensitivity.permutation_importance(lambda t: 3 * t["a"], X, y) for y in (Y, Y[::-1])
    )
    pd.testing.assert_frame_equal(straight, turned)
    model = missing.ExpectedLossRegressor().fit(X, Y[::-1])
    np.testing.assert_allclose(model.coef_, [3, 0], atol=1e-9)


@pytest.mark.parametrize(
    "splitter",
    [
        *(folds.KFold(), folds.StratifiedKFold(), folds.Bootstrap(2), folds.MonteCarlo(2)),
        *(folds.LeaveOneOut(), partitions.RandomSplit(), model_selection.ShuffleSplit()),
    ],
)
def test_a_splitter_that_ignores_groups_is_refused(splitter):
    for attempt in (
        lambda: runner.cross_validate(Ridge(), X, Y, splitter, groups=GROUPS),
        lambda: search.GridSearch(Ridge(), {"alpha": [1]}, splitter=splitter).fit(X, Y, GROUPS),
        lambda: selection.LassoSelector(splitter=splitter).fit(X, Y, GROUPS),
    ):
        with pytest.raises(ValueError, match=r"ignores groups.*GroupKFold"):
            attempt()


@pytest.mark.parametrize(
    "splitter",
    [
        *(folds.GroupKFold(), folds.StratifiedGroupKFold(), folds.TimeFolds(2), 3),
        *(partitions.GroupSplit(), partitions.StratifiedGroupSplit(), partitions.TimeSplit()),
        model_selection.LeaveOneGroupOut(),
    ],
)
def test_the_other_splitters_keep_groups_whole(splitter):
    for train, held_out in runner.Problem(Ridge(), X, Y, groups=GROUPS).splits(splitter):
        assert not set(GROUPS[train]) & set(GROUPS[held_out])
