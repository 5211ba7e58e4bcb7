"""Copying the chapters to a student's folder, without ever overwriting one."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from annlab.locations import NOTEBOOKS


@dataclass
class Handout:
    """The chapters that were copied, that were there already, and that have a newer edition."""

    copied: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)


def hand_out(folder: Path, solutions: bool = False) -> Handout:
    """Copy to `folder` each chapter that is not there yet."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder for the chapters.")
    folder.mkdir(parents=True, exist_ok=True)
    handout = Handout()
    for chapter in sorted(NOTEBOOKS.glob("*.ipynb")):
        target = folder / chapter.name
        if target.exists() or target.is_symlink():
            handout.kept.append(chapter.name)
            if _edition(target) not in (None, _edition(chapter)):
                handout.outdated.append(chapter.name)
            continue
        content = solved(chapter) if solutions else chapter.read_bytes()
        with target.open("xb") as file:
            file.write(content)
        handout.copied.append(chapter.name)
    return handout


def solved(chapter: Path) -> bytes:
    """The chapter with its solutions, and with every output that does not depend on them."""
    import nbformat

    from annlab.course.source import read_source

    notebook = read_source(chapter.parent / "src" / f"{chapter.stem}.py", solutions=True)
    for cell, blank in zip(notebook.cells, nbformat.read(chapter, 4).cells, strict=True):
        if cell.cell_type == "code" and "annlab-feedback" not in str(blank.outputs):
            cell.outputs, cell.execution_count = blank.outputs, blank.execution_count
    return nbformat.writes(notebook).encode()


def _edition(notebook: Path) -> str | None:
    try:
        return json.loads(notebook.read_bytes())["metadata"]["annlab"]["edition"]
    except (OSError, ValueError, LookupError, TypeError):
        return None  # whatever this file is, it is the student's
