"""Reading a chapter's source: a jupytext percent script that holds the solutions."""

import ast
import hashlib
import re
from pathlib import Path

import jupytext
import nbformat
from nbformat import NotebookNode

_SOLUTION = re.compile(
    r"^(?P<indent>[ \t]*)### BEGIN SOLUTION\n(?P<code>.*?)\n[ \t]*### END SOLUTION$",
    re.MULTILINE | re.DOTALL,
)
# What these cells show depends on the answers, or on the processor's rounding.
_UNCOMPARED = re.compile(r"^@(explore|figure)\(|\.check\(|\.score\(\)|\bplayground\(", re.MULTILINE)
IGNORE_OUTPUT = "nbval-ignore-output"


def read_source(path: Path, solutions: bool = False) -> NotebookNode:
    """The chapter as a notebook without outputs, with blanks unless `solutions` is set."""
    cells = jupytext.reads(path.read_text(encoding="utf-8"), fmt="py:percent").cells
    edition = hashlib.sha256()
    for number, cell in enumerate(cells):
        tags = set(cell.metadata.get("tags", ()))
        blank = cell.source
        if cell.cell_type == "code":
            blank = _SOLUTION.sub(_blank, cell.source)
            if re.search(r"(BEGIN|END) SOLUTION", blank):
                raise ValueError(f"{path.name}: cell {number + 1} has an unpaired solution marker.")
            if _UNCOMPARED.search(blank):
                tags.add(IGNORE_OUTPUT)
        edition.update(blank.encode())
        cell.source = _SOLUTION.sub(r"\g<code>", cell.source) if solutions else blank
        cell.id = f"cell-{number}"
        cell.metadata = {"tags": sorted(tags)} if tags else {}
    metadata = {
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
        "language_info": {"name": "python"},
        "annlab": {"edition": edition.hexdigest()[:12]},
    }
    return nbformat.v4.new_notebook(cells=cells, metadata=metadata)


def _blank(solution: re.Match) -> str:
    """What stands in place of a solution: `return ...`, `name = ...` or a dict of `...`."""
    if indent := solution["indent"]:
        return f"{indent}return ...  # replace the dots with your code"
    match ast.parse(solution["code"]).body[-1]:
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Dict(keys=keys)):
            entries = "".join(f'    "{ast.literal_eval(key)}": ...,\n' for key in keys if key)
            return f"{name} = {{\n{entries}}}"
        case ast.Assign(targets=[ast.Name(id=name)]):
            return f"{name} = ...  # replace the dots with your answer"
    raise ValueError(f"A solution outside a function must end in an assignment: {solution['code']}")
