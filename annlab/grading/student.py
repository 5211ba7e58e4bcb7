"""The process in which a student's code runs. It reports what the answers do, and gives no marks.

Each message to the supervisor is a JSON list: ["begin", task], ["error", cell, text],
["answer", name, observed] or ["end"]. A task is "N" for step N, or "N name" for trying
an answer after it.
"""

import contextlib
import json
import linecache
import os
import random
import sys
import tempfile
import time
import warnings
from dataclasses import dataclass
from functools import cache
from multiprocessing.connection import Connection
from typing import Any

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import annlab.exercises
from annlab.exercises.checker import exercises_of
from annlab.grading.steps import Step

LARGEST_FILE = 2**28  # bytes that a submission may write to one file


@dataclass(frozen=True)
class Job:
    """What to run. `skip` holds the tasks that have already hung or ended the process."""

    chapter: str
    imports: str
    steps: list[Step]
    seed: int
    skip: frozenset[str] = frozenset()


@cache
def shell() -> Any:
    """IPython, for magics. It runs no shell commands: `!pip install` would reach other students."""
    made: Any = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    made.system = made.getoutput = lambda *_, **__: []
    for installer in ("pip", "conda", "mamba", "micromamba", "uv"):
        made.register_magic_function(lambda line: None, magic_name=installer)
    for script in ("bash", "sh", "script", "cmd"):
        made.register_magic_function(lambda line, cell: None, "cell", script)
    return made


def run(job: Job, scratch: str, supervisor: Connection, inherited: tuple[int, ...]) -> None:
    """The process's whole life. It waits to be ended, so that its children can still be found."""
    _isolate(scratch, inherited)
    _Run(job, supervisor).all_steps()
    time.sleep(60)


def _isolate(scratch: str, inherited: tuple[int, ...]) -> None:
    for descriptor in inherited:  # the worker's line to the grader
        os.close(descriptor)
    os.chdir(scratch)
    sys.path.insert(0, scratch)
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), scratch))
    tempfile.tempdir = scratch
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (LARGEST_FILE, LARGEST_FILE))
    warnings.simplefilter("ignore")
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002 (for students who use the global generator)


class _Run:
    """Runs the steps. It also stands in for the notebook's `Exercises` object."""

    def __init__(self, job: Job, supervisor: Connection) -> None:
        self.job, self.supervisor = job, supervisor
        self.exercises = exercises_of(job.chapter)
        self.place = 0
        self.checked: set[str] = set()
        self.tried: dict[str, Any] = {}
        self.retry: dict[str, tuple[Any, bool]] = {}
        self.names = shell().user_ns
        stand_in: Any = annlab.exercises
        stand_in.Exercises = lambda *_, **__: self
        exec(job.imports, self.names)  # so that deleting the import cell costs nothing
        self.names["exercises"] = self

    def check(self, name: str, answer: Any) -> None:
        self._try(name, answer, checked=True)

    def hint(self, *_: object) -> None:
        pass

    score = hint

    def all_steps(self) -> None:
        steps = self.job.steps
        for self.place, step in enumerate(steps):
            if self._begin(str(self.place)):
                self._execute(step)
            if self.place + 1 == len(steps) or steps[self.place + 1].cell != step.cell:
                self._try_unchecked()
        self.place = len(steps)
        for name, (answer, checked) in list(self.retry.items()):
            self._try(name, answer, checked)
        self._send("end")

    def _execute(self, step: Step) -> None:
        file = f"step {self.place}"
        linecache.cache[file] = (0, None, step.code.splitlines(keepends=True), file)
        try:
            exec(compile(step.code, file, "exec"), self.names)
        except BaseException as error:
            with contextlib.suppress(Exception):
                self._send("error", step.cell, f"{type(error).__name__}: {error}"[:300])

    def _try_unchecked(self) -> None:
        """Find by name the answers whose check was deleted."""
        for name, exercise in self.exercises.items():
            answer = self.names.get(name)
            is_new = not callable(answer) or answer is not self.tried.get(name)
            if name not in self.checked and is_new and isinstance(answer, exercise.answer_type):
                self._try(name, answer, checked=False)

    def _try(self, name: str, answer: Any, checked: bool) -> None:
        exercise = self.exercises[name]
        self.tried[name] = answer
        if not self._begin(f"{self.place} {name}"):
            self._send("answer", name, {"crashed": True})
        else:
            observed = exercise.observe(answer, self.job.seed)
            if exercise.is_blank(observed):
                return
            self._send("answer", name, observed)
            self.retry.pop(name, None)
            if "NameError" in json.dumps(observed):  # it may use something from a later cell
                self.retry[name] = (answer, checked)
        if checked:
            self.checked.add(name)
        self._begin(str(self.place))

    def _begin(self, task: str) -> bool:
        self._send("begin", task)
        return task not in self.job.skip

    def _send(self, *message: Any) -> None:
        self.supervisor.send_bytes(json.dumps(message).encode())
