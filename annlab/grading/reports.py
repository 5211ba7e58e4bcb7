"""Writing what grading found: tables, a page for each student, a summary, Gradescope's file."""

import hashlib
import json
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from annlab.data.writing import write_atomically, write_csv
from annlab.exercises import Outcome, Result
from annlab.grading.marks import Marks, Status
from annlab.grading.submissions import Student, Submission

Graded = list[tuple[Submission, Marks]]
_PAGES = jinja2.Environment(
    loader=jinja2.PackageLoader("annlab.grading"), autoescape=True, trim_blocks=True
)


def write_reports(graded: Graded, out: Path) -> None:
    rows = [
        (s.student.name, m.chapter, m.points, m.possible, m.status, s.student.id, s.file, s.late)
        for s, m in graded
    ]
    columns = ["student", "chapter", "points", "possible", "status", "id", "file", "late"]
    table = pd.DataFrame(rows, columns=columns).assign(notes=[" ".join(m.notes) for _, m in graded])
    _write_marks(table, out / "grades.csv")

    counted = [(s, m, r) for s, m in graded if m.status is Status.GRADED for r in m.results]
    by_exercise = [
        (
            s.student.name,
            s.student.id,
            m.chapter,
            r.name,
            r.points,
            r.possible,
            r.outcome,
            r.mistake,
        )
        for s, m, r in counted
    ]
    columns = ["student", "id", "chapter", "exercise", "points", "possible", "outcome", "mistake"]
    _write_marks(pd.DataFrame(by_exercise, columns=columns), out / "exercises.csv")

    (out / "feedback").mkdir(exist_ok=True)
    by_student: dict[Student, Graded] = defaultdict(list)
    for submission, marks in graded:
        by_student[submission.student].append((submission, marks))
    pages = _page_names(list(by_student))
    for student, own in by_student.items():
        _render("feedback.html", out / "feedback" / pages[student], student=student, graded=own)
    _render("summary.html", out / "summary.html", graded=graded, pages=pages, **_summary(counted))


def _write_marks(table: pd.DataFrame, path: Path) -> None:
    for name in ("points", "possible"):
        table[name] = ["" if pd.isna(number) else f"{number:g}" for number in table[name]]
    write_csv(table, path)


def _page_names(students: list[Student]) -> dict[Student, str]:
    """A file name for each student that any system accepts, and that no two students share."""
    stems = {s: re.sub(r"[\W_]+", "_", f"{s.name}_{s.id}").strip("_")[:60] for s in students}
    taken = Counter(stem.casefold() for stem in stems.values())
    for student, stem in stems.items():
        reserved = re.fullmatch(r"|con|prn|aux|nul|com\d|lpt\d", stem, re.IGNORECASE)
        if reserved or taken[stem.casefold()] > 1:
            stems[student] += "_" + hashlib.sha256(ascii(student).encode()).hexdigest()[:6]
    return {student: f"{stem}.html" for student, stem in stems.items()}


def _summary(counted: list[tuple[Submission, Marks, Result]]) -> dict[str, Any]:
    results: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for _, marks, result in counted:
        results[marks.chapter, result.name].append(result)
    exercises = [
        (sum(r.points / r.possible for r in own) / len(own), *key, Counter(r.outcome for r in own))
        for key, own in results.items()
    ]
    mistakes = Counter((m.chapter, r.name, r.mistake) for _, m, r in counted if r.mistake)
    return {
        "exercises": sorted(exercises, key=lambda row: row[:3]),
        "mistakes": mistakes.most_common(20),
        "outcomes": list(Outcome)[::-1],
    }


def _render(template: str, path: Path, **values: Any) -> None:
    page = _PAGES.get_template(template).render(**values)
    write_atomically(path, page.encode("utf-8", "replace"))


def write_gradescope(marks: Marks, path: Path) -> None:
    """Write Gradescope's results.json. Without marks it has no score, so that none passes for 0."""
    report: dict[str, Any] = {"output": "\n".join([f"Status: {marks.status}", *marks.notes])}
    if marks.points is not None:
        report["score"] = marks.points
        report["tests"] = [
            {
                "name": result.name,
                "number": str(number),
                "score": result.points,
                "max_score": result.possible,
                "output": repr(result),
                "output_format": "text",
                "visibility": "visible",
            }
            for number, result in enumerate(marks.results, 1)
        ]
    write_atomically(path, json.dumps(report | {"output_format": "text"}, indent=1).encode())
