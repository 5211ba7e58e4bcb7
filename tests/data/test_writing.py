import os

import pandas as pd
import pytest

from annlab.data.writing import write_atomically, write_csv


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    path = tmp_path / "result"
    write_atomically(path, b"old")

    def full_disk(descriptor):
        raise OSError("No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        write_atomically(path, b"new")
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent does not exist"):
        write_atomically(tmp_path / "absent" / "result", b"")


def test_formulas_become_text_and_everything_else_is_kept(tmp_path):
    table = pd.DataFrame({"=name": ["=1+1", "@A1", "-2+3", "+", "-1", "Åsa"], "x": [-1.5] * 6})
    original = table.copy()
    write_csv(table, tmp_path / "out.csv")
    written = pd.read_csv(tmp_path / "out.csv", encoding="utf-8")
    assert list(written["'=name"]) == ["'=1+1", "'@A1", "'-2+3", "+", "-1", "Åsa"]
    assert list(written["x"]) == [-1.5] * 6
    pd.testing.assert_frame_equal(table, original)
