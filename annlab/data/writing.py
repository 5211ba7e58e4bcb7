"""Writing results so that no file is left half written, and no text turns into a formula."""

import os
import re
import secrets
from pathlib import Path

import pandas as pd

# A spreadsheet evaluates a cell that starts with one of these signs. A lone sign or a signed
# number is harmless, and is a common class label.
_FORMULA = re.compile(r"(?![+-][\d.]*\Z)\s*[=+\-@]|[\t\r]")


def write_atomically(path: str | os.PathLike, content: bytes) -> None:
    """Write `content` to `path`, which holds either its old or its new content at every moment."""
    path = Path(path)
    if not path.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_csv(table: pd.DataFrame, path: str | os.PathLike) -> None:
    """Write `table` without its index. Text that a spreadsheet would run gets an apostrophe."""
    safe = table.rename(columns=_as_text)
    for position, dtype in enumerate(safe.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(position, safe.iloc[:, position].astype(object).map(_as_text))
    write_atomically(path, safe.to_csv(index=False).encode("utf-8"))


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
