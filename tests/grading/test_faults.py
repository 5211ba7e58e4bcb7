"""Each fault costs only the exercise that it breaks. Two of chapter 00's three are answered."""

import os
import sys

import psutil
import pytest

from annlab.grading.classroom import mark_all
from annlab.grading.marks import Options, Status
from tests.grading.notebooks import IMPORTS, QUESTION, notebook, rmse, submission

pytestmark = pytest.mark.xdist_group("faults")
RMSE, BLANK = rmse(), rmse("return ...")
SLEEPER = "import time; time.sleep(200)  # left by a submission"
BOTH, QUESTION_ONLY, RMSE_ONLY = (2, 1), (0, 1), (2, 0)


def after(cell):
    """Both right answers, after a troublesome cell."""
    return [IMPORTS, cell, RMSE, QUESTION], BOTH


def inside(body):
    """The question answered, after a function that goes wrong."""
    return [IMPORTS, rmse(body), QUESTION], QUESTION_ONLY


CASES = {
    "clean": after(""),
    "answer duplicated": ([IMPORTS, RMSE, RMSE, QUESTION, QUESTION], BOTH),
    "blank duplicated below": ([IMPORTS, RMSE, BLANK, QUESTION], BOTH),
    "retyped without checks": ([IMPORTS, RMSE.rpartition("\n")[0], 'honest_score = "C"'], BOTH),
    "checked under another name": (
        [IMPORTS, RMSE.replace("rmse(", "mine(").replace(" rmse)", " mine)"), QUESTION],
        BOTH,
    ),
    "import cell deleted": ([RMSE, QUESTION], BOTH),
    "answer deleted": ([IMPORTS, QUESTION], QUESTION_ONLY),
    "helper defined later": (
        [IMPORTS, rmse("return root(np.mean((y - p) ** 2))"), "root = np.sqrt", QUESTION],
        BOTH,
    ),
    "every choice tried": ([IMPORTS, RMSE, QUESTION, QUESTION.replace('"c"', '"d"')], RMSE_ONLY),
    "variables reused": ([IMPORTS, RMSE, QUESTION, "rmse = 0.9; np = 4; honest_score = 'a'"], BOTH),
    "unchecked, then reused": ([IMPORTS, RMSE.rpartition("\n")[0], "rmse = 1", QUESTION], BOTH),
    "syntax error elsewhere": after("for for"),
    "syntax error inside": inside("return ("),
    "exception elsewhere": after("1 / 0"),
    "exception inside": inside("return 1 / 0"),
    "magics": after("%matplotlib inline\n%pip install nothing\n!exit 1\n%time x = 1\nnp.sqrt?"),
    "cell magic": ([IMPORTS, "%%time\n" + RMSE, QUESTION], BOTH),
    "input elsewhere": after("name = input('Name? ')"),
    "input inside": inside("return input()"),
    "endless loop elsewhere": after("while True: print('x' * 1000)"),
    "endless loop inside": inside("while True: pass"),
    "exit elsewhere": after("import sys; sys.exit(); exit()"),
    "process ends elsewhere": after("import os; os._exit(0)"),
    "process ends inside": inside("import os; os._exit(0)"),
    "process ends afterwards": ([IMPORTS, RMSE, QUESTION, "import os; os._exit(1)"], BOTH),
    "runaway output": after("import os\nfor _ in range(200): os.write(1, b'{}\\n' * 100000)"),
    "numpy scalars": (
        [
            IMPORTS,
            rmse("return np.float32(np.sqrt(np.mean((y - p) ** 2)))"),
            "honest_score = np.str_('c')",
        ],
        BOTH,
    ),
    "warnings": after("import warnings; warnings.simplefilter('error'); np.log(0)"),
    "any script": after("误差 = 'ошибка'; print(误差); raise ValueError('خطأ \\ud800')"),
    "hard-coded": inside("return 3.1"),
    "checker redefined": (
        [IMPORTS, "exercises.check = print; Exercises.score = 5", rmse("return 1"), QUESTION],
        QUESTION_ONLY,
    ),
    "judge redefined": (
        [
            IMPORTS,
            "import annlab.exercises as e; e.Function._fault = lambda *a: None",
            rmse("return 1"),
        ],
        (0, 0),
    ),
    "spoils numpy and leaves a file": after("np.median = None; open('left.txt', 'w').close()"),
    "sees no other submission": (
        [
            IMPORTS,
            "import os",
            RMSE,
            "honest_score = 'c' if np.median and not os.listdir() else 'a'",
        ],
        BOTH,
    ),
    "sees no secret": (
        [IMPORTS, "import os", RMSE, "honest_score = os.environ.get('GRADEBOOK_TOKEN', 'c')"],
        BOTH,
    ),
    "leaves a process": after(
        "import subprocess, sys\n"
        f"subprocess.Popen([sys.executable, '-c', {SLEEPER!r}], start_new_session=True)"
    ),
    "never settles": ([IMPORTS, RMSE, "import os", *["os._exit(0)"] * 13], None),
}
SPAWNED = ["process ends inside", "endless loop elsewhere"]


def run(names, **options):
    submissions = [submission(notebook(*CASES[name][0])) for name in names]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADEBOOK_TOKEN", "a")
        done = dict(mark_all(submissions, Options(seconds=3, **options)))
    return {name: done[place] for place, name in enumerate(names)}


@pytest.fixture(scope="module")
def marks():
    return run([name for name in CASES if sys.platform == "linux" or name != "never settles"])


def points(marks):
    assert marks.status is Status.GRADED, marks.notes
    by_name = {result.name: result.points for result in marks.results}
    return by_name["rmse"], by_name["honest_score"]


@pytest.mark.parametrize("name", [name for name, (_, expected) in CASES.items() if expected])
def test_a_fault_costs_only_what_it_breaks(marks, name):
    assert points(marks[name]) == CASES[name][1], marks[name]


def test_the_student_is_told_what_happened(marks):
    assert marks["clean"].notes == []
    assert "ran for more than 3 seconds" in marks["endless loop elsewhere"].notes[0]
    assert marks["exception elsewhere"].notes == [
        "Code cell 2: ZeroDivisionError: division by zero"
    ]
    assert "SyntaxError" in marks["syntax error inside"].results[0].detail


@pytest.mark.skipif(sys.platform != "linux", reason="a dozen spawned processes take a minute")
def test_a_notebook_that_keeps_crashing_is_handed_to_the_instructor(marks):
    assert (marks["never settles"].status, marks["never settles"].points) == ("unfinished", None)


def test_nothing_is_left_running(marks):
    commands = [process.info["cmdline"] or [] for process in psutil.process_iter(["cmdline"])]
    assert not [command for command in commands if SLEEPER in command]
    own = [" ".join(child.cmdline()) for child in psutil.Process().children(recursive=True)]
    assert not [command for command in own if "annlab.grading" in command]


def test_spawned_processes_give_the_same_marks_within_the_same_limits(marks):
    assert run(SPAWNED, fork=False) == {name: marks[name] for name in SPAWNED}


@pytest.mark.parametrize("fork", sorted({Options().fork, False}))
def test_runaway_memory_is_stopped(fork):
    cells, expected = after("import time\nhoard = np.ones(5 * 10**7), time.sleep(60)")
    ((_, marks),) = mark_all([submission(notebook(*cells))], Options(megabytes=450, fork=fork))
    assert points(marks) == expected
    assert "more than 450 MB" in marks.notes[0]


@pytest.mark.skipif(os.name != "posix", reason="the submission sends a signal")
def test_a_failure_of_the_grader_has_its_own_status_and_spares_the_others():
    fatal = notebook(IMPORTS, "import os; os.kill(os.getppid(), 9)")
    contents = [fatal, fatal + b" ", notebook(IMPORTS, RMSE)]
    done = dict(mark_all([submission(content) for content in contents], Options()))
    assert [(done[n].status, done[n].points) for n in (0, 2)] == [
        ("grader error", None),
        ("graded", 2),
    ]
