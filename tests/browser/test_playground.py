"""The playground in JupyterLab. These tests wait for events; benchmarks/playground.py times it."""

import pytest
from playwright.sync_api import expect

OPEN = """from annlab.widgets.playground import Playground
lab = Playground()
labs = [*globals().get("labs", []), lab]"""
ASK = "print('epoch', labs[0].training.epoch)"


@pytest.fixture
def tab(lab, request):
    """A notebook in which the playground is playing."""
    tab = lab.open(lab.write(f"{request.node.originalname}.ipynb", OPEN, ASK))
    tab.run("Playground()")
    press(tab, "Play")
    wait_for_epoch(tab, 10)
    yield tab
    if not tab.page.is_closed():
        tab.close()


def press(tab, name):
    tab.page.locator(".jp-OutputArea").get_by_role("button", name=name, exact=True).click()


def wait_for_text(tab, text):
    expect(tab.cell("Playground()").locator(".jp-OutputArea")).to_contain_text(text, timeout=60_000)


def wait_for_epoch(tab, epoch):
    shown = r"document.querySelector('.jp-OutputArea').innerText.match(/Epoch: (\d+)/)?.[1]"
    tab.page.wait_for_function(f"{shown} >= {epoch}")


def answer(tab, code=ASK):
    """What the second cell prints when it holds `code`."""
    output = tab.run("print(", code).locator(".jp-OutputArea-output")
    expect(output).not_to_be_empty(timeout=60_000)
    return output.inner_text().strip()


def epoch(tab):
    return int(answer(tab).split()[1])


def assert_stopped(tab):
    before = epoch(tab)
    tab.page.wait_for_timeout(600)  # twenty ticks of the clock, were it running
    assert epoch(tab) == before


def test_it_trains_while_other_cells_run_and_controls_change(tab):
    picture = tab.page.locator("img.widget-image")
    first = picture.get_attribute("src")
    wait_for_epoch(tab, epoch(tab) + 10)
    assert picture.get_attribute("src") != first

    before = epoch(tab)
    tab.page.get_by_label("Activation").select_option("ReLU")
    wait_for_epoch(tab, before + 30)
    press(tab, "Pause")
    assert_stopped(tab)
    stages = "print([stage.settings.activation for stage in lab.training.stages])"
    assert answer(tab, stages) == "['tanh', 'relu']"
    rebuilt = "exec(lab.code); print(all(model[-1].parameters_ == lab.estimator[-1].parameters_))"
    assert answer(tab, rebuilt) == "True"

    press(tab, "Reset")
    wait_for_text(tab, "Epoch: 0")
    press(tab, "Step")
    wait_for_text(tab, "Epoch: 1")
    for label, option in {"Data": "hills", "Activation": "linear", "Learning rate": "10"}.items():
        tab.page.get_by_label(label, exact=True).select_option(option)
    press(tab, "Play")
    wait_for_text(tab, "Training diverged")


def test_it_stops_when_the_cell_is_run_again(tab):
    tab.run("Playground()")
    wait_for_text(tab, "Epoch: 0")
    assert_stopped(tab)
    assert answer(tab, "print(labs[0].view.comm, labs[1].training.epoch)") == "None 0"


@pytest.mark.parametrize("closed", ["browser tab", "notebook"])
def test_it_stops_when_the_tab_closes(lab, tab, closed):
    name = "test_it_stops_when_the_tab_closes.ipynb"
    if closed == "browser tab":
        tab.page.close()
    else:
        tab.page.evaluate("window.jupyterapp.shell.currentWidget.dispose()")
    again = lab.open(name)  # the kernel lives on
    assert epoch(again) >= 10
    assert_stopped(again)
    again.close()
    tab.page.close()
