"""From checked records to a DataFrame."""

import io
import re
import warnings
from difflib import get_close_matches

import numpy as np
import pandas as pd

from annlab.data.reading import cells
from annlab.data.reading.columns import Column, decimal_marks
from annlab.data.reading.header import Header
from annlab.data.reading.options import Options
from annlab.data.reading.records import Records

_PLAIN = re.compile(r"[+-]?\d*([.,]?)\d*(?:[eE][+-]?\d+)?")
_ISO_FORMS = {
    "0000-00-00": "%Y-%m-%d",
    "0000-00-00 00:00": "%Y-%m-%d %H:%M",
    "0000-00-00 00:00:00": "%Y-%m-%d %H:%M:%S",
    "0000-00-00T00:00:00": "%Y-%m-%dT%H:%M:%S",
}


def build_frame(rows: Records, header: Header, options: Options) -> pd.DataFrame:
    """Parse the rows. pandas converts columns of plain numbers; the rest go through `Column`."""
    given = (header.names + [""] * rows.widths[0])[: rows.widths[0]]
    names = _distinct_names(given, options)
    for name in options.text_columns:
        if name not in names and (close := get_close_matches(name, names, 1, 0.8)):
            options.notes.append(f"text_columns names {name!r}, but the column is {close[0]!r}.")
    content = "\n".join(rows.texts).encode("utf-8", "replace")
    sample = [rows.fields(at) for at in range(0, len(rows.texts), len(rows.texts) // 16 + 1)]
    mark, plain = _plain_columns(sample, content, rows.separator, options)
    plain -= {at for at, name in enumerate(names) if name in options.text_columns}
    gaps = ["", *cells.MISSING.intersection(cell for row in sample for cell in row)]
    parsed = _parse(content, rows, mark, gaps, as_text=set(range(len(names))) - plain)
    values = {at: column.to_numpy() for at, column in parsed.items()}
    if misfits := {at for at in plain if not _holds_plain_numbers(values[at])}:
        plain -= misfits
        again = _parse(content, rows, mark, [], as_text=misfits, only=sorted(misfits))
        values |= {at: column.to_numpy() for at, column in again.items()}
    del content, parsed

    for at in set(values) - plain:
        if options.missing is None and names[at] not in options.text_columns:
            moments = _iso_moments(values[at])
            values[at] = values[at] if moments is None else moments
    others = {
        at: Column(name, values[at], rows.lines, options)
        for at, name in enumerate(names)
        if values[at].dtype == object
    }
    marks = {mark for column in others.values() for mark in column.marks}
    marks |= decimal_marks(row[at] for row in sample for at in sorted(plain)[:50])
    for at, column in others.items():
        if given[at] or any(column.texts) or header.at < 0:
            values[at] = column.typed(marks, rows.separator)
        else:
            del values[at]
    if header.at >= 0:
        options.notes.extend(
            f"Column {at + 1} has no name, and is called {names[at]!r}."
            for at in values
            if not given[at]
        )
    table = pd.DataFrame({names[at]: values[at] for at in values})
    units = dict(enumerate(header.units)) | {at: c.unit for at, c in others.items() if c.unit}
    if named := {names[at]: unit for at, unit in units.items() if unit and at in values}:
        table.attrs["units"] = named
    return table


def _distinct_names(given: list[str], options: Options) -> list[str]:
    names: dict[str, None] = {}
    taken = set(given)
    for at, cell in enumerate(given):
        name = base = " ".join(cell.split()) or f"column_{at + 1}"
        copy = 1
        while name in names or (name != cell and name in taken):
            copy += 1
            name = f"{base}_{copy}"
        if cell and copy > 1:
            options.notes.append(
                f"Column {at + 1} repeats the name {base!r}, and is called {name!r}."
            )
        names[name] = None
    return list(names)


def _plain_columns(
    sample: list[list[str]], content: bytes, separator: str, options: Options
) -> tuple[str, set[int]]:
    """A decimal mark, and the columns that seem to hold numbers with it and nothing doubtful."""
    columns = [set(column) - cells.MISSING for column in zip(*sample, strict=True)]
    numeric = {at: c for at, c in enumerate(columns) if c and all(map(_PLAIN.fullmatch, c))}
    if options.missing is not None:
        return ".", set()
    # Without a comma that could be a decimal mark, every point is one.
    if (
        separator != ";"
        and options.decimal != ","
        and (b'"' if separator == "," else b",") not in content
    ):
        mark, plain = ".", {at for at, column in numeric.items() if "." in "".join(column)}
    else:
        proven = {at: _first_proof(column) for at, column in numeric.items()}
        mark = options.decimal or ("," if {","} in proven.values() and separator != "," else ".")
        plain = {at for at, marks in proven.items() if marks == {mark}}
    if mark == separator:
        return ".", set()
    whole = {at for at, column in numeric.items() if not re.search("[.,E]", "".join(column))}
    # Whole numbers may turn out to be codes such as 007, unless no field at all starts so.
    padded = rb'0(?<![^%s\n" ]0)\d' % re.escape(separator.encode())
    if whole and not re.search(padded, content):
        return mark, plain | whole
    return mark, plain


def _first_proof(column: set[str]) -> set[str]:
    return next(filter(None, (decimal_marks([cell]) for cell in sorted(column))), set())


def _holds_plain_numbers(values: np.ndarray) -> bool:
    return values.dtype.kind in "if" and not (np.abs(values) >= 1e15).any()


def _iso_moments(raw: np.ndarray) -> pd.DatetimeIndex | None:
    """The dates, if a column is all in one ISO form: a logger's has no two cells alike."""
    form = _ISO_FORMS.get(re.sub(r"\d", "0", raw[0][:21]))
    if (
        form is None or pd.Series(raw, dtype=object).isin(["now", "today"]).any()
    ):  # pandas reads these
        return None
    moments = pd.to_datetime(raw, format=form, errors="coerce")
    return moments.as_unit("us") if cells.MISSING.issuperset(raw[moments.isna()]) else None


def _parse(
    content: bytes,
    rows: Records,
    mark: str,
    gaps: list[str],
    as_text: set[int],
    only: list[int] | None = None,
) -> pd.DataFrame:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # such a column is parsed again
        parsed = pd.read_csv(
            io.BytesIO(content),
            sep=rows.separator,
            header=None,
            usecols=only,
            decimal=mark,
            dtype=dict.fromkeys(as_text, object),
            na_values={at: gaps for at in range(rows.widths[0]) if at not in as_text},
            keep_default_na=False,
            skipinitialspace=True,
            skip_blank_lines=False,
        )
    if len(parsed) != len(rows.texts):
        raise ValueError("Stray quotation marks make it unclear where the rows end.")
    return parsed
