"""Silencing a library's expected warnings in one thread.

`warnings.catch_warnings` swaps the filters of the whole process, so folds that run side by side
undo each other's. Here one lasting filter asks the thread that warns whether it wants quiet.
"""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_silenced: ContextVar[tuple[type[Warning], ...]] = ContextVar("silenced", default=())


class _AsksTheThread(type):
    def __subclasscheck__(cls, category: type) -> bool:
        return issubclass(category, _silenced.get())


class _Silenced(Warning, metaclass=_AsksTheThread):
    """Counts as the parent of whichever warnings this thread has silenced."""


warnings.simplefilter("ignore", _Silenced)


@contextmanager
def quietly(category: type[Warning] = Warning) -> Iterator[None]:
    """Ignore warnings of this `category` that the present thread gives inside the block."""
    if not warnings.filters or warnings.filters[0][2] is not _Silenced:
        warnings.simplefilter("ignore", _Silenced)  # a later filter would otherwise come first
    token = _silenced.set((*_silenced.get(), category))
    try:
        yield
    finally:
        _silenced.reset(token)
