"""Cutting a notebook into statements, and leaving out the lesson's that no answer needs."""

import ast
import re
import warnings
from collections.abc import Collection
from dataclasses import dataclass

from IPython.core.inputtransformer2 import TransformerManager


@dataclass(frozen=True)
class Step:
    """One top-level statement. `cell` counts code cells from 1, and `code` has no comments."""

    cell: int
    code: str
    changes: frozenset[str]  # the names that it binds, or whose objects it may alter

    @property
    def mentions(self) -> set[str]:
        # Words in strings count too, since a magic such as %time holds its code in one.
        return set(re.findall(r"[^\W\d]\w*", self.code.replace("\\n", " ")))


def split(cells: list[str]) -> tuple[list[Step], dict[int, str]]:
    """The statements of these code cells, and the error of each cell that is not valid Python."""
    steps, errors = [], {}
    for number, source in enumerate(cells, 1):
        try:
            with warnings.catch_warnings(action="ignore"):
                statements = _parsed(source).body
            steps += [Step(number, ast.unparse(s), _changes(s)) for s in statements]
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            errors[number] = f"{type(error).__name__}: {error}"
    return steps, errors


def _parsed(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError:  # magics, perhaps; translating them is slow, so it comes second
        return ast.parse(TransformerManager().transform_cell(source))


def _changes(statement: ast.stmt) -> frozenset[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return frozenset([statement.name])
    names = set()
    for node in ast.walk(statement):
        if isinstance(node, ast.alias):
            names.add((node.asname or node.name).partition(".")[0])
        elif isinstance(node, ast.Expr) or isinstance(getattr(node, "ctx", None), ast.Store):
            # The name at the root of `a.b[c] = ...` or of `a.b(c)`.
            while inner := getattr(node, "func", None) or getattr(node, "value", None):
                if not isinstance(inner, ast.AST):
                    break
                node = inner
            if isinstance(node, ast.Name):
                names.add(node.id)
    return frozenset(names)


def needed(steps: list[Step], lesson: Collection[str], answers: Collection[str]) -> list[Step]:
    """All that the student wrote, and those statements of the `lesson` on which that depends."""
    keep = {
        step
        for step in steps
        if step.code not in lesson or ".check(" in step.code or step.changes & set(answers)
    }
    added = keep
    while added:
        wanted = set().union(*(step.mentions for step in added))
        # A bare call such as `cleaning.audit(table)` alters nothing in the module that it names.
        wanted -= {name for step in steps if _imports(step) for name in step.changes}
        added = {step for step in steps if step.changes & wanted} - keep
        keep |= added
    return [step for step in steps if step in keep or _imports(step)]


def _imports(step: Step) -> bool:
    return step.code.startswith(("import ", "from "))


def imports(steps: list[Step]) -> str:
    """The import statements among the steps."""
    return "\n".join(step.code for step in steps if _imports(step))
