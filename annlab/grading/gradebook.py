"""Filling in a gradebook downloaded from Canvas, or a grading worksheet from Moodle.

Only the cells that receive a mark change. Every other byte stays as it was, so the file is cut
into raw fields here: the `csv` module would write quotes and line ends in its own way.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from annlab.grading.marks import Status
from annlab.grading.reports import Graded
from annlab.grading.submissions import Student

_PARTICIPANT = re.compile(r"\D+?(\d+)")  # "Participant 12", in any language
_ASSIGNMENT = re.compile(r"(.*) \(\d+\)")
_NAMING = ("student", "id", "sis user id", "sis login id", "email address", "id number")


class Gradebook:
    """A downloaded sheet, and the column of it that is to receive the marks."""

    def __init__(self, path: Path, column: str | None = None) -> None:
        text = path.read_bytes().decode("utf-8", "surrogateescape")  # any other byte survives too
        self.start = "\ufeff" if text.startswith("\ufeff") else ""
        for separator in ",;\t":
            self.raw = _raw_rows(text.removeprefix("\ufeff"), separator)
            self.rows = [[_value(field) for field, _ in row] for row in self.raw]
            if (top := next((n for n in range(len(self.rows)) if self._is_header(n)), -1)) >= 0:
                break
        else:
            raise ValueError(
                f"{path} is neither a Canvas gradebook (with the columns Student and ID) nor a "
                "Moodle worksheet (with rows such as 'Participant 12'), saved as CSV in UTF-8."
            )
        self.header = [name.casefold() for name in self.rows[top]]
        self.canvas = "student" in self.header
        self.column = self._find_column(self.rows[top], column)
        self.ids = {
            place: identifier
            for place, row in enumerate(self.rows)
            if place > top and len(row) > self.column and (identifier := self._id_of(row))
        }

    def _is_header(self, place: int) -> bool:
        row = self.rows[place]
        if {"student", "id"} <= {name.casefold() for name in row}:
            return True
        below = next((other for other in self.rows[place + 1 : place + 9] if any(other)), [""])
        return len(row) >= 5 and all(row[:5]) and bool(_PARTICIPANT.fullmatch(below[0]))

    def _id_of(self, row: list[str]) -> str | None:
        if self.canvas:
            return row[self.header.index("id")]
        match = _PARTICIPANT.fullmatch(row[0])
        return match[1] if match else None

    def _find_column(self, header: list[str], wanted: str | None) -> int:
        if wanted is None and self.canvas:
            found = [n for n, name in enumerate(header) if _ASSIGNMENT.fullmatch(name)]
        else:
            title = (wanted or "Grade").casefold()
            titles = [(name, _ASSIGNMENT.sub(r"\1", name)) for name in self.header]
            found = [n for n, spellings in enumerate(titles) if title in spellings]
        if len(found) != 1:
            offered = [name for name in header if _ASSIGNMENT.fullmatch(name)] or header
            raise ValueError(f"Say with --column which column takes the marks: one of {offered}.")
        return found[0]

    def fill(self, graded: Graded, chapters: Sequence[str] = ()) -> tuple[bytes, list[str]]:
        """The sheet with each student's share of the `chapters`' points, and what to know of it."""
        totals, possible, notes = _totals(graded, chapters)
        claims: dict[int, list[Student]] = defaultdict(list)
        index = self._index()
        for student in totals:
            for place in (places := self._rows_of(student, index)):
                claims[place].append(student)
            if not places:
                notes.append(f"{student} matches no single row of the gradebook.")
        for place in self.ids:
            name, old = self._name(place), self.rows[place][self.column]
            if len(claims[place]) != 1:
                why = "matches several students" if claims[place] else "has no marked submission"
                notes.append(f"{name} {why}, and was left as it was.")
            elif old.upper() == "EX":
                notes.append(f"{name} is excused, and was left so.")
            else:
                new = self._write(place, totals[claims[place][0]], possible)
                if old and _number(old) != _number(new):
                    notes.append(f"{name} had {old}, and now has {new}.")
        text = self.start + "".join(field + end for row in self.raw for field, end in row)
        return text.encode("utf-8", "surrogateescape"), notes

    def _name(self, place: int) -> str:
        return f"The row of {self.rows[place][self.header.index('student') if self.canvas else 1]}"

    def _index(self) -> dict[tuple[str, str], set[int]]:
        """The rows, by ("id", ...), ("name", ...) and ("group", ...)."""
        index = defaultdict(set)
        for place, identifier in self.ids.items():
            index["id", identifier].add(place)
            index["name", identifier].add(place)
            for position, (title, cell) in enumerate(
                zip(self.header, self.rows[place], strict=False)
            ):
                if title == "group":
                    index["group", _name_key(cell)].add(place)
                elif title in _NAMING or (position == 1 and not self.canvas):
                    index["name", _name_key(cell)].add(place)
        return index

    def _rows_of(self, student: Student, index: dict[tuple[str, str], set[int]]) -> set[int]:
        # A Moodle group's id may be some participant's id too, so its name is tried first.
        if members := index.get(("group", _name_key(student.name))):
            return members
        rows = index.get(("id", student.id) if student.id else ("name", _name_key(student.name)))
        return rows if rows and len(rows) == 1 else set()

    def _write(self, place: int, points: float, possible: float) -> str:
        if self.canvas:
            maxima = [row for row in self.rows if row[0].casefold() == "points possible"]
            most = maxima[0][self.column] if maxima else ""
        else:
            most = [*self.rows[place], ""][self.column + 1]  # Maximum Grade follows Grade
            if _number(most) is None:
                raise ValueError(f"The worksheet's maximum grade is {most!r}, not a number.")
        mark = f"{points * (_number(most) or possible) / possible:.2f}"
        mark = mark.replace(".", ",") if "," in most else mark
        old, end = self.raw[place][self.column]
        self.raw[place][self.column] = (f'"{mark}"' if "," in mark or '"' in old else mark, end)
        return mark


def _totals(graded: Graded, chapters: Sequence[str]) -> tuple[dict[Student, float], float, list]:
    """Each student's points, the points possible, and who was left out and why."""
    possible = {m.chapter: m.possible or 0 for _, m in graded if m.status is Status.GRADED}
    if (not chapters and len(possible) != 1) or not set(chapters) <= set(possible):
        raise ValueError(
            "The gradebook is not filled in. Say with --chapters which chapters this assignment "
            f"counts. Those with marks are: {' '.join(sorted(possible)) or 'none'}."
        )
    counted = set(chapters or possible)
    points: dict[Student, dict[str, float]] = defaultdict(dict)
    doubtful = {}
    for submission, marks in graded:
        if marks.status is Status.GRADED and marks.chapter in counted:
            points[submission.student][marks.chapter] = marks.points or 0
        elif marks.status is not Status.SUPERSEDED:
            doubtful[submission.student] = marks.status if marks.points is None else "other chapter"
    # A file without marks may be the missing chapter, which must not pass for a 0.
    held = {s: why for s, why in doubtful.items() if len(points[s]) < len(counted)}
    notes = [f"{student} needs your attention ({why})." for student, why in held.items()]
    totals = {student: sum(own.values()) for student, own in points.items() if student not in held}
    return totals, sum(possible[chapter] for chapter in counted), notes


def _raw_rows(text: str, separator: str) -> list[list[tuple[str, str]]]:
    """Each field exactly as written, with the separator or line end that follows it."""
    rows: list[list[tuple[str, str]]] = [[]]
    field = rf'( *"(?:[^"]|"")*+" *|[^{separator}\r\n]*)({separator}|\r\n|\n|\r|\Z)'
    for content, end in re.findall(field, text):
        rows[-1].append((content, end))
        if end != separator:
            rows.append([])
    return rows[:-1]


def _value(field: str) -> str:
    field = field.strip()
    return (field[1:-1].replace('""', '"') if field.startswith('"') else field).strip()


def _number(text: str) -> float | None:
    return float(text.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d+)?", text) else None


def _name_key(name: str) -> str:
    """The same for "Doe, Jane", "Jane Doe" and "jane_doe"."""
    return " ".join(sorted(re.split(r"[\s,_.-]+", unicodedata.normalize("NFC", name).casefold())))
