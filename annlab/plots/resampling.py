"""The spread of resampled scores and statistics."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from annlab.evaluate.resampling import Estimate
from annlab.plots import style


def spread(ax: Axes, scores: Mapping[str, ArrayLike], label: str = "Score") -> None:
    """A row of dots for each named set of scores, with a bar at its mean."""
    for lane, values in enumerate(map(np.asarray, scores.values())):
        jitter = np.linspace(-0.2, 0.2, len(values) + 2)[1:-1]
        ax.plot(values, lane + jitter, "o", color=style.VALIDATION, alpha=0.8)
        ax.plot(values.mean(), lane, "|", color=style.INK, markersize=22, markeredgewidth=2)
    ax.set_yticks(range(len(scores)), [style.plain(name) for name in scores])
    ax.set(xlabel=style.plain(label), ylim=(len(scores) - 0.5, -0.5))


def distribution(
    ax: Axes,
    estimate: Estimate,
    label: str = "Statistic",
    limits: tuple[float, float] | None = None,
    truth: float | None = None,
) -> None:
    """The replicates of a statistic, its 95% interval and, if it is known, the true value."""
    heights, edges = np.histogram(estimate.replicates, bins=70, range=limits)
    ax.stairs(
        heights / max(heights.max(), 1), edges, fill=True, color=style.SKY, label="Replicates"
    )
    ax.plot(estimate.interval(), [1.08] * 2, "|-", color=style.INK, label="95% interval")
    ax.plot(estimate.value, 1.08, "o", color=style.INK)
    if truth is not None:
        ax.axvline(truth, color=style.RED, linestyle="--", label="Truth")
    ax.set(xlabel=style.plain(label), xlim=edges[[0, -1]], ylim=(0, 1.15), yticks=[])
    ax.set_ylabel("Relative frequency")
    style.legend(ax)
