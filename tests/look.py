"""Pictures of a chapter, for its author to look at: python -m tests.look NN FOLDER [--browser].

By default, one sheet for each explorer, showing it at every stop of every control. With
--browser, the whole notebook after "Run all" in JupyterLab, a screenful at a time.
"""

import argparse
import html
import io
import re
import tempfile
import time
from pathlib import Path

from PIL import Image, ImageDraw

from tests.browser.lab import open_lab
from tests.chapters.running import SOURCES, explorers_in, run_chapter, sweep


def sheets(number, folder):
    for name, explorer in explorers_in(run_chapter(number)).items():
        frames = [] if explorer.controls else [("", explorer.canvas.png())]
        start = time.process_time()
        for move in sweep(explorer) if explorer.controls else ():
            readouts = html.unescape(re.sub("<.*?>", "", explorer.status.value))
            frames.append(
                (f"{move or 'start'}\n{' '.join(readouts.split())}", explorer.picture.value)
            )
        each = (time.process_time() - start) / len(frames)
        frames = frames[:-1] or frames
        width, height = (round(90 * inches) for inches in explorer.canvas.size)
        sheet = Image.new("RGB", (2 * width, (height + 40) * ((len(frames) + 1) // 2)), "white")
        for place, (label, picture) in enumerate(frames):
            x, y = place % 2 * width, place // 2 * (height + 40)
            sheet.paste(Image.open(io.BytesIO(picture)).resize((width, height)), (x, y + 40))
            ImageDraw.Draw(sheet).text((x + 8, y + 6), label, "purple", font_size=13)
        sheet.save(path := folder / f"{number}_{name}.png")
        print(path, f"{1000 * each:.0f} ms a frame" if explorer.controls else "")


def screens(number, folder, dark):
    with tempfile.TemporaryDirectory() as course, open_lab(course) as lab:
        tab = lab.open(f"{SOURCES[number].stem}.ipynb", height=2000)
        if dark:
            tab.command("apputils:change-theme", theme="JupyterLab Dark")
        tab.run_all()
        tab.page.wait_for_timeout(1500)
        tab.page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        scroller = tab.page.locator(".jp-WindowedPanel-outer")
        for place, top in enumerate(range(0, scroller.evaluate("e => e.scrollHeight"), 1800)):
            scroller.evaluate("(e, top) => e.scrollTop = top", top)
            tab.page.wait_for_timeout(300)
            tab.page.screenshot(path=(path := folder / f"{number}_screen_{place}.png"))
            print(path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("number", choices=SOURCES)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--browser", action="store_true")
    parser.add_argument("--dark", action="store_true")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    if options.browser:
        screens(options.number, options.folder, options.dark)
    else:
        sheets(options.number, options.folder)
