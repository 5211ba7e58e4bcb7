"""The object through which a notebook checks answers, asks for hints and adds up marks."""

import pkgutil
from collections import Counter
from importlib import import_module
from typing import Any

from annlab.exercises import chapters
from annlab.exercises.results import Exercise, Note, Result


def chapter_numbers() -> list[str]:
    """The chapters that have exercises: "00", "01" and so on."""
    return [module.name.removeprefix("ch") for module in pkgutil.iter_modules(chapters.__path__)]


def exercises_of(chapter: str) -> dict[str, Exercise]:
    """A chapter's exercises by name."""
    if chapter not in chapter_numbers():
        known = ", ".join(chapter_numbers())
        raise ValueError(f"There is no chapter {chapter!r}. The chapters are: {known}.")
    declared = import_module(f"{chapters.__name__}.ch{chapter}").EXERCISES
    return {exercise.name: exercise for exercise in declared}


class Exercises:
    """The exercises of one chapter, and the latest result of each.

    >>> exercises = Exercises("00")
    >>> exercises.check("rmse", ...).outcome
    <Outcome.NOT_ATTEMPTED: 'not attempted'>
    """

    def __init__(self, chapter: str) -> None:
        self.chapter = chapter
        self._exercises = exercises_of(chapter)
        self.results: dict[str, Result] = {}
        self._hints_given: Counter[str] = Counter()

    def check(self, name: str, answer: Any) -> Result:
        """Mark an answer, and say what is wrong with it."""
        self.results[name] = self._exercise(name).check(answer)
        return self.results[name]

    def hint(self, name: str) -> Note:
        """The next hint. Hints cost no marks."""
        hints = self._exercise(name).hints
        if not hints:
            return Note("No hint", "Try an answer: the feedback explains it.")
        number = self._hints_given[name] % len(hints)
        self._hints_given[name] += 1
        return Note(f"Hint {number + 1} of {len(hints)}", hints[number])

    def score(self) -> Note:
        """The marks so far, from the latest check of each exercise."""
        lines = [
            self.results[name].heading if name in self.results else f"{name}: not checked yet"
            for name in self._exercises
        ]
        points = sum(result.points for result in self.results.values())
        possible = sum(exercise.points for exercise in self._exercises.values())
        heading = f"Chapter {self.chapter}: {points:g} of {possible:g} points"
        return Note(heading, detail="\n".join(lines))

    def _exercise(self, name: str) -> Exercise:
        if not isinstance(name, str) or name not in self._exercises:
            raise ValueError(f"Name the exercise first, in quotes: one of {list(self._exercises)}.")
        return self._exercises[name]
