import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from annlab import NetworkRegressor, plots


def test_the_contributions_add_up_to_the_curve():
    X = pd.DataFrame({"x": np.linspace(0, 60, 50)})
    y = pd.Series(100 * np.sin(X["x"] / 10), name="y")
    network = NetworkRegressor((4,), activation="tanh", random_state=0).fit(X, y)
    left, right = Figure().subplots(1, 2)
    plots.anatomy.contributions(left, X["x"], network)
    plots.overview.fitted_curve(right, X["x"], y, network)
    curve = right.lines[-1].get_ydata()
    total = sum(line.get_ydata() for line in left.lines)
    assert total == pytest.approx(curve - curve.mean(), abs=1e-3)
