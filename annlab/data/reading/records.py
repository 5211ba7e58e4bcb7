"""Cutting text into records and fields: the separator, quotes and line numbers."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain, islice, repeat

from annlab.data.reading import cells

SEPARATORS = "\t;|, "  # in order of preference, where two fit equally well
NO_SEPARATOR = "\x1f"  # for a single column
_QUOTED = re.compile(r'"[^"]*"')
_FOREIGN = re.compile(r"[\t;|,]|  ")


@dataclass
class Records:
    """A file's records, with the line on which each starts and its count of fields."""

    texts: list[str]
    lines: list[int]
    widths: list[int]
    separator: str

    def fields(self, at: int) -> list[str]:
        """One record's cells, tidied."""
        return [cells.tidy(cell) for cell in split(self.texts[at], self.separator)]


def split(text: str, separator: str) -> list[str]:
    """The fields of one record."""
    if '"' not in text:
        return text.split(separator)
    return next(csv.reader([text], delimiter=separator, skipinitialspace=True))


def join(fields: list[str], separator: str) -> str:
    """The record that `split` turns into these fields."""
    special = re.compile(f'["\n{re.escape(separator)}]').search
    return separator.join('"' + f.replace('"', '""') + '"' if special(f) else f for f in fields)


def find_separator(lines: list[str]) -> str:
    """The separator that cuts lines into equally many fields, and leaves the cleanest cells."""
    if declared := re.fullmatch(r'"?sep=(.)"?[,;\s]*', lines[0], re.I):  # as Excel writes it
        return declared[1]
    spread = lines if len(lines) <= 200 else lines[:3] + lines[:: len(lines) // 40]
    filled = [line for line in spread if line.strip()] or lines[:1]
    sample = [line for line in filled if line[:1] != "#"] or filled
    sample = [_QUOTED.sub("0", line) for line in sample[:3] + sample[3 :: len(sample) // 25 + 1]]
    return max(SEPARATORS + NO_SEPARATOR, key=lambda separator: _fit(sample, separator))


def _fit(sample: list[str], separator: str) -> float:
    rows = [line.split(None if separator == " " else separator) for line in sample]
    width = usual_width([len(row) for row in rows])
    if width < 2 and separator != NO_SEPARATOR:
        return -1
    if separator == NO_SEPARATOR and 2 * sum("  " in line.strip() for line in sample) > len(sample):
        return 0
    regular = [row for row in rows if len(row) == width]
    found = [cell.strip() for row in regular[:2] + regular[2:][-4:] for cell in row[:12]]
    found = [cell for cell in found if cell] or [""]
    merit = sum(1 if cells.is_value(cell) else -3 * bool(_FOREIGN.search(cell)) for cell in found)
    # Spaces occur inside labels, so they must fit clearly better than a real separator does.
    doubt = {" ": 0.7 if "\t" in sample[-1] else 0.9, NO_SEPARATOR: 0.95}.get(separator, 1)
    return doubt * len(regular) / len(rows) * 2 ** (merit / len(found))


def usual_width(widths: list[int]) -> int:
    """The count of fields that accounts for most fields: titles are many, but narrow."""
    counts = Counter(widths)
    return max(counts, key=lambda width: (counts[width] - 0.9) * min(width, 4))


def records(lines: list[str], separator: str, start: int = 1) -> Records:
    """Group lines, numbered from `start`, into records: a field in quotes may hold line breaks."""
    numbers = list(range(start, start + len(lines)))
    widths = [count + 1 for count in map(str.count, lines, repeat(separator))]
    quoted = [at for at, line in enumerate(lines) if '"' in line]
    swallowed: set[int] = set()
    texts = lines.copy()
    mark = re.escape(separator)
    # Quotes that hide no separator and no line break leave the count above right.
    harmless = re.compile(rf'[^"]*+(?:"[^"{mark}]*+"[^"]*+)*+').fullmatch
    for at in quoted:
        if at in swallowed or harmless(lines[at]) or lines[at].startswith("# "):
            continue
        following = chain(map(lines.__getitem__, range(at, len(lines))), [""])
        reader = csv.reader(following, delimiter=separator, skipinitialspace=True)
        try:
            width = len(next(reader))
            if reader.line_num > 1:
                span = lines[at : at + reader.line_num]
                next(csv.reader(span, delimiter=separator, skipinitialspace=True, strict=True))
                if width > 1 and widths[at : at + len(span)].count(width) == len(span):
                    raise csv.Error  # each line is a whole row, so these are ditto or inch marks
                texts[at] = "\n".join(span)
                swallowed.update(islice(range(at, at + len(span)), 1, None))
        except csv.Error:
            raise ValueError(
                f"Line {numbers[at]} opens a quotation mark that is not closed where its field "
                "ends, so the rows below would be swallowed. Close it or remove it."
            ) from None
        widths[at] = width
    if swallowed:
        kept = [at for at in range(len(lines)) if at not in swallowed]
        return Records(
            [texts[at] for at in kept],
            [numbers[at] for at in kept],
            [widths[at] for at in kept],
            separator,
        )
    return Records(texts, numbers, widths, separator)
