from annlab.grading.steps import needed, split

LESSON = """
import numpy as np
table = load()
table["extra"] = 1
model = Model()
model.fit(table)
slow = search(table)
np.seterr()
"""


def kept(*cells):
    lesson = {step.code for step in split([LESSON])[0]}
    return [step.code for step in needed(split([LESSON, *cells])[0], lesson, ["answer"])]


def test_the_lesson_runs_only_as_far_as_the_students_code_needs_it():
    assert kept("answer = np.pi") == ["import numpy as np", "answer = np.pi"]


def test_statements_that_alter_what_is_needed_run_too():
    run = kept("%time answer = model.best")
    assert {"model.fit(table)", "table['extra'] = 1", "table = load()"} <= set(run)
    assert "slow = search(table)" not in run
