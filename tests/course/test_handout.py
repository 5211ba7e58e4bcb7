import json
import subprocess
import sys

import pytest

from annlab.cli import main
from annlab.locations import NOTEBOOKS

FIRST = "00_start_here.ipynb"


def test_init_copies_every_chapter_flat_and_without_solutions(tmp_path):
    folder = tmp_path / "my course" / "é"
    assert main(["init", str(folder)]) == 0
    assert {p.name for p in folder.iterdir()} == {p.name for p in NOTEBOOKS.glob("*.ipynb")}
    assert "honest_score = ..." in (folder / FIRST).read_text(encoding="utf-8")


def test_init_can_write_the_solved_chapters(tmp_path):
    main(["init", str(tmp_path), "--solutions"])
    text = (tmp_path / FIRST).read_text(encoding="utf-8")
    assert 'honest_score = \\"c\\"' in text
    assert "not attempted" not in text
    assert "image/png" in text


@pytest.mark.parametrize("options", [[], ["--solutions"]])
def test_a_students_file_is_never_overwritten_and_a_newer_edition_is_named(
    tmp_path, capsys, options
):
    main(["init", str(tmp_path)])
    old = json.loads((tmp_path / FIRST).read_bytes())
    old["metadata"]["annlab"]["edition"] = "earlier"
    (tmp_path / FIRST).write_text(json.dumps(old), encoding="utf-8")
    (tmp_path / "01_data_cleaning.ipynb").write_text("damaged", encoding="utf-8")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    main(["init", str(tmp_path), *options])
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    said = capsys.readouterr().out
    assert (said.count("newer edition"), f"newer edition of {FIRST}" in said) == (1, True)


def test_a_file_in_place_of_the_folder_is_one_clear_message(tmp_path, capsys):
    (tmp_path / "notes").touch()
    assert main(["init", str(tmp_path / "notes")]) == 1
    assert "is a file" in capsys.readouterr().err


def test_import_and_help_load_no_heavy_library():
    script = (
        "import sys, contextlib, annlab.cli\n"
        "with contextlib.suppress(SystemExit): annlab.cli.main(['--help'])\n"
        "print({'numpy', 'pandas', 'nbformat', 'IPython'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).endswith("set()\n")
