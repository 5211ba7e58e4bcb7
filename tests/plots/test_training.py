import numpy as np
import pytest
from matplotlib.figure import Figure

from annlab import NetworkRegressor, plots

X = np.random.default_rng(0).normal(size=(80, 2))


def test_curves_draw_the_history_and_mark_the_epoch_kept():
    network = NetworkRegressor(random_state=0).fit(X, X[:, 0] ** 2)
    ax = Figure().subplots()
    plots.training.curves(ax, network)
    training, validation, kept = ax.lines
    assert training.get_ydata().tolist() == network.history_["training_loss"].tolist()
    assert kept.get_xdata()[0] == validation.get_xdata()[validation.get_ydata().argmin()]
    assert validation.get_ydata()[-1] < ax.get_ylim()[1]


@pytest.mark.parametrize("epochs", [0, 1, 5])
def test_curves_without_validation_rows_have_one_line(epochs):
    ax = Figure().subplots()
    plots.training.curves(ax, NetworkRegressor(epochs=epochs, early_stopping=False).fit(X, X[:, 0]))
    assert [len(line.get_xdata()) for line in ax.lines] == [epochs]


def test_weight_sizes_count_the_negligible_weights_and_no_biases():
    network = NetworkRegressor((2,), epochs=0).fit(X, X[:, 0])
    network.weights_[0][:], network.weights_[1][:] = [[0, 3], [-0.001, -2]], 1
    assert plots.training.weight_sizes(Figure().subplots(), network) == pytest.approx(2 / 6)
