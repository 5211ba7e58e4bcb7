"""Explorers: a picture that is drawn again whenever one of its controls moves."""

from annlab.widgets.controls import choice, slider, steps, toggle
from annlab.widgets.explorer import Explorer, explore, figure

__all__ = ["Explorer", "choice", "explore", "figure", "slider", "steps", "toggle"]
