import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

expect.set_options(timeout=60_000)

EXPLORER = """
from annlab.widgets import explore, slider
@explore(k=slider(0, 10, start=5, label="Divisor"))
def ratio(ax, k):
    ax.plot([0, 1 / k])
    return {"Divisor squared": k * k}
"""
COUNT = """
from ipywidgets.widgets.widget import _instances
print(len(_instances), "widgets")
"""


def test_the_server_listens_on_loopback_and_wants_its_token(lab):
    assert lab.server["hostname"] == "127.0.0.1"
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with pytest.raises(urllib.error.HTTPError, match="403"):
        direct.open(lab.server["url"] + "api/contents", timeout=60)


def test_a_student_retrains_a_network_solves_an_exercise_and_saves(lab):
    tab = lab.open("00_start_here.ipynb")
    tab.run_all()

    explorer = tab.cell("def learning")
    picture, readouts = explorer.locator("img.widget-image"), explorer.locator(".widget-html")
    expect(readouts).to_contain_text("Validation RMSE")
    pixels, text = picture.screenshot(), readouts.inner_text()
    tab.drag(explorer.locator(".widget-slider"), 1)
    expect(explorer.locator(".widget-readout")).to_have_text("300")
    expect(readouts).not_to_have_text(text, use_inner_text=True)
    assert picture.screenshot() != pixels
    expect(explorer.locator("img")).to_have_count(1)

    answer = 'def rmse(y, p):\n    return {}\nexercises.check("rmse", rmse)'
    feedback = tab.run("def rmse", answer.format("np.mean((y - p) ** 2)"))
    expect(feedback).to_contain_text("That is the mean squared error")
    feedback = tab.run("def rmse", answer.format("np.sqrt(np.mean((y - p) ** 2))"))
    expect(feedback).to_contain_text("rmse: right (2 of 2)")
    expect(tab.run("exercises.score()")).to_contain_text("Chapter 00: 2 of 5 points")

    tab.command("docmanager:save")
    saved = (lab.folder / "00_start_here.ipynb").read_text(encoding="utf-8")
    assert "rmse: right" in saved
    assert "jupyter.widget" not in saved
    assert saved.count("Still picture") == 3
    tab.close()


def test_an_explorer_shows_its_error_works_by_keyboard_and_does_not_leak(lab):
    tab = lab.open(lab.write("frame.ipynb", EXPLORER, COUNT))
    tab.run_all()
    expect(tab.cell("_instances").locator(".jp-OutputArea")).to_contain_text("widgets")
    count = tab.cell("_instances").locator(".jp-OutputArea").inner_text()

    explorer = tab.cell("def ratio")
    tab.drag(explorer.locator(".widget-slider"), 0)
    expect(explorer.get_by_role("alert")).to_contain_text("ZeroDivisionError")
    explorer.get_by_role("button", name="Reset").click()
    expect(explorer).to_contain_text("Divisor squared: 25")
    explorer.locator(".noUi-handle").press("ArrowRight")
    expect(explorer).to_contain_text("Divisor squared: 36")

    for _ in range(3):
        tab.run("def ratio")
    expect(tab.run("_instances").locator(".jp-OutputArea")).to_have_text(count, use_inner_text=True)
    tab.close()
