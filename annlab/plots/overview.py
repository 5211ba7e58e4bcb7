"""The course at a glance: its eight stages, and a first network."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from annlab.plots import style

STAGES = (
    "Acquire\ndata",
    "Pre-\nprocess",
    "Select\nfeatures",
    "Split\nthe rows",
    "Train",
    "Select\na model",
    "Validate,\nprobe",
    "Deploy",
)
PREDICTION = (
    "A new\nobject",
    "The same\npreprocessing",
    "The same\nfeatures",
    "The trained\nnetwork",
)


def stages(ax: Axes) -> None:
    """Draw the eight stages of the training phase, above the steps of the prediction phase."""
    numbered = [f"{number}\n{name}" for number, name in enumerate(STAGES, 1)]
    _chain(ax, np.arange(8.0), 1.25, numbered, 0.8, "#DCEEF9")
    _chain(ax, np.linspace(0.25, 6.75, 5), 0, [*PREDICTION, "A\nprediction"], 1.3, "#EEEEEE")
    ax.text(
        -0.4, 1.75, "Training phase: done once, on objects whose response is known", weight="bold"
    )
    ax.text(-0.4, 0.5, "Prediction phase: for every new object; nothing is learned", weight="bold")
    ax.set(xlim=(-0.5, 7.5), ylim=(-0.45, 2))
    ax.set_axis_off()


def _chain(ax: Axes, xs: np.ndarray, y: float, names: list[str], width: float, fill: str) -> None:
    ax.bar(xs, 0.76, width, y - 0.38, color=fill, edgecolor=style.INK, linewidth=0.8)
    for x, name in zip(xs, names, strict=True):
        ax.text(x, y, name, ha="center", va="center", size=9.5)
    ax.plot((xs[1:] + xs[:-1]) / 2, np.full(len(xs) - 1, y), ">", color=style.INK, markersize=6)


def fitted_curve(ax: Axes, x: pd.Series, y: pd.Series, network: Any) -> None:
    """Draw training rows, and the curve that a network of the one feature `x` puts through them."""
    grid = pd.DataFrame({x.name: np.linspace(x.min(), x.max(), 200)})
    ax.plot(x.to_numpy(), y.to_numpy(), ".", color=style.TRAIN, alpha=0.45, label="Training rows")
    ax.plot(grid.to_numpy(), network.predict(grid), color=style.INK, linewidth=2, label="Network")
    ax.set(xlabel=style.plain(x.name), ylabel=style.plain(y.name))
    style.legend(ax)
