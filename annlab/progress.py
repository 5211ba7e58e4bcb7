"""The progress bar that all long work shows."""

import sys
from collections.abc import Iterable

from tqdm import tqdm


def progress(steps: Iterable | None, label: str, total: int | None = None) -> tqdm:
    """Iterate over `steps`, with a bar that appears only if the work lasts over 1.5 seconds.

    The bar is plain text, because a widget would reopen as an error in a saved notebook.
    Nested bars share one line, since a notebook cannot move the cursor up.
    Set the environment variable TQDM_DISABLE=1 to hide it.
    """
    stream = sys.stdout if "ipykernel" in sys.modules else None  # a notebook paints stderr red
    return tqdm(steps, label, total, leave=False, file=stream, position=0, delay=1.5)
