import numpy as np
import pytest
from matplotlib.figure import Figure

from annlab import plots
from annlab.prepare.wavelets import continuous_transform

WAVE = np.sin(2 * np.pi * np.arange(3000) / 32)


def test_the_brightest_row_of_a_scalogram_lies_at_the_period():
    ax = Figure().subplots()
    plots.wavelets.scalogram(ax, continuous_transform(WAVE))
    green, (_, _, low, high) = ax.images[0].get_array()[:, 500, 1], ax.images[0].get_extent()
    assert 2 ** (low + (high - low) * (green.argmax() + 0.5) / len(green)) == pytest.approx(32)


def test_scales_that_would_be_drawn_in_the_wrong_place_are_refused():
    with pytest.raises(ValueError, match="geomspace"):
        plots.wavelets.scalogram(Figure().subplots(), continuous_transform(WAVE, [2, 3, 4]))
