"""`annlab grade` on a class, against executing each notebook with nbconvert.

Usage: python benchmarks/grading.py [CHAPTER ...]. Both sides use two cores. No two submissions
are the same, so that none is marked from another's saved result.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from annlab.course.handout import solved
from annlab.grading.supervisor import megabytes
from annlab.locations import NOTEBOOKS


def timed(*commands):
    """The seconds that these Python commands take side by side, and the largest process in MB."""
    start, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    running = [subprocess.Popen([sys.executable, "-m", *map(str, c)], **quiet) for c in commands]
    while any(process.poll() is None for process in running):
        peak = max(peak, *(megabytes({p}) for p in psutil.Process().children(recursive=True)), 0)
        time.sleep(0.1)
    assert not any(process.returncode for process in running)
    return time.perf_counter() - start, peak


def write_class(folder, chapter, size):
    for number in range(size):
        notebook = json.loads(chapter)
        notebook["cells"][-1]["source"].insert(0, f"student_number = {number}\n")
        (folder / f"s{number}").mkdir(parents=True)
        (folder / f"s{number}" / "work.ipynb").write_text(json.dumps(notebook), encoding="utf-8")


print("| chapter | class | annlab, each | nbconvert, each | ratio | largest process |")
print("| --- | --- | --- | --- | --- | --- |")
for number in sys.argv[1:] or ["01"]:
    chapter = solved(next(NOTEBOOKS.glob(f"{number}_*.ipynb")))
    for size in (100, 400):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch) / "class"
            write_class(folder, chapter, size)
            ours, memory = timed(["annlab", "grade", folder, "--out", Path(scratch) / "out"])
            halves = [
                [folder / f"s{n}" / "work.ipynb" for n in pair] for pair in ((0, 1, 2), (3, 4, 5))
            ]
            theirs, _ = timed(*(["nbconvert", "--execute", "--inplace", *half] for half in halves))
        ours, theirs = ours / size, theirs / 6
        print(
            f"| {number} | {size} | {ours:.3f} s | {theirs:.2f} s "
            f"| {theirs / ours:.0f}x | {memory:.0f} MB |"
        )
