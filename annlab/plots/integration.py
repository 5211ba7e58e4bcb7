"""Pictures of two sources side by side, of a join, and of where each value came from."""

from collections.abc import Hashable, Mapping
from functools import lru_cache

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from annlab.plots import style
from annlab.prepare.integration import Combined, Joined

MOST_JOINED_ROWS = 30


def agreement(ax: Axes, x: pd.Series, y: pd.Series, limits: tuple[float, float]) -> None:
    """Two measurements of the same things, paired by label, and the line on which they agree."""
    x, y = x.align(y, join="inner")
    ax.plot(limits, limits, color=style.GREY, linewidth=1)
    ax.plot(x.to_numpy(), y.to_numpy(), ".", color=style.BLUE, alpha=0.6)
    ax.set(xlabel=style.plain(x.name), ylabel=style.plain(y.name), xlim=limits, ylim=limits)


def differences(ax: Axes, x: pd.Series, y: pd.Series, reach: float) -> None:
    """y - x against the day of the year, for two Series indexed by date. Red is off the scale."""
    gap = (y - x).dropna()
    day, beyond = gap.index.day_of_year.to_numpy(), (gap.abs() > reach).to_numpy()
    ax.plot([1, 366], [0, 0], color=style.GREY, linewidth=1)
    ax.plot(day[~beyond], gap.to_numpy()[~beyond], ".", color=style.BLUE, label="Difference")
    edge = np.sign(gap.to_numpy()[beyond]) * reach
    ax.plot(day[beyond], edge, "|", color=style.FAULT, markersize=7, label="Off the scale")
    ax.set_xticks([1, 91, 182, 274, 366], ["Jan", "Apr", "Jul", "Oct", "Jan"])
    ax.set(xlabel="Date", xlim=(-4, 371), ylim=(-1.08 * reach, 1.08 * reach))
    style.legend(ax)


def join_diagram(
    ax: Axes, joined: Joined, left: pd.Series, right: pd.Series, rows: int | None = None
) -> None:
    """Two small tables, given as a label for each row, and the result of their join between them.

    A row that is lost is drawn in red. `rows` leaves room for a result of that length.
    """
    height = max(len(left), len(right), len(joined.table), rows or 0)
    if height > MOST_JOINED_ROWS:
        raise ValueError(f"The diagram has room for {MOST_JOINED_ROWS} rows, not {height}.")
    words = [(_outline("joined", 0, "bold"), (0.0, -1.1), style.INK)]
    for labels, name, side in zip((left, right), joined.positions, (-1, 1), strict=True):
        source, texts = joined.positions[name].to_numpy(), [*map(str, labels), "(missing)"]
        made = np.flatnonzero(source >= 0)
        ends = np.column_stack([source[made], made, np.full(len(made), np.nan)])
        ax.plot(np.tile([0.62, 0.36, np.nan], len(made)) * side, ends.ravel(), color=style.SKY)
        lost = np.setdiff1d(np.arange(len(labels)), source)
        ax.plot(np.full(len(lost), 0.59 * side), lost, "x", color=style.FAULT, ms=6, mew=2)
        words.append((_outline(str(name), side, "bold"), (0.64 * side, -1.1), style.INK))
        for row, text in enumerate(texts[:-1]):
            colour = style.FAULT if row in lost else style.INK
            words.append((_outline(text, side), (0.64 * side, row), colour))
        for row, origin in enumerate(source):
            words.append((_outline(texts[origin], side), (0.02 * side, row), style.INK))
    # As one collection of outlines, the words draw many times faster than as a text each.
    shapes, places, colours = zip(*words, strict=True)
    writing = PathCollection(shapes, [1], offsets=places, offset_transform=ax.transData)
    writing.set(facecolor=colours, linewidth=0, transform=Affine2D(), clip_on=False)
    ax.add_collection(writing, autolim=False)
    ax.plot([0, 0], [-0.4, len(joined.table) - 0.6], color=style.PALE, linewidth=1)
    ax.set(xlim=(-1, 1), ylim=(height - 0.5, -1.6))
    ax.set_axis_off()


@lru_cache(maxsize=256)
def _outline(text: str, side: int, weight: str = "normal") -> Path:
    """A line of text, in points, to the left of the origin (-1), across it (0) or to its right."""
    font = FontProperties(size=10, weight=weight)
    shape = TextPath((0, -3.5), style.plain(text), prop=font)
    width = np.asarray(shape.vertices)[:, 0].max(initial=0)
    return shape.transformed(Affine2D().translate(width * (side - 1) / 2, 0))


def provenance(
    ax: Axes, combined: Combined, sources: Mapping[str, pd.DataFrame], x: Hashable, y: Hashable
) -> None:
    """Each source's column `y` as a thin line, and the combined values coloured by their origin.

    A grey band marks each value of the key `x` at which the sources conflict.
    """
    origin, across, values = combined.provenance[y], combined.table[x], combined.table[y]
    disputed = combined.conflicts.loc[combined.conflicts["column"] == y, x].unique()
    ax.plot(
        np.repeat(disputed, 3),
        np.tile([0, 1, np.nan], len(disputed)),
        transform=ax.get_xaxis_transform(),
        color=style.PALE,
        alpha=0.4,
        linewidth=9,
        zorder=1,
    )
    for place, (name, table) in enumerate(sources.items()):
        colour, own = style.PALETTE[place % len(style.PALETTE)], (origin == name).to_numpy()
        ax.plot(table[x].to_numpy(), table[y].to_numpy(), color=colour, linewidth=0.9, alpha=0.7)
        marker = "os^vD"[place % 5]
        points = across.to_numpy()[own], values.to_numpy()[own]
        ax.plot(*points, marker, color=colour, markersize=5, label=style.plain(name), zorder=3)
    mixed = (origin.notna() & ~origin.isin(list(sources))).to_numpy()
    points = across.to_numpy()[mixed], values.to_numpy()[mixed]
    ax.plot(*points, "P", color=style.INK, markersize=5, label="Average of several", zorder=3)
    ax.set(xlabel=style.plain(x), ylabel=style.plain(y))
    style.legend(ax, columns=5)
