import json
import re
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from annlab.cli import main
from annlab.course.handout import solved
from annlab.grading import classroom
from annlab.grading.marks import Options
from annlab.locations import NOTEBOOKS
from tests.grading.notebooks import IMPORTS, QUESTION, notebook, rmse, submission

EXAMPLE = Path(__file__).parents[2] / "docs" / "example"


def test_every_solved_chapter_earns_full_marks_and_every_blank_one_none():
    chapters = sorted(NOTEBOOKS.glob("*.ipynb"))
    contents = [content for path in chapters for content in (path.read_bytes(), solved(path))]
    marks = dict(classroom.mark_all([submission(content) for content in contents], Options()))
    for place, path in enumerate(chapters):
        blank, full = marks[2 * place], marks[2 * place + 1]
        assert (blank.chapter, blank.notes, full.notes) == (path.name[:2], [], [])
        assert {result.outcome for result in blank.results} == {"not attempted"}, blank
        assert full.points == full.possible, full


def test_answers_written_with_the_first_release_keep_their_marks():
    """The fixture holds each chapter's import cell and answers. It must never be edited."""
    answered = json.loads(Path(__file__).with_name("answered_0.1.0.json").read_bytes())
    handed_in = [submission(notebook(*cells)) for cells in answered.values()]
    marks = dict(classroom.mark_all(handed_in, Options()))
    for place, cells in enumerate(answered.values()):
        right = {result.name for result in marks[place].results if result.outcome == "right"}
        assert right == set(re.findall(r'check\("(\w+)"', "".join(cells))), marks[place]


def test_a_canvas_download_becomes_marks_feedback_and_a_gradebook(tmp_path, capsys):
    raises = rmse("raise ValueError('<script>alert(1)</script>')")
    files = {
        "ada_1_10_renamed.ipynb": notebook(IMPORTS, rmse(), QUESTION),
        "ada_LATE_1_11_renamed-1.ipynb": notebook(IMPORTS, QUESTION),
        "ben_2_12_<img src=x>.ipynb": notebook(IMPORTS, rmse("return np.mean((y - p) ** 2)")),
        "=cy_3_13_a.ipynb": notebook(IMPORTS, raises),
        "di_4_14_a.ipynb": b'{"cells": [',
        "王_5_15_a.ipynb": notebook("print(1)"),
        "fe_6_16_a.pdf": b"%PDF",
    }
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    sheet = "Student,ID,Section,Start (9)\nPoints Possible,,,10\nAda,1,A,{}\nDi,4,A,\n"
    (tmp_path / "sheet.csv").write_bytes(sheet.format("").encode())
    before, out = (tmp_path / "all.zip").read_bytes(), tmp_path / "out"
    arguments = [tmp_path / "all.zip", "--out", out, "--gradebook", tmp_path / "sheet.csv"]
    assert main(["grade", *map(str, arguments)]) == 0

    grades = pd.read_csv(out / "grades.csv", dtype=str, keep_default_na=False)
    assert grades[["student", "chapter", "points", "possible", "status"]].to_numpy().tolist() == [
        ["'=cy", "00", "0", "5", "graded"],
        ["ada", "00", "3", "5", "graded"],
        ["ada", "00", "1", "5", "superseded"],
        ["ben", "00", "0", "5", "graded"],
        ["di", "", "", "", "unreadable"],
        ["fe", "", "", "", "no notebook"],
        ["王", "", "", "", "unknown chapter"],
    ]
    assert len(pd.read_csv(out / "exercises.csv")) == 3 * 3
    assert (out / "gradebook.csv").read_bytes() == sheet.format("6.00").encode()
    assert "ben (2) matches no single row" in capsys.readouterr().out
    pages = {path.name: path.read_text(encoding="utf-8") for path in out.rglob("*.html")}
    assert len(pages) == 6 + 1
    assert "That is the mean squared error" in pages["ben_2.html"]
    assert "That is the mean squared error" in pages["summary.html"]
    assert not any(
        "<script" in page or "<img" in page or "np.sqrt" in page for page in pages.values()
    )
    assert (tmp_path / "all.zip").read_bytes() == before


def test_an_interrupted_run_keeps_its_results_and_the_next_run_uses_them(tmp_path, monkeypatch):
    for name, content in {"a": notebook(IMPORTS, rmse()), "b": notebook(IMPORTS, QUESTION)}.items():
        (tmp_path / "class" / name).mkdir(parents=True)
        (tmp_path / "class" / name / "work.ipynb").write_bytes(content)
    command = ["grade", str(tmp_path / "class"), "--out", str(tmp_path / "out")]
    mark, asked = classroom._Worker.mark, []

    def mark_until_interrupted(worker, cells):
        asked.append(cells[-1])
        if len(asked) == 2:
            raise KeyboardInterrupt
        return mark(worker, cells)

    monkeypatch.setattr(classroom.joblib, "cpu_count", lambda: 1)
    monkeypatch.setattr(classroom._Worker, "mark", mark_until_interrupted)
    assert main(command) == 130
    assert pd.read_csv(tmp_path / "out/grades.csv")["status"].tolist() == [
        "graded",
        "not graded yet",
    ]
    assert main(command) == 0
    assert pd.read_csv(tmp_path / "out/grades.csv")["points"].tolist() == [2, 1]
    assert asked == [rmse(), QUESTION, QUESTION]


def test_results_are_never_written_among_the_submissions(tmp_path, capsys):
    assert main(["grade", str(tmp_path), "--out", str(tmp_path / "out")]) == 1
    assert "outside the submissions" in capsys.readouterr().err


def test_an_instructors_private_chapter_is_built_and_checked(tmp_path, capsys):
    private = Path(shutil.copytree(EXAMPLE, tmp_path / "private"))
    assert main(["build", str(private / "soil_lesson.py"), "--out", str(tmp_path / "given")]) == 0
    work = tmp_path / "given" / "soil_lesson.ipynb"
    text = work.read_text(encoding="utf-8")
    assert ("Marked when you hand it in" in text, "/ dry" in text) == (True, False)
    work.write_text(text.replace("return ...", "return (wet - dry) / dry"), encoding="utf-8")

    results = tmp_path / "results.json"
    command = ["check", str(work), "--gradescope", str(results)]
    assert main(command) == 1
    assert "give that file with --exercises" in capsys.readouterr().out
    assert "score" not in json.loads(results.read_bytes())
    assert main([*command, "--exercises", str(private / "soil.py")]) == 0
    assert "Chapter soil: 2 of 2 points" in capsys.readouterr().out
    report = json.loads(results.read_bytes())
    assert (report["score"], report["tests"][0]["max_score"]) == (2, 2)


@pytest.mark.parametrize("content", [b"", b"[]", b'{"cells": [3]}', b"\xff\xfe\x00"])
def test_a_corrupt_file_gets_a_message_and_no_score(tmp_path, capsys, content):
    (tmp_path / "work.ipynb").write_bytes(content)
    assert main(["check", str(tmp_path / "work.ipynb")]) == 1
    assert "was not marked: unreadable" in capsys.readouterr().err
