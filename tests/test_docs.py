"""The manual's names exist, its links lead somewhere, and its examples run."""

import doctest
import importlib
import pkgutil
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pandas as pd
import pytest

import annlab
from tests.chapters.running import SOURCES

ROOT = Path(__file__).parents[1]
PAGES = {
    path.name: path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
}
EXAMPLES = {
    name: "\n".join(blocks)
    for name, text in PAGES.items()
    if (blocks := re.findall(r"```python\n(.*?)```", text, re.DOTALL))
}


@pytest.mark.parametrize("number", sorted(SOURCES))
def test_the_reference_lists_real_names_for_each_chapter(number):
    section = PAGES["reference.md"].split(f"\n## {number} ")[1].split("\n## ")[0]
    rows = [line for line in section.splitlines() if line.startswith("|")][2:]
    assert rows
    for row in rows:
        names = re.findall(r"`(annlab[\w.]+)", row)
        assert names, row
        for name in names:
            assert pkgutil.resolve_name(name) is not None


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files(page):
    folder = ROOT if page == "README.md" else ROOT / "docs"
    targets = re.findall(r"\]\(([^)#:]+)[#)]", re.sub(r"`[^`\n]*\]\([^`\n]*`", "", PAGES[page]))
    assert [target for target in targets if not (folder / target).exists()] == []


@pytest.mark.parametrize("page", EXAMPLES)
def test_the_python_examples_run(page, tmp_path):
    birds = annlab.load_dataset("penguins_raw")[::4]
    for name in ("birds.csv", "new-birds.csv", "lakes.csv"):
        birds.to_csv(tmp_path / name, index=False)
    pd.DataFrame({"depth": [1, 2]}).to_excel(
        tmp_path / "lakes.xlsx", sheet_name="Spring", index=False
    )
    (tmp_path / "example.py").write_text(EXAMPLES[page], encoding="utf-8")
    run = subprocess.run(
        [sys.executable, "example.py"], cwd=tmp_path, capture_output=True, timeout=240
    )
    assert run.returncode == 0, run.stderr.decode(errors="replace")


def test_conda_and_pip_ask_for_the_same_packages():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    conda = (ROOT / "environment.yml").read_text(encoding="utf-8").replace("-base", "")
    listed = set(re.findall(r"- ([\w-]+>=\S+)", conda))
    assert listed == {*project["dependencies"], f"python{project['requires-python']}"}


def test_the_examples_in_docstrings_hold():
    names = [found.name for found in pkgutil.walk_packages(annlab.__path__, "annlab.")]
    results = [doctest.testmod(importlib.import_module(name)) for name in names]
    assert sum(result.attempted for result in results) > 50
    assert sum(result.failed for result in results) == 0
