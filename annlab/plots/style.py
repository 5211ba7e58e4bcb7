"""The look that every figure of the course shares."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.rcsetup import cycler

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, YELLOW = "#CC79A7", "#56B4E9", "#F0E442"
INK, GREY, PALE = "#222222", "#888888", "#D0D0D0"
PALETTE = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, YELLOW, INK, GREY, "#882255")

TRAIN, VALIDATION, TEST = BLUE, ORANGE, GREEN
FAULT = RED  # whatever is flagged, dirty or wrong
SEQUENTIAL, DIVERGING = "viridis", "RdBu_r"

# An opaque white ground keeps figures legible in JupyterLab's dark theme.
RC: dict[Any, Any] = {
    "figure.facecolor": "white",
    "axes.facecolor": "white",
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10.5,
    "axes.formatter.useoffset": False,
    "font.size": 10,
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "legend.fontsize": 9,
    "legend.frameon": False,
    "lines.markersize": 4,
}


def legend(ax: Axes, columns: int = 4, **options: Any) -> None:
    """Put the legend above the plot, in place of a title, where it can cover no data."""
    ax.legend(
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=columns,
        borderaxespad=0.1,
        borderpad=0.2,
        columnspacing=1.2,
        handlelength=1.4,
        handletextpad=0.5,
        **options,
    )


def plain(name: object) -> str:
    """A user's name or value as a label: a pair of dollar signs must not start a formula."""
    return str(name).replace("$", r"\$")
