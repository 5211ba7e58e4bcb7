import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.utils.estimator_checks import parametrize_with_checks

from annlab.network.som import SelfOrganisingMap

SQUARE = np.random.default_rng(0).uniform(size=(600, 2))


@parametrize_with_checks([SelfOrganisingMap((3, 2), epochs=3, random_state=0)])
def test_conformance(estimator, check):
    check(estimator)


def test_an_epoch_follows_kohonens_batch_rule():
    som = SelfOrganisingMap((3, 4), 1, 1.3, 1.3, "random", scale=False, keep_history=True)
    before, after = som.set_params(random_state=0).fit(SQUARE).history_.reshape(2, 12, 2)
    places = np.array(list(np.ndindex(3, 4)))
    pull = np.exp(
        -(cdist(places, places[cdist(SQUARE, before).argmin(axis=1)]) ** 2) / (2 * 1.3**2)
    )
    np.testing.assert_allclose(after, pull @ SQUARE / pull.sum(axis=1, keepdims=True))


def test_errors_and_u_matrix_of_a_map_laid_by_hand():
    som = SelfOrganisingMap((1, 4), scale=False).fit(SQUARE[:, :1])
    som.prototypes_ = np.array([[[0.0], [1.0], [5.0], [2.0]]])
    rows = [[0.25], [1.75], [4.5], [1.25]]  # the nearest two units: 0-1, 3-1, 2-3, 1-3
    assert som.quantisation_error(rows) == pytest.approx(1.25 / 4)
    assert som.topographic_error(rows) == 0.5
    np.testing.assert_allclose(som.u_matrix(), [[1, 2.5, 3.5, 3]])
    assert som.transform(rows).tolist() == [[0, 0], [0, 3], [0, 2], [0, 1]]
    assert som.inverse_transform([[0, 2]]).tolist() == [[5]]
    with pytest.raises(ValueError, match="off the grid"):
        som.inverse_transform([[0, -1]])


@pytest.mark.parametrize(("init", "may_twist"), [("pca", 0), ("random", 3)])
def test_the_map_unfolds_over_a_square_in_any_units(init, may_twist):
    table = np.column_stack([SQUARE * [1e-3, 1e6] + 1e3, np.full(600, 0.1)])
    maps = [SelfOrganisingMap((6, 6), init=init, random_state=n).fit(table) for n in range(10)]
    assert sum(som.topographic_error(table) > 0.01 for som in maps) <= may_twist
    # In a perfect grid, the mean distance to a cell's centre is 0.383 of its side.
    assert maps[0].quantisation_error(table) < 1.25 * 0.383 * np.sqrt(12) / 6


def test_a_ridge_divides_two_clusters():
    table = np.vstack([SQUARE, SQUARE + [5, 0]])  # noqa: RUF005
    ridge = (
        SelfOrganisingMap((4, 12), scale=False, random_state=0).fit(table).u_matrix().mean(axis=0)
    )
    assert ridge.argmax() in (5, 6) and ridge.max() > 5 * ridge.min()


def test_far_more_units_than_rows_give_no_nan():
    som = SelfOrganisingMap((60, 2), final_radius=0.05, random_state=0).fit(SQUARE[:3])
    assert np.isfinite(som.prototypes_).all() and som.quantisation_error(SQUARE[:3]) < 1e-6


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"shape": 5}, "rows, columns"),
        ({"shape": (1, 1)}, "two units"),
        ({"shape": (0, 4)}, "whole number"),
        ({"epochs": 0}, "epochs"),
        ({"final_radius": 0}, "final_radius"),
        ({"init": "grid"}, "init"),
    ],
)
def test_bad_settings(settings, cause):
    with pytest.raises(ValueError, match=cause):
        SelfOrganisingMap(**settings).fit(SQUARE)
