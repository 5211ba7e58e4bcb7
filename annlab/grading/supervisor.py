"""Running a job in a process and a folder of its own, within limits of time and memory."""

import contextlib
import ctypes
import json
import multiprocessing
import shutil
import sys
import tempfile
import time
from dataclasses import dataclass, field, replace
from multiprocessing import resource_tracker
from typing import Any

import psutil

from annlab.grading import student
from annlab.grading.marks import Options

MOST_RUNS = 12
_START_UP_SECONDS = 300  # the grader's own imports, which are not the student's time
_LONGEST_MESSAGE = 2**26
_PR_SET_CHILD_SUBREAPER = 36


@dataclass
class Observations:
    """What the answers did, and the errors by cell. `finished` is False if the runs ran out."""

    answers: dict[str, Any] = field(default_factory=dict)
    errors: dict[int, str] = field(default_factory=dict)
    finished: bool = False


def observe(job: student.Job, options: Options, private: tuple[int, ...] = ()) -> Observations:
    """Run the job. When a task hangs or ends the process, start afresh and leave that task out.

    `private` are file descriptors that a forked process must not keep.
    """
    stopped: dict[int, str] = {}
    for _ in range(MOST_RUNS):
        seen = Observations()
        with tempfile.TemporaryDirectory(prefix="annlab-", ignore_cleanup_errors=True) as scratch:
            for file in options.files:
                shutil.copy(file, scratch)
            task, why = _run_once(job, options, scratch, private, seen)
        if seen.finished:
            break
        if task is None:
            raise RuntimeError(f"before any of the student's code ran, the process {why}")
        place = min(int(task.split()[0]), len(job.steps) - 1)
        stopped[job.steps[place].cell] = f"A statement {why}, and was left out."
        job = replace(job, skip=job.skip | {task})
    seen.errors |= stopped
    return seen


def _run_once(
    job: student.Job, options: Options, scratch: str, private: tuple[int, ...], seen: Observations
) -> tuple[str | None, str]:
    """Fill in `seen`. Return the last task that was begun, and why it did not end."""
    if sys.platform == "linux":  # adopt orphans, so that a detached process is found too
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    context: Any = multiprocessing.get_context("fork" if options.fork else "spawn")
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(
        target=student.run, args=(job, scratch, theirs, private if options.fork else ())
    )
    if not options.fork and sys.platform != "win32":
        resource_tracker.ensure_running()  # now, or it would be taken for the student's
    bystanders = set(psutil.Process().children())
    process.start()
    theirs.close()
    task, deadline, next_look = None, time.monotonic() + _START_UP_SECONDS, time.monotonic() + 0.1
    begun: set[str] = set()
    try:
        while not seen.finished:
            if (now := time.monotonic()) > deadline:
                return task, f"ran for more than {options.seconds:g} seconds"
            if now > next_look:
                next_look = now + 0.1
                if megabytes(_descendants() - bystanders) > options.megabytes:
                    return task, f"used more than {options.megabytes:g} MB of memory"
            if not ours.poll(0.1):
                continue
            match json.loads(ours.recv_bytes(_LONGEST_MESSAGE)):
                case ["begin", str(named)]:
                    task = named
                    if task not in begun:  # a loop that keeps checking gains no time by it
                        begun.add(task)
                        deadline = time.monotonic() + options.seconds
                case ["error", int(cell), str(text)]:
                    seen.errors.setdefault(cell, text)
                case ["answer", str(name), observed]:
                    seen.answers[name] = observed
                case ["end"]:
                    seen.finished = True
    except (EOFError, OSError, ValueError):
        pass
    finally:
        running = _descendants() - bystanders
        process.kill()
        process.join()
        end_all(running | _descendants() - bystanders)
        process.close()
        ours.close()
    return task, "ended Python"


def _descendants() -> set[psutil.Process]:
    return set(psutil.Process().children(recursive=True))


def megabytes(processes: set[psutil.Process]) -> float:
    total = 0
    for process in processes:
        with contextlib.suppress(psutil.Error):
            total += process.memory_info().rss
    return total / 2**20


def end_all(processes: set[psutil.Process]) -> None:
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill()
    psutil.wait_procs(list(processes), timeout=5)
