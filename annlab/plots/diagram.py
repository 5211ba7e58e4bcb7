"""A trained network drawn as units and weights."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from annlab.evaluate.sensitivity.weights import input_names
from annlab.plots import style

MOST_LINES = 2000


def network(ax: Axes, model: Any, output: str = "Output") -> None:
    """The interpretation diagram: a line for each weight, as wide as the weight is large.

    Positive weights are orange and negative ones blue, as in the playground. Biases are not
    drawn, and of a large network only the 2000 strongest weights.
    """
    weights = model.weights_
    sizes = [len(weights[0]), *(matrix.shape[1] for matrix in weights)]
    units = [
        np.column_stack([np.full(size, layer), (np.arange(size) + 0.5) / size])
        for layer, size in enumerate(sizes)
    ]
    ends = [np.broadcast_arrays(units[k][:, None], units[k + 1]) for k in range(len(weights))]
    segments = np.concatenate([np.stack(pair, axis=2).reshape(-1, 2, 2) for pair in ends])
    values = np.concatenate([matrix.ravel() for matrix in weights])
    drawn = np.argsort(np.abs(values))[-MOST_LINES:]
    widths = 4.5 * np.abs(values) / (np.abs(values).max() or 1)
    for sign, colour, label in ((1, style.ORANGE, "Positive"), (-1, style.BLUE, "Negative")):
        chosen = drawn[sign * values[drawn] > 0]
        lines = list(segments[chosen])
        ax.add_collection(LineCollection(lines, linewidths=widths[chosen], color=colour, alpha=0.8))
        ax.plot([], [], color=colour, lw=2.5, label=f"{label} weight")
    size = float(np.clip(130 / max(sizes), 2, 11))
    ax.plot(*np.concatenate(units).T, "o", ms=size, mfc="white", mec=style.INK)
    step = sizes[0] // 21 + 1  # more names than that would overlap
    ax.set_yticks(units[0][::step, 1], [style.plain(name) for name in input_names(model)[::step]])
    layers = ["Inputs", *["Hidden"] * (len(sizes) - 2), style.plain(output)]
    ax.set_xticks(range(len(sizes)), layers)
    ax.set(xlim=(-0.08, len(weights) + 0.15), ylim=(1, 0))
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    style.legend(ax)
