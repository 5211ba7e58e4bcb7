"""Signals by scale and by period."""

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from annlab.plots import style
from annlab.prepare.wavelets import Scalogram

MOST_COLUMNS = 1200  # more than a figure has pixels


def scalogram(ax: Axes, result: Scalogram, unit: str = "samples", top: float | None = None) -> None:
    """The size of each coefficient, from dark for 0 to yellow for `top`, veiled where edges reach.

    The vertical axis runs in log₂(period), so a point of period p is drawn at `np.log2(p)`.
    """
    length, heights = result.coefficients.shape[1], np.log2(result.periods)
    steps = np.diff(heights)
    if not len(steps) or steps[0] <= 0 or not np.allclose(steps, steps[0]):
        raise ValueError(
            "A scalogram needs scales that rise by a constant factor: use np.geomspace."
        )
    size = np.abs(result.coefficients[:, :: -(-length // MOST_COLUMNS)])
    colours = colormaps[style.SEQUENTIAL](size / (top or size.max() or 1), bytes=True)
    low, high = heights[0] - steps[0] / 2, heights[-1] + steps[0] / 2
    extent = (-0.5, length - 0.5, low, high)
    ax.imshow(colours, origin="lower", aspect="auto", extent=extent, interpolation="nearest")
    reach = np.minimum(result.reach, length / 2)
    for edge, inner in (0, reach), (length, length - reach):
        ax.fill_betweenx(heights, edge, inner, color="white", alpha=0.55, linewidth=0)
    ticks = np.arange(np.ceil(low), high, 1 + (high - low) // 7)
    ax.set_yticks(ticks, [f"{2**tick:g}" for tick in ticks])
    ax.set(xlim=extent[:2], ylim=extent[2:], xlabel=f"Time ({unit})", ylabel=f"Period ({unit})")


def spectrum(ax: Axes, amplitudes: pd.Series, unit: str = "samples") -> None:
    """A `fourier_spectrum`, with the period on a log scale."""
    ax.plot(amplitudes, color=style.BLUE, linewidth=0.8)
    ax.set(xscale="log", xlabel=f"Period ({unit})", ylabel="Amplitude")
    ax.xaxis.set_minor_locator(NullLocator())
