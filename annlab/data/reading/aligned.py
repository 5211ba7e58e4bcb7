"""Tables whose columns are set apart by spaces, rewritten with tabs."""

import re
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from annlab.data.reading import cells
from annlab.data.reading.records import usual_width

_WORD = re.compile(r'"[^"]*"(?!\S)|\S+')
_PHRASE = re.compile(r'"[^"]*"(?!\S)|\S+(?: [^\s"]+)*')  # words one space apart


def with_tabs(lines: list[str]) -> list[str]:
    """The same lines, with a tab between fields.

    Fields are cut at every run of spaces. Where labels hold spaces or cells are blank, they are
    cut at wider gaps only, or at the positions that are blank all the way down.
    """
    lines = ["" if not line.strip(" -=+") and len(line) > 8 else line for line in lines]  # rules
    table = _table_lines(lines)
    cut: Callable[[str], list[str]] = _words
    if table and any("  " in lines[at].strip() for at in table[:50]):
        rows = [lines[at] for at in table]
        if _regular(rows, _PHRASE.findall) and not _hides_numbers(rows, _PHRASE.findall):
            cut = _PHRASE.findall
        elif not _regular(rows, _words):
            cut = _by_position(rows) or _words
    start = table[0] if table else 0
    above = [
        _rewritten(line, _words if at == start - 1 else None)
        for at, line in enumerate(lines[:start])
    ]
    return above + [_rewritten(line, _words if line[:1] == "#" else cut) for line in lines[start:]]


def _rewritten(line: str, cut: Callable[[str], list[str]] | None) -> str:
    if cut is None:
        return line.replace("\t", " ")
    if line.startswith("#"):
        return "# " + "\t".join(cut(line[1:]))
    return "\t".join(cut(line))


def _words(line: str) -> list[str]:
    return _WORD.findall(line) if '"' in line else line.split()


def _table_lines(lines: list[str]) -> list[int]:
    """Where the table is, from the line above its first row of values: no titles or comments."""
    filled = [at for at, line in enumerate(lines) if line.strip() and line[0] != "#"]
    if not filled:
        return []
    sample = [_words(lines[at]) for at in filled[:300]]
    values = [sum(map(cells.is_value, row[:20])) for row in sample]
    usual = usual_width([len(row) for row in sample])
    typical = float(np.median(values[len(values) // 2 :]))
    first = next(
        (
            at
            for at, row in enumerate(sample)
            if 3 * len(row) >= 2 * usual
            and 2 * values[at] > typical
            and not any(word.endswith(":") for word in row)
        ),
        0,
    )
    top = max(first - 1, 0)
    while top and filled[top - 1] == filled[top] - 1 and any(map(cells.is_unit, sample[top])):
        units = sum(cells.is_unit(word) or cells.is_gap(word) for word in sample[top])
        if units < len(sample[top]) - 1 and len(sample[top - 1]) != usual:
            break
        top -= 1
    return filled[top:]


def _regular(rows: list[str], cut: Callable[[str], list[str]]) -> bool:
    width = len(cut(rows[0]))
    return width > 1 and all(len(cut(row)) == width for row in rows)


def _hides_numbers(rows: list[str], cut: Callable[[str], list[str]]) -> bool:
    """Whether some field looks like two: "1.5 2.5" or "M 0.45", but not "Plot 7" under "site"."""
    names = cut(rows[0])
    for row in rows[1 :: len(rows) // 200 + 1]:
        for name, field in zip(names, cut(row), strict=True):
            words = _words(field)
            numbers = sum(map(cells.is_quantity, words))
            two = numbers > 1 or (numbers and len(_words(name)) >= len(words) > 1)
            if two and not cells.looks_like_date(field):
                return True
    return False


def _by_position(rows: list[str]) -> Callable[[str], list[str]] | None:
    """Cut at the positions that are blank in every row, if that leaves a sound table."""
    header = rows[0]
    shapes = {re.sub(r"\S", "x", row) for row in rows[1:]}
    used = np.zeros(max(map(len, rows)) + 2, dtype=bool)
    for shape in shapes | {re.sub(r"\S", "x", header)}:
        used[1 : len(shape) + 1] |= np.frombuffer(shape.encode("ascii", "replace"), "S1") == b"x"
    spans = np.flatnonzero(np.diff(used)).reshape(-1, 2).tolist()
    edges = [0]
    for (start, end), (following, stop) in pairwise(spans):
        # One space parts two columns only if each side has both a name and values.
        sides = [slice(edges[-1], end), slice(following, stop)]
        whole = [header[s].strip() and any("x" in shape[s] for shape in shapes) for s in sides]
        if (
            following - end > 1
            or all(whole)
            or (start == spans[0][0] and whole[1] and not header[sides[0]].strip())
        ):
            edges.append(following)
    parts = [slice(start, stop) for start, stop in pairwise([*edges, len(used)])]

    def cut(line: str) -> list[str]:
        return [line[part].strip() for part in parts]

    sound = len(parts) > 1 and all(cut(header)[1:]) and not _hides_numbers(rows, cut)
    return cut if sound and not any("  " in field for row in rows for field in cut(row)) else None
