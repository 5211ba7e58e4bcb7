"""The playground's frames a second in JupyterLab and Chromium: python benchmarks/playground.py.

A frame counts when the browser has loaded its picture. The wait is that of another cell, run while
the playground plays.
"""

import statistics
import tempfile
import time
from itertools import pairwise

from tests.browser.lab import open_lab

SECONDS = 5
CASES = {
    "default, (4, 2)": "",
    "five classes, (8, 8, 8)": "dataset='spiral', classes=5, hidden=(8, 8, 8)",
    "largest, six layers of 8": "dataset='spiral', hidden=(8,) * 6, inputs=list(TERMS)",
    "own table, 26,000 rows": "load_dataset('nyc_weather_hourly'), 'humid', x1='temp', x2='dewp'",
}
IMPORTS = """from annlab import load_dataset
from annlab.prepare.terms import TERMS
from annlab.widgets.playground import Playground
"""
COUNT_FRAMES = """seconds => new Promise(done => {
    const times = [];
    document.querySelector('img.widget-image').onload = () => times.push(performance.now());
    setTimeout(() => done(times), 1000 * seconds);
})"""


def measure(tab, arguments):
    """Frames a second, the longest pause between frames, and another cell's wait, in ms."""
    cell = tab.run("Playground", f"{IMPORTS}Playground({arguments})")
    cell.get_by_role("button", name="Play", exact=True).click()
    tab.page.wait_for_timeout(500)
    times = tab.page.evaluate(COUNT_FRAMES, SECONDS)
    waits = []
    for _ in range(5):
        start = time.perf_counter()
        tab.run("6 * 7")
        waits.append(1000 * (time.perf_counter() - start))
    pause = max(later - earlier for earlier, later in pairwise(times))
    return len(times) / SECONDS, pause, statistics.median(waits)


if __name__ == "__main__":
    print("| network | frames a second | longest pause (ms) | another cell's wait (ms) |")
    print("| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder, open_lab(folder) as lab:
        tab = lab.open(lab.write("playground.ipynb", IMPORTS, "6 * 7"), height=1100)
        for name, arguments in CASES.items():
            rate, pause, wait = measure(tab, arguments)
            print(f"| {name} | {rate:.1f} | {pause:.0f} | {wait:.0f} |")
