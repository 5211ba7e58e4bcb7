"""Pictures of the learning rules at work."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from annlab.data.tables import Table, column_names, numbers
from annlab.network.rules import AnswerRule, DeltaRule, Hebb, Oja, Perceptron, RewardRule
from annlab.plots import style

_TURN = np.linspace(0, 2 * np.pi, 120)
_CIRCLE = np.array([np.cos(_TURN), np.sin(_TURN)])


def weight_paths(ax: Axes, X: Table, neurons: Sequence[Hebb]) -> None:
    """The path of each neuron's two weights, over the centred data and their first component."""
    points = _two_columns(ax, X)
    points = points - points.mean(axis=0)
    reach = 1.1 * np.abs(points).max()
    component = np.linalg.eigh(points.T @ points).eigenvectors[:, -1]
    ax.plot(*points.T, ".", color=style.PALE)
    ax.plot(*_CIRCLE, ":", color=style.GREY, linewidth=1, label="length 1")
    ends = np.outer(component, [-2 * reach, 2 * reach])
    ax.plot(*ends, "--", color=style.INK, linewidth=1, label="first component")
    for neuron in neurons:
        path = neuron.path_[np.abs(neuron.path_).max(axis=1) < 1e3 * reach]
        ax.plot(*path.T, "-o", color=_colour(neuron), markevery=[-1], markersize=7)
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
    style.legend(ax)


def weight_lengths(ax: Axes, neurons: Sequence[Hebb]) -> None:
    """The length of each neuron's weight vector as it learns, on a logarithmic axis."""
    for neuron in neurons:
        length = np.hypot.reduce(neuron.path_, axis=1)
        ax.plot(neuron.seen_, length, color=_colour(neuron), label=type(neuron).__name__)
    ax.set(yscale="log", ylim=(0.1, 1e4), xlim=(0, max(neuron.seen_[-1] for neuron in neurons)))
    ax.set(xlabel="Rows presented", ylabel="Length of the weight vector")
    style.legend(ax)


def boundaries(ax: Axes, X: Table, y: ArrayLike, perceptron: Perceptron) -> None:
    """The perceptron's boundary between two classes, with those of earlier cycles in grey."""
    points, labels = _two_columns(ax, X), np.asarray(y)
    for label, colour, marker in zip(perceptron.classes_, style.PALETTE, "o^", strict=False):
        ax.plot(*points[labels == label].T, marker, color=colour, label=style.plain(label))
    normal, bias = perceptron.path_[1:, :2], perceptron.path_[1:, 2:]
    size = np.maximum(np.linalg.norm(normal, axis=1, keepdims=True), 1e-12)
    foot = perceptron.mean_ - bias * normal / size**2
    along = 2 * np.ptp(points) * normal[:, ::-1] * [1, -1] / size
    lines = np.stack([foot - along, foot + along], axis=1)
    earlier = LineCollection(list(lines), colors=style.PALE, linewidths=1, zorder=1)
    ax.add_collection(earlier, autolim=False)
    ax.plot(*lines[-1].T, color=style.INK, label="boundary")
    margin = 0.08 * np.ptp(points, axis=0)
    low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    style.legend(ax)


def mistakes(ax: Axes, perceptron: Perceptron, cycles: int = 30) -> None:
    """How many rows the perceptron got wrong in each cycle, on an axis at least `cycles` long."""
    counts = perceptron.mistakes_
    ax.plot(np.arange(1, len(counts) + 1), counts, "o-", color=style.FAULT, clip_on=False)
    ax.set(xlim=(0, max(cycles, len(counts))), ylim=(0, max(20, counts.max())))
    ax.set(xlabel="Cycle", ylabel="Mistakes in the cycle")
    ax.yaxis.set_major_locator(MaxNLocator(5, integer=True))


def error_surface(ax: Axes, X: Table, y: ArrayLike, neuron: DeltaRule) -> None:
    """Contours of the squared error over a neuron's two weights, and the path that it took.

    The contours are those with the bias at its best value.
    """
    points = _two_columns(ax, X, "Weight of ")
    points = points - points.mean(axis=0)
    best = np.linalg.lstsq(points, np.asarray(y, dtype=float))[0]
    curvature, axes = np.linalg.eigh(points.T @ points / len(points))
    # The error is quadratic, so each contour is an ellipse about the best weights.
    ellipse = (axes / np.sqrt(curvature) @ _CIRCLE).T * np.std(points @ best)
    contours = [best + size * ellipse for size in np.arange(0.1, 2.6, 0.2)]
    ax.add_collection(LineCollection(contours, colors=style.PALE, linewidths=1), autolim=False)
    ax.plot(*neuron.path_[:, :2].T, "o-", color=style.INK, linewidth=1, label="path")
    ax.plot(*neuron.path_[0, :2], "s", color=style.GREY, markersize=7, label="start")
    ax.plot(*best, "*", color=style.RED, markersize=11, label="least error")
    reach = 1.35 * np.linalg.norm(best - neuron.path_[0, :2])
    ax.set(xlim=best[0] + reach * np.array([-1, 1]), ylim=best[1] + reach * np.array([-0.8, 0.8]))
    style.legend(ax)


def errors(ax: Axes, neurons: Sequence[DeltaRule], chosen: DeltaRule | None = None) -> None:
    """The mean squared error by cycle, a line for each rate, with `chosen` as black dots."""
    for neuron, colour in zip(neurons, style.PALETTE, strict=False):
        ax.plot(neuron.errors_, color=colour, label=f"{neuron.rate_:g}")
    if chosen is not None:
        ax.plot(chosen.errors_, "o-", color=style.INK, markersize=3, linewidth=0.6, label="yours")
    ax.set(xlim=(0, neurons[0].cycles), ylim=(0, 2 * neurons[0].errors_[0]))
    ax.set(xlabel="Cycle", ylabel="Mean squared error")
    ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=True))
    style.legend(ax, columns=5)


def success(ax: Axes, learners: Sequence[AnswerRule], block: int = 50) -> None:
    """The share of right guesses in each `block` of trials.

    Learners of one kind, such as several seeds of `RewardRule`, are averaged into one line.
    """
    blocks = min(len(learner.hits_) for learner in learners) // block
    kinds = [(AnswerRule, "told the answer", style.BLUE), (RewardRule, "rewarded", style.RED)]
    for kind, label, colour in kinds:
        hits = [learner.hits_[: blocks * block] for learner in learners if type(learner) is kind]
        if hits:
            share = np.reshape(hits, (len(hits), blocks, block)).mean(axis=(0, 2))
            ax.plot(block * (np.arange(blocks) + 0.5), share, color=colour, label=label)
    chance = 1 / len(learners[0].classes_)
    ax.plot([0, blocks * block], [chance, chance], ":", color=style.GREY, label="blind guessing")
    ax.set(xlim=(0, blocks * block), ylim=(0, 1.02))
    ax.set(xlabel="Trials", ylabel="Share of guesses that were right")
    style.legend(ax)


def _colour(neuron: Hebb) -> str:
    return style.BLUE if isinstance(neuron, Oja) else style.RED


def _two_columns(ax: Axes, X: Table, prefix: str = "") -> np.ndarray:
    """The two columns of `X` as numbers, after labelling the axes with their names."""
    points = numbers(X)
    if points.shape[1] != 2:
        raise ValueError(f"This picture needs exactly two inputs, and X has {points.shape[1]}.")
    across, up = (prefix + style.plain(name) for name in column_names(X))
    ax.set(xlabel=across, ylabel=up)
    return points
