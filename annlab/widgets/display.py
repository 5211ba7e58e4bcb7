"""Putting a live widget in a notebook, with a still picture behind it, and taking it away."""

import base64
import gc
import os
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import Any

import ipywidgets
from IPython.core.getipython import get_ipython
from IPython.display import display

_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_closers: dict[str, list[Callable[[], None]]] = defaultdict(list)


def drawing_is_off() -> bool:
    """Whether explorers should do nothing at all, as while a notebook is being graded."""
    return os.environ.get("ANNLAB_EXPLORERS") == "off"


def show(
    widget: ipywidgets.Widget | None,
    still: bytes | None,
    caption: str,
    width: int,
    on_close: Callable[[], None] | None = None,
) -> None:
    """Display `widget`. A reader without a kernel gets the PNG `still` and its `caption`.

    When the cell is run again or deleted, `on_close` is called; by default it closes the widget.
    """
    shell: Any = get_ipython()
    if shell is None:
        return
    bundle: dict[str, Any] = {} if widget is None else {"text/plain": caption}
    if still is not None:
        bundle["image/png"] = base64.b64encode(still).decode("ascii")
    if widget is not None:
        bundle[_WIDGET_VIEW] = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
        if cell := _request(shell).get("cellId"):
            _watch_cells(shell)
            _closers[cell].append(on_close or (lambda: close(widget)))
    display(bundle, metadata={"image/png": {"width": width}, "annlab": {}}, raw=True)
    if widget is None and caption:  # a front end shows only the richest part of a bundle
        display({"text/plain": caption}, raw=True)


def close(widget: ipywidgets.Widget) -> None:
    """Close a widget with all that it holds. `Widget.close` alone leaves those in memory."""
    parts = [getattr(widget, name, None) for name in ("layout", "style")]
    for part in (*getattr(widget, "children", ()), *parts):
        if isinstance(part, ipywidgets.Widget):
            close(part)
    widget.close()


def _request(shell: Any) -> dict:
    """The metadata that the front end sent with the cell now running."""
    return shell.get_parent().get("metadata", {}) if hasattr(shell, "get_parent") else {}


@cache
def _watch_cells(shell: Any) -> None:
    def close_replaced(_info: object) -> None:
        request = _request(shell)
        for cell in (request.get("cellId", ""), *request.get("deletedCells", ())):
            if cell in _closers:
                for closer in _closers.pop(cell):
                    closer()
                # A figure's pixels are held in reference cycles, which Python is slow to notice.
                gc.collect()

    shell.events.register("pre_run_cell", close_replaced)
