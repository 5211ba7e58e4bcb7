"""Pictures of a study: the table's gaps, the split, the search and the comparison of models."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.ticker import MaxNLocator

from annlab.plots import style


def target(
    ax: Axes, parts: dict[str, tuple[np.ndarray, str]], label: str, classes: list | None
) -> None:
    """The target's distribution in each part, which is given as a name, values and a colour."""
    everything = np.concatenate([values for values, _ in parts.values()])
    edges = np.histogram_bin_edges(everything, 25)
    if classes is not None:
        edges = np.arange(len(classes) + 1) - 0.5
    elif (everything % 1 == 0).all() and np.ptp(everything) < 60:
        edges = np.arange(everything.min(), everything.max() + 2) - 0.5
    for name, (values, colour) in parts.items():
        shares = 100 * np.histogram(values, edges)[0] / len(values)
        ax.stairs(shares, edges, color=colour, lw=1.8, label=f"{name} ({len(values):,} rows)")
    if classes is not None and len(classes) <= 15:
        names = [style.plain(f"{name!s:.10}") for name in classes]
        ax.set_xticks(range(len(classes)), names, rotation=90 * (len("".join(names)) > 36))
    ax.set(xlabel=style.plain(label), ylabel="Share of rows (%)")
    style.legend(ax)


def assignment(ax: Axes, rows: int, folds: list, test: np.ndarray) -> None:
    """A line for each fold, showing what every row of the table is used for."""
    uses = np.zeros((len(folds), rows), int)
    for line, (train, held_out) in zip(uses, folds, strict=True):
        line[train], line[held_out], line[test] = 1, 2, 3
    colours = {"training": style.TRAIN, "validation": style.VALIDATION, "test": style.TEST}
    look = {"cmap": ListedColormap(["white", *colours.values()]), "vmin": 0, "vmax": 3}
    extent = (0.5, rows + 0.5, len(folds) + 0.5, 0.5)
    ax.imshow(uses, aspect="auto", interpolation="nearest", extent=extent, **look)
    for name, colour in colours.items():
        ax.plot([], [], "s", color=colour, label=name)
    ax.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.set(xlabel="Row", ylabel="Fold")
    style.legend(ax)


def candidates(ax: Axes, table: pd.DataFrame, ensemble: float, label: str) -> None:
    """Each candidate's validation `score` ± `fold_sd`, best first, and the `ensemble`'s score."""
    table = table.dropna(subset="score")
    rank, used = np.arange(1, len(table) + 1), table["members"].to_numpy() > 0
    score, spread = table["score"].to_numpy(), table["fold_sd"].to_numpy()
    ax.vlines(rank, score - spread, score + spread, color=style.PALE, lw=2)
    ax.plot(rank[used], score[used], "o", ms=6, color=style.VALIDATION, label="member")
    ax.plot(rank[~used], score[~used], "o", color=style.GREY, label="not used")
    ax.axhline(ensemble, color=style.INK, ls=":", label="ensemble")
    if score.max() > 10 * score.min() > 0:  # one wild candidate must not flatten the others
        ax.set_ylim(0, 10 * score.min())
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.set(xlabel="Candidate, by rank", ylabel=f"Validation {label}")
    style.legend(ax)


def comparison(ax: Axes, table: pd.DataFrame, label: str) -> None:
    """Each model's test `score`, with its interval from `low` to `high`; the network first."""
    places = np.arange(len(table))
    colours = [style.TEST] + [style.GREY] * (len(table) - 1)
    ax.axvline(table["score"].iloc[0], color=style.TEST, lw=0.8, ls=":")
    ax.hlines(places, table["low"], table["high"], color=colours, lw=2)
    ax.scatter(table["score"], places, s=40, color=colours, zorder=3)
    ax.set_yticks(places, table.index)
    ax.set(ylim=(len(table) - 0.5, -0.5), xlabel=f"Test {label}, with 95% interval")
