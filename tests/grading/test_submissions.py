import zipfile

import pytest

from annlab.grading import submissions
from annlab.grading.submissions import find_submissions


def found(tmp_path, *names):
    with zipfile.ZipFile(tmp_path / "download.zip", "w") as archive:
        for name in names:
            archive.writestr(name, name)
    with find_submissions(tmp_path / "download.zip") as listed:
        assert all(s.file in s.read().decode() for s in listed if s.open)
        return [(s.student.name, s.student.id, s.late, bool(s.open)) for s in listed]


@pytest.mark.parametrize(
    ("path", "student"),
    [
        ("doejane_101_9001_01_data_cleaning-2.ipynb", ("doejane", "101", False)),
        ("doejane_LATE_101_9001_00_1_2_x.ipynb", ("doejane", "101", True)),
        ("王伟_102_9002_作业.ipynb", ("王伟", "102", False)),
        ("LATE_anon_x7Kp2_9003_work.ipynb", ("anon", "x7Kp2", True)),
        ("Jane Doe_55_assignsubmission_file/01.ipynb", ("Jane Doe", "55", False)),
        ("Jane Doe_55_assignsubmission_file_/old/01.ipynb", ("Jane Doe", "55", False)),
        ("Jane_2 Doe_55_assignsubmission_file_01_2_3_x.ipynb", ("Jane_2 Doe", "55", False)),
        ("jane/final.IPYNB", ("jane", "", False)),
        ("class/jane/01.ipynb.txt", ("jane", "", False)),
        ("submissions/doejane_101_9001_x.ipynb", ("doejane", "101", False)),
        ("jane.ipynb", ("jane", "", False)),
    ],
)
def test_the_student_is_read_from_the_path(tmp_path, path, student):
    assert found(tmp_path, path) == [(*student, True)]


def test_clutter_is_ignored_and_a_student_without_a_notebook_is_listed(tmp_path):
    names = [
        "a/hw_01_2024_final.ipynb",
        "a/notes.txt",
        "a/.ipynb_checkpoints/1.ipynb",
        "__MACOSX/a/._1.ipynb",
    ]
    listed = found(tmp_path, *names, "b/1.pdf", "index.html")
    assert listed == [("a", "", False, True), ("b", "", False, False)]


def test_entries_that_point_outside_are_read_in_place(tmp_path):
    assert [name for name, *_ in found(tmp_path, "../../a/1.ipynb", "/b/1.ipynb")] == ["a", "b"]
    assert [path.name for path in tmp_path.iterdir()] == ["download.zip"]


@pytest.mark.parametrize("limit", ["LARGEST_ARCHIVE", "MOST_FILES", "LARGEST_NOTEBOOK"])
def test_what_is_oversized_is_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(submissions, limit, 1)
    with pytest.raises(ValueError, match="large"):
        found(tmp_path, "a/1.ipynb", "b/1.ipynb")


def test_an_archive_without_notebooks_is_refused(tmp_path):
    with pytest.raises(ValueError, match="holds no notebook"):
        found(tmp_path, "a/1.pdf")
