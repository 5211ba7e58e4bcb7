"""The object through which a notebook checks answers, asks for hints and adds up marks."""

import pkgutil
from collections import Counter
from importlib import import_module
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from annlab.exercises import chapters
from annlab.exercises.results import Exercise, Note, Result


def chapter_numbers() -> list[str]:
    """The chapters that have exercises: "00", "01" and so on."""
    return [module.name.removeprefix("ch") for module in pkgutil.iter_modules(chapters.__path__)]


def exercises_of(chapter: str) -> dict[str, Exercise]:
    """The exercises, by name, of a chapter's number or of an instructor's own `.py` file."""
    if isinstance(chapter, str) and chapter.endswith(".py"):
        loader = SourceFileLoader(Path(chapter).stem, chapter)
        module = ModuleType(loader.name)
        loader.exec_module(module)
    elif chapter in chapter_numbers():
        module = import_module(f"{chapters.__name__}.ch{chapter}")
    else:
        known = ", ".join(chapter_numbers())
        raise ValueError(f"There is no chapter {chapter!r}. The chapters are: {known}.")
    if not hasattr(module, "EXERCISES"):
        raise ValueError(f"{chapter} must define a list named EXERCISES.")
    return {exercise.name: exercise for exercise in module.EXERCISES}


class Exercises:
    """The exercises of one chapter, and the latest result of each.

    `chapter` is a number such as "00", or an instructor's file such as "soil.py". If the
    instructor has kept that file private, answers are marked only when they are handed in.

    >>> exercises = Exercises("00")
    >>> exercises.check("rmse", ...).outcome
    <Outcome.NOT_ATTEMPTED: 'not attempted'>
    """

    def __init__(self, chapter: str) -> None:
        self.chapter = chapter
        self._private = str(chapter).endswith(".py") and not Path(chapter).exists()
        self._exercises = {} if self._private else exercises_of(chapter)
        self.results: dict[str, Result] = {}
        self._hints_given: Counter[str] = Counter()

    def check(self, name: str, answer: Any) -> Result | Note:
        """Mark an answer, and say what is wrong with it."""
        if self._private:
            return self._marked_later()
        self.results[name] = self._exercise(name).check(answer)
        return self.results[name]

    def hint(self, name: str) -> Note:
        """The next hint. Hints cost no marks."""
        if self._private:
            return self._marked_later()
        hints = self._exercise(name).hints
        if not hints:
            return Note("No hint", "Try an answer: the feedback explains it.")
        number = self._hints_given[name] % len(hints)
        self._hints_given[name] += 1
        return Note(f"Hint {number + 1} of {len(hints)}", hints[number])

    def score(self) -> Note:
        """The marks so far, from the latest check of each exercise."""
        if self._private:
            return self._marked_later()
        lines = [
            self.results[name].heading if name in self.results else f"{name}: not checked yet"
            for name in self._exercises
        ]
        points = sum(result.points for result in self.results.values())
        possible = sum(exercise.points for exercise in self._exercises.values())
        heading = f"Chapter {Path(self.chapter).stem}: {points:g} of {possible:g} points"
        return Note(heading, detail="\n".join(lines))

    def _marked_later(self) -> Note:
        return Note("Marked when you hand it in", f"`{self.chapter}` is not in this folder.")

    def _exercise(self, name: str) -> Exercise:
        if not isinstance(name, str) or name not in self._exercises:
            raise ValueError(f"Name the exercise first, in quotes: one of {list(self._exercises)}.")
        return self._exercises[name]
