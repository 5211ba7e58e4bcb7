"""Graded exercises: the three kinds, and the checker that a notebook calls."""

from annlab.exercises.checker import Exercises
from annlab.exercises.function import Function
from annlab.exercises.question import Question
from annlab.exercises.results import Exercise, Outcome, Result
from annlab.exercises.settings import Between, Misstep, Settings

__all__ = [
    "Between",
    "Exercise",
    "Exercises",
    "Function",
    "Misstep",
    "Outcome",
    "Question",
    "Result",
    "Settings",
]
