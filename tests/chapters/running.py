"""Running a solved chapter in this process, and moving its controls."""

import contextlib
import io
import tempfile
import warnings
from functools import lru_cache
from types import SimpleNamespace

from annlab.course.source import read_source
from annlab.locations import NOTEBOOKS
from annlab.widgets import Explorer

SOURCES = {path.name[:2]: path for path in sorted((NOTEBOOKS / "src").glob("[0-9][0-9]_*.py"))}


@contextlib.contextmanager
def no_warnings():
    """Fail on any warning that a student would see."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        yield
    hidden = (DeprecationWarning, PendingDeprecationWarning, ResourceWarning)
    seen = [f"{w.category}: {w.message}" for w in caught if not issubclass(w.category, hidden)]
    assert not seen, seen


@lru_cache(maxsize=1)
def run_chapter(number):
    """All the names that the solved chapter binds."""
    names = {"__name__": "__main__", "display": print}
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        contextlib.redirect_stdout(io.StringIO()),
        no_warnings(),
    ):
        for cell in read_source(SOURCES[number], solutions=True).cells:
            if cell.cell_type == "code":
                exec(compile(cell.source, f"<{number} {cell.id}>", "exec"), names)
    return SimpleNamespace(**names)


def explorers_in(chapter):
    return {name: value for name, value in vars(chapter).items() if isinstance(value, Explorer)}


def sweep(explorer):
    """Move each control in turn to its every stop, then all to their first and all to their last.

    Yields the changed settings after each move, and fails on any error or warning.
    """
    controls = explorer.controls
    moves = [
        {name: stop}
        for name, control in controls.items()
        for stop in control.stops
        if stop != control.start
    ]
    if len(controls) > 1:
        moves += [{name: c.stops[end] for name, c in controls.items()} for end in (0, -1)]
    for move in [{}, *moves, {}]:
        with no_warnings():
            explorer.move(**move)
        if explorer.error:
            raise AssertionError(f"The explorer fails at {move or 'its start'}") from explorer.error
        yield move
