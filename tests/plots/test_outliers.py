import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.path import Path

from annlab import plots
from annlab.prepare import outliers


@pytest.fixture
def table():
    values = np.random.default_rng(0).normal(size=(150, 2)) @ [[1, 30], [0, 10]]
    values[0] = [2, -90]
    return pd.DataFrame(values, columns=["a", "$b^$"])


def drawn(ax, label):
    ax.figure.draw_without_rendering()  # a name taken for a formula would fail here
    return next(line for line in ax.lines if line.get_label() == label).get_xydata()


def test_the_ellipse_encloses_exactly_the_unflagged_rows(table):
    ax, envelope = Figure().subplots(), outliers.EllipticEnvelope().fit(table)
    plots.outliers.ellipses(ax, table, envelope)
    inside = Path(drawn(ax, "Envelope")).contains_points(table.to_numpy())
    assert inside.tolist() == (~envelope.flags_).tolist()


def test_the_score_map_marks_the_flagged_rows(table):
    ax, detector = Figure().subplots(), outliers.LocalOutlierFactor().fit(table)
    plots.outliers.score_map(ax, table, detector)
    np.testing.assert_array_equal(drawn(ax, "Flagged"), table[detector.flags_])
    with pytest.raises(ValueError, match="two columns"):
        plots.outliers.score_map(ax, table.assign(c=1), detector)


def test_the_box_plot_has_matplotlibs_fliers(table):
    ours, theirs = Figure().subplots(2)
    plots.outliers.box_plot(ours, table["$b^$"], whisker=1)
    fliers = theirs.boxplot(table["$b^$"], whis=1)["fliers"][0].get_ydata()
    assert sorted(drawn(ours, "Flagged")[:, 0]) == sorted(fliers)
