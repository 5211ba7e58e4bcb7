import numpy as np
import pytest

from annlab.exercises import Between, Exercises, Outcome, Settings

BOX = Settings(
    name="box",
    allowed={"side": Between(1, 9), "shape": ("cube", "flat")},
    measure=lambda side, shape: {"volume": side**3 if shape == "cube" else side**2},
    goals={"volume": lambda facts: facts["volume"] > 20, "small": lambda facts: facts["side"] < 4},
)


@pytest.mark.parametrize(
    ("answer", "outcome", "feedback"),
    [
        ({"side": np.int64(3), "shape": "cube"}, Outcome.RIGHT, "volume: 27"),
        ({"side": 5, "shape": "flat"}, Outcome.PARTLY_RIGHT, "Not reached yet: small"),
        ({"side": 1, "shape": "flat"}, Outcome.WRONG, "Not reached yet: volume"),
        ({"side": 2.5, "shape": "cube"}, Outcome.WRONG, "a whole number from 1 to 9"),
        ({"side": 3, "shape": ...}, Outcome.WRONG, "one of ['cube', 'flat']"),
        ({"side": 3, "shape": "cube", "volume": 99}, Outcome.WRONG, "exactly these keys"),
        ("3", Outcome.WRONG, "exactly these keys"),
        ({"side": ..., "shape": ...}, Outcome.NOT_ATTEMPTED, "Replace each"),
    ],
)
def test_settings_are_run_by_the_checker(answer, outcome, feedback):
    result = BOX.check(answer)
    assert result.outcome is outcome
    assert feedback in repr(result)


@pytest.mark.parametrize(
    ("answer", "points"), [("c", 1), (" C) ", 1), ("a", 0), ("abc", 0), (3, 0)]
)
def test_a_question_takes_one_letter_however_it_is_typed(answer, points):
    assert Exercises("00").check("honest_score", answer).points == points


def test_hints_come_one_at_a_time():
    exercises = Exercises("00")
    headings = [exercises.hint("rmse").heading for _ in range(4)]
    assert headings == ["Hint 1 of 3", "Hint 2 of 3", "Hint 3 of 3", "Hint 1 of 3"]


def test_the_score_counts_the_latest_check_of_each_exercise():
    exercises = Exercises("00")
    exercises.check("rmse", lambda y, p: np.sqrt(np.mean((y - p) ** 2)))
    exercises.check("honest_score", "c")
    exercises.check("honest_score", "a")
    assert exercises.score().heading == "Chapter 00: 2 of 5 points"


def test_unknown_names_list_the_known_ones():
    with pytest.raises(ValueError, match="00, 01"):
        Exercises("99")
    with pytest.raises(ValueError, match="best_pair"):
        Exercises("00").hint("rsme")
