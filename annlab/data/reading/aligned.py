"""Tables whose columns are set apart by spaces, rewritten with tabs."""

import re
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from annlab.data.reading import cells

Cut = Callable[[str], list[str]]

_WORD = re.compile(r'"[^"]*"(?!\S)|\S+')
_PHRASE = re.compile(r'"[^"]*"(?!\S)|\S+(?: [^\s"]+)*')  # words one space apart
_SURELY_UNIT = re.compile(r"[(\[].*|-|[^(\[]*[/%°µ].*")
_INK = bytes(byte not in b" \t" for byte in range(256))


def with_tabs(lines: list[str]) -> list[str]:
    """The same lines, with a tab between fields.

    Where the columns line up, labels may hold single spaces and cells may be blank. Otherwise
    fields are cut at every run of spaces.
    """
    lines = ["" if "---" in line and not line.strip(" -=+") else line for line in lines]  # rules
    filled = [at for at, line in enumerate(lines) if line.strip() and line[0] != "#"]
    places, cut = _aligned_part(lines, filled)
    if cut is None:
        return [_rewritten(line, _words) for line in lines]
    start, stop = places[0], places[-1] + 1
    above = [line.replace("\t", " ") for line in lines[:start]]
    units = list(filter(None, cut(lines[start])))
    if above and 2 * sum(bool(_SURELY_UNIT.fullmatch(unit)) for unit in units) > len(units):
        above[-1] = _rewritten(above[-1], _words)  # names that do not line up with their units
    table = [_rewritten(line, _words if line[:1] == "#" else cut) for line in lines[start:stop]]
    return above + table + lines[stop:]


def _rewritten(line: str, cut: Cut) -> str:
    if line.startswith("#") and not line[1:2].isdigit():
        return "# " + "\t".join(cut(line[1:]))
    return "\t".join(cut(line))


def _words(line: str) -> list[str]:
    return _WORD.findall(line) if '"' in line else line.split()


def _aligned_part(lines: list[str], filled: list[int]) -> tuple[list[int], Cut | None]:
    """The lines from the first heading below which all line up, and how to cut them."""
    last_gap = next((n for n in range(1, min(len(filled) // 2, 6)) if not lines[filled[-n] - 1]), 0)
    if last_gap and not any("  " in lines[at].strip() for at in filled[-last_gap:]):
        filled = filled[:-last_gap]  # footnotes
    values = [sum(map(cells.is_value, _words(lines[at])[:20])) for at in filled[:200]]
    typical = np.median(values[len(values) // 2 :] or 0)
    for start, count in enumerate(values[:-1]):
        if count and (2 * count > typical or not values[start + 1]):  # a row, or a dated title
            continue
        sample = filled[start : start + 30] + filled[start + 30 :: len(filled) // 30 + 1]
        if _aligned_cut([lines[at] for at in sample]):
            return filled[start:], _aligned_cut([lines[at] for at in filled[start:]])
    return [], None


def _aligned_cut(rows: list[str]) -> Cut | None:
    """How to cut these rows, of which the first is the header, if they line up."""
    if not any("  " in row.strip() for row in rows[:30]):
        return None
    if _width(rows, _PHRASE.findall) > 1 and not _hides_numbers(rows, _PHRASE.findall):
        return _PHRASE.findall
    cut = _by_position(rows)
    if cut and _width(rows, _words) not in (0, len(cut(rows[0]))):
        # Cutting at every space also fits. That is right if each word has a name above it.
        names, values = ([len(_words(field)) for field in cut(row)] for row in rows[:2])
        return None if names == values else cut
    return cut


def _width(rows: list[str], cut: Cut) -> int:
    """The count of fields, or 0 if the rows differ in it."""
    width = len(cut(rows[0]))
    return width if all(len(cut(row)) == width for row in rows) else 0


def _hides_numbers(rows: list[str], cut: Cut) -> bool:
    """Whether some column looks like two: "1.5 2.5", or "M 0.45" all the way under "sex mass"."""
    sample = [cut(row) for row in rows[1 :: len(rows) // 200 + 1] if row != rows[0]]
    for name, *column in zip(cut(rows[0]), *sample, strict=True):
        split = [_words(field) for field in column if field and not cells.looks_like_date(field)]
        if any(len(words) > 1 for words in split):
            numbers = [sum(map(cells.is_quantity, words)) for words in split]
            paired = all(len(words) == len(_words(name)) for words in split)
            if max(numbers) > 1 or (paired and 4 * sum(numbers) > 3 * len(numbers)):
                return True
    return False


def _by_position(rows: list[str]) -> Cut | None:
    """Cut at the positions that are blank in every row, if that leaves a sound table."""
    length = max(map(len, rows)) + 1
    named, valued = _inked(rows[:1], length), _inked([r for r in rows if r != rows[0]], length)
    spans = np.flatnonzero(np.diff(named | valued, prepend=False)).reshape(-1, 2).tolist()
    edges = [0]
    labelled = all(row[spans[0][0] : spans[0][0] + 1].strip() for row in rows[1:])
    for (_, end), (start, stop), (after, _) in zip(
        spans, spans[1:], [*spans[2:], (0, 0)], strict=False
    ):
        # One space parts two columns only if each has a name and values. Row labels need no name.
        left, right = slice(edges[-1], end), slice(start, stop)
        whole_left = valued[left].any() and (named[left].any() or (labelled and len(edges) == 1))
        whole_right = valued[right].any() and named[right].any()
        # Where columns are flush right, a loose word belongs to the column that follows it.
        leads_on = named[end - 1] and valued[end - 1] and after - stop == 1
        if start - end > 1 or (whole_left and (whole_right or leads_on)):
            edges.append(start)
    parts = [slice(start, stop) for start, stop in pairwise([*edges, length])]

    def cut(line: str) -> list[str]:
        return [line[part].strip() for part in parts]

    sound = len(parts) > 1 and all(cut(rows[0])[1:]) and not _hides_numbers(rows, cut)
    return cut if sound and not any("  " in field for row in rows for field in cut(row)) else None


def _inked(rows: list[str], length: int) -> np.ndarray:
    """Whether any of the rows has a character at each position."""
    inked = np.zeros(length, dtype=bool)
    for shape in {row.encode("ascii", "replace").translate(_INK) for row in rows}:
        inked[: len(shape)] |= np.frombuffer(shape, dtype=bool)
    return inked
