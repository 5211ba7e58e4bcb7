import pytest
from matplotlib.figure import Figure

from annlab.evaluate import counts, thresholds
from annlab.plots import classification


@pytest.fixture
def ax():
    return Figure().subplots()


def test_observed_classes_run_down_the_matrix(ax):
    classification.confusion(ax, list("aaab"), list("abbb"))
    cells = {tuple(text.get_position()): text.get_text() for text in ax.texts}
    assert cells == {(0, 0): "1", (1, 0): "2", (1, 1): "1"} and ax.yaxis_inverted()


def test_the_dot_marks_the_threshold(ax):
    classification.roc(ax, thresholds.sweep([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]), 0.4)
    assert ax.lines[-1].get_xydata().tolist() == [[0.5, 0.5]]


def test_an_undefined_class_is_written_and_not_drawn_as_zero(ax):
    classification.by_class(ax, counts.precision, list("aab"), list("aaa"))
    assert [(text.get_position()[0], text.get_text()) for text in ax.texts] == [(1, "undefined")]
