"""`annlab check` and `annlab grade`."""

import argparse
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any


def add_commands(commands: argparse._SubParsersAction) -> None:
    check = commands.add_parser("check", help="score one notebook, as the grader will see it")
    check.add_argument("notebook", type=Path, metavar="NOTEBOOK")
    check.add_argument("--gradescope", type=Path, metavar="FILE", help="write results.json here")
    check.set_defaults(run=_check)

    grade = commands.add_parser("grade", help="grade a class")
    grade.add_argument(
        "submissions",
        type=Path,
        metavar="SUBMISSIONS",
        help="STUDENT/*.ipynb, or a Canvas or Moodle zip",
    )
    grade.add_argument("--out", type=Path, required=True, metavar="DIR")
    grade.add_argument(
        "--gradebook", type=Path, metavar="CSV", help="a sheet from Canvas or Moodle"
    )
    grade.add_argument("--column", help="the gradebook's column that takes the marks")
    grade.add_argument(
        "--chapters", nargs="+", default=[], metavar="NN", help="those that it counts"
    )
    grade.set_defaults(run=_grade)

    for parser in (check, grade):
        files: dict[str, Any] = {"nargs": "+", "default": [], "type": Path, "metavar": "FILE"}
        parser.add_argument("--exercises", help="exercise files of your own", **files)
        parser.add_argument("--files", help="data files that the notebooks read", **files)
        parser.add_argument("--seconds", type=_positive, default=30, help="for one statement (30)")
        parser.add_argument("--megabytes", type=_positive, default=2048, help="of memory (2048)")


def _positive(text: str) -> float:
    if not float(text) > 0:
        raise argparse.ArgumentTypeError("must be more than 0")
    return float(text)


def _options(given: argparse.Namespace) -> Any:
    from annlab.grading.marks import Options

    exercises, files = (
        [str(path.resolve(strict=True)) for path in paths]
        for paths in (given.exercises, given.files)
    )
    return Options(exercises, files, given.seconds, given.megabytes)


def _check(given: argparse.Namespace) -> int:
    from annlab.grading.classroom import mark_all
    from annlab.grading.reports import write_gradescope
    from annlab.grading.submissions import Student, Submission

    submission = Submission(Student(""), given.notebook.name, partial(given.notebook.open, "rb"))
    ((_, marks),) = mark_all([submission], _options(given))
    if given.gradescope:
        write_gradescope(marks, given.gradescope)
    for part in (*marks.results, *marks.notes):
        print(part, end="\n\n")
    if marks.points is None:
        raise ValueError(f"{given.notebook} was not marked: {marks.status}.")
    print(f"Chapter {marks.chapter}: {marks.points:g} of {marks.possible:g} points")
    return 0


def _grade(given: argparse.Namespace) -> int:
    from annlab.data.writing import write_atomically
    from annlab.grading.classroom import keep_best, mark_all
    from annlab.grading.gradebook import Gradebook
    from annlab.grading.marks import Marks, Status
    from annlab.grading.reports import write_reports
    from annlab.grading.submissions import find_submissions

    out, options = given.out, _options(given)
    if out.resolve().is_relative_to(given.submissions.resolve()):
        raise ValueError("--out must lie outside the submissions, which are never changed.")
    gradebook = given.gradebook and Gradebook(given.gradebook, given.column)
    if gradebook and given.gradebook.resolve().parent == out.resolve():
        raise ValueError("Keep the downloaded gradebook outside --out, where it could be replaced.")
    with find_submissions(given.submissions) as submissions:
        (out / "finished").mkdir(parents=True, exist_ok=True)
        marks = [Marks(Status.PENDING, ["Run the same command again."])] * len(submissions)
        try:
            for place, finished in mark_all(submissions, options, out / "finished"):
                marks[place] = finished
        finally:  # after an interruption too
            graded = list(zip(submissions, keep_best(submissions, marks), strict=True))
            write_reports(graded, out)
    counts = Counter(each.status for _, each in graded)
    print(", ".join(f"{count} {status}" for status, count in counts.most_common()))
    print(f"Wrote grades.csv, exercises.csv, summary.html and feedback/ in {out}")
    if gradebook:
        content, notes = gradebook.fill(graded, [chapter.zfill(2) for chapter in given.chapters])
        write_atomically(out / "gradebook.csv", content)
        listed = "".join(f"{note}\n" for note in notes).encode("utf-8", "replace")
        write_atomically(out / "gradebook-notes.txt", listed)
        print(f"{listed.decode()}Wrote {out / 'gradebook.csv'}, ready to upload")
    return 1 if counts[Status.GRADER_ERROR] else 0
