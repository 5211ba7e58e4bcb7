"""What grading is asked to do, and what comes of it for one file."""

import json
import sys
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self

from annlab.exercises import Outcome, Result


@dataclass(frozen=True)
class Options:
    """The instructor's own exercise files, the data files to lend, and the limits."""

    exercises: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    seconds: float = 30  # for one statement
    megabytes: float = 2048
    fork: bool = sys.platform == "linux"  # macOS can fork, but its system libraries then crash


class Status(StrEnum):
    GRADED = "graded"
    SUPERSEDED = "superseded"  # the student has a better notebook of the same chapter
    UNFINISHED = "unfinished"
    UNREADABLE = "unreadable"
    UNKNOWN_CHAPTER = "unknown chapter"
    NO_NOTEBOOK = "no notebook"
    GRADER_ERROR = "grader error"
    PENDING = "not graded yet"


@dataclass(frozen=True)
class Marks:
    """One notebook's results. `notes` tell of statements that failed, or why there are no marks."""

    status: Status
    notes: list[str] = field(default_factory=list)
    chapter: str = ""
    results: list[Result] = field(default_factory=list)

    @property
    def points(self) -> float | None:
        """None, and never 0, if the notebook could not be marked."""
        marked = self.status in (Status.GRADED, Status.SUPERSEDED)
        return sum(result.points for result in self.results) if marked else None

    @property
    def possible(self) -> float | None:
        return sum(result.possible for result in self.results) if self.results else None

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        # A student's text may hold half of a surrogate pair, which no file or terminal accepts.
        data = json.loads(json.dumps(data, ensure_ascii=False).encode("utf-8", "replace"))
        results = [Result(**r | {"outcome": Outcome(r["outcome"])}) for r in data["results"]]
        return cls(Status(data["status"]), data["notes"], data["chapter"], results)
