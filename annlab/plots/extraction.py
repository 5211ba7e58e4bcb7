"""New features: rows in a plane, signals one above another, and self-organising maps."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from annlab.network.som import SelfOrganisingMap
from annlab.plots import style


def classes(ax: Axes, points: Any, labels: ArrayLike, **options: Any) -> None:
    """The first two columns of `points`, with a colour for each class. Add `style.legend(ax)`."""
    table = pd.DataFrame(points)
    xy, (codes, names) = table.to_numpy(), pd.factorize(np.asarray(labels), sort=True)
    for code, name in enumerate(names):
        look = {"color": style.PALETTE[code % len(style.PALETTE)], "marker": ".", **options}
        ax.plot(*xy[codes == code, :2].T, linestyle="", label=style.plain(name), **look)
    ax.set(xlabel=style.plain(table.columns[0]), ylabel=style.plain(table.columns[1]))


def stacked(ax: Axes, signals: Any, colour: str = style.BLUE) -> None:
    """Each column as a line, centred on its own row and all on one scale."""
    table = pd.DataFrame(signals)
    swings = table.to_numpy() - table.to_numpy().mean(axis=0)
    places = -np.arange(table.shape[1])
    ax.plot(places + 0.6 * swings / (np.abs(swings).max() or 1), color=colour, linewidth=0.9)
    ax.set_yticks(places, [style.plain(name) for name in table.columns])
    ax.set(xlim=(0, len(table) - 1), ylim=(places[-1] - 0.7, 0.7))


def map_net(ax: Axes, prototypes: np.ndarray) -> None:
    """A map's prototypes in the plane of the first two features, joined as on the grid."""
    grid = np.pad(prototypes[..., :2], [(0, 1), (0, 1), (0, 0)], constant_values=np.nan)
    threads = np.concatenate([grid, grid.swapaxes(0, 1)], axis=None).reshape(-1, 2)
    ax.plot(*threads.T, ".-", color=style.INK, linewidth=0.7)  # a NaN lifts the pen


def u_matrix(ax: Axes, som: SelfOrganisingMap, X: Any = None, labels: Any = None) -> None:
    """The grid, dark where neighbouring units lie far apart.

    Given rows and their classes, each unit gets a dot in the colour of its commonest class.
    """
    ax.imshow(som.u_matrix(), cmap="Greys", vmin=0, aspect="auto", interpolation="nearest")
    if X is not None:
        places = np.asarray(som.transform(X)).astype(int)
        codes, names = pd.factorize(np.asarray(labels), sort=True)
        votes = np.zeros((*som.prototypes_.shape[:2], len(names)), int)
        np.add.at(votes, (*places.T, codes), 1)
        for code, name in enumerate(names):
            rows, columns = np.nonzero(votes.any(axis=2) & (votes.argmax(axis=2) == code))
            colour = style.PALETTE[code % len(style.PALETTE)]
            ax.plot(columns, rows, "o", color=colour, ms=7, mec="white", label=style.plain(name))
    ax.set(xlabel="Map column", ylabel="Map row")
    ax.locator_params(integer=True)
