import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats

from annlab.plots import regression


@pytest.fixture
def ax():
    return Figure().subplots()


def test_points_pair_by_label_and_none_is_cut_off(ax):
    observed = pd.Series([1.0, 2.0, 3.0], index=[7, 3, 5], name="cost in $ or $")
    regression.predicted_against_observed(ax, observed, (20 * observed - 30).sort_index())
    assert ax.lines[1].get_xydata().tolist() == [[1, -10], [2, 10], [3, 30]]
    assert ax.get_xlim() == ax.get_ylim() and ax.get_ylim()[0] < -10 < 30 < ax.get_ylim()[1]
    assert ax.get_xlabel() == r"Observed cost in \$ or \$"


def test_a_constant_target_is_titled_undefined(ax):
    regression.predicted_against_observed(ax, [2, 2], [2, 2])
    assert "R² undefined" in ax.get_title()


def test_normal_residuals_lie_on_the_q_q_line(ax):
    regression.quantile_quantile(ax, stats.norm(1, 3).ppf((np.arange(500) + 0.5) / 500))
    line, dots = (artist.get_xydata() for artist in ax.lines)
    assert np.interp(dots[:, 0], *line.T) == pytest.approx(dots[:, 1], abs=0.05)
