import pytest


def test_the_table_has_one_repeated_row_and_no_mlogp_above_seven(chapter):
    assert (len(chapter.raw), len(chapter.fish)) == (908, 907)
    assert chapter.train["MLOGP"].max() < 7


def test_the_trend_is_found_in_about_ten_epochs(chapter):
    error = {n: chapter.learning.readouts(epochs=n)["Validation RMSE"] for n in (0, 10, 300)}
    assert error[0] > chapter.guessing > error[10] + 0.25
    assert error[300] == pytest.approx(error[10], abs=0.1)


def test_mlogp_is_the_best_single_feature_and_ndsch_hardly_beats_guessing(chapter):
    error = {
        name: chapter.learning.readouts(epochs=100, feature=name)["Validation RMSE"]
        for name in chapter.features
    }
    assert min(error, key=error.get) == "MLOGP"
    assert error["NdsCH"] > chapter.guessing - 0.1


def test_a_large_network_halves_only_the_training_error(chapter):
    small, large = (chapter.first_network.readouts(units=n, epochs=1000) for n in (1, 64))
    assert large["Training RMSE"] / small["Training RMSE"] == pytest.approx(0.5, abs=0.1)
    assert large["Training RMSE"] == pytest.approx(0.5, abs=0.1)
    assert 0.8 < small["Validation RMSE"] < 1.1
    assert 0.8 < large["Validation RMSE"] < 1.1


def test_the_network_extrapolates_in_a_straight_line_inside_the_picture(chapter):
    low, a, b, c = (chapter.what_if.readouts(mlogp=x)["Predicted LC50"] for x in (-10, 11, 13, 15))
    assert c - b == pytest.approx(b - a, abs=0.2)
    assert -3 < low < c < 15
