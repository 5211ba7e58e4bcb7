"""The playground: watch a small network learn, and change it while it does."""

from annlab.widgets.playground.view import Playground

__all__ = ["Playground"]
