"""A real kernel's memory over 500 slider moves and 30 reruns of a cell, in JupyterLab."""

import tempfile

from tests.browser.lab import open_lab

MEASURE = """import gc, psutil
gc.collect()
figures = sum(type(each).__name__ == "Figure" for each in gc.get_objects())
print(f"{psutil.Process().memory_info().rss / 2**20:.0f} MB, {figures} figures")"""

with tempfile.TemporaryDirectory() as folder, open_lab(folder) as lab:
    tab = lab.open("00_start_here.ipynb")
    tab.run_all()
    tab.run("exercises.score()", MEASURE)

    def report(when):
        output = tab.run("psutil").locator(".jp-OutputArea-output", has_text="MB")
        print(f"| {when} | {output.inner_text().strip()} |", flush=True)

    def move(times):
        explorer = tab.cell("def first_network")
        for step in range(times):
            before = explorer.locator("img").get_attribute("src")
            explorer.locator(".noUi-handle").first.press(("ArrowRight", "ArrowLeft")[step % 2])
            explorer.locator(f'img:not([src="{before}"])').wait_for()

    print("| after | kernel |\n| --- | --- |")
    move(20)
    report("Run all and 20 moves")
    move(500)
    report("500 more moves")
    for rounds in (30, 60):
        for _ in range(30):
            tab.run("def first_network")
        report(f"{rounds} reruns")
