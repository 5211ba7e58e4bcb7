import numpy as np
import pytest
from matplotlib.figure import Figure

from annlab import plots
from annlab.data import synthetic
from annlab.network import rules


def test_each_contour_has_one_error():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(50, 2)) @ [[1, 0.7], [0, 0.4]] + 3
    y = X @ [1, 2] + rng.normal(size=50)
    ax = Figure().subplots()
    plots.rules.error_surface(ax, X, y, rules.DeltaRule().fit(X, y))
    for contour in ax.collections[0].get_segments():
        errors = np.var(y - contour @ X.T, axis=1)
        assert errors == pytest.approx(errors[0])


def test_the_boundary_is_where_the_perceptron_changes_its_mind():
    table = synthetic.blobs(noise=0.3, random_state=0)
    X, y = table[["x1", "x2"]] + [5, -2], table["y"]
    neuron, ax = rules.Perceptron(random_state=0).fit(X, y), Figure().subplots()
    plots.rules.boundaries(ax, X, y, neuron)
    sums = (ax.lines[-1].get_xydata() - neuron.mean_) @ neuron.weights_[:2] + neuron.weights_[2]
    assert sums == pytest.approx([0, 0], abs=1e-9)
