"""Concept questions with lettered choices."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from annlab.exercises.results import Exercise, Outcome, Result


@dataclass(frozen=True, kw_only=True)
class Question(Exercise):
    """Choose a letter. `explanations` says of every choice why it is right or wrong."""

    points: float = 1
    correct: str
    explanations: Mapping[str, str]
    answer_type = str

    def observe(self, answer: Any, seed: int) -> Any:
        if answer is ... or answer is None:
            return None
        return answer.strip(" ().").lower()[:20] if isinstance(answer, str) else "?"

    def is_blank(self, observed: Any) -> bool:
        return not observed

    def judge(self, observed: Any, seed: int) -> Result:
        letters = ", ".join(f'"{letter}"' for letter in self.explanations)
        if self.is_blank(observed):
            return self.result(Outcome.NOT_ATTEMPTED, f"Replace the `...` with one of {letters}.")
        if observed not in self.explanations:
            return self.result(Outcome.WRONG, f"Answer with one letter, in quotes: {letters}.")
        explanation = self.explanations[observed]
        if observed == self.correct:
            return self.result(Outcome.RIGHT, explanation)
        return self.result(Outcome.WRONG, explanation, mistake=explanation)
