import gc

import ipywidgets
import numpy as np
import pytest

from annlab.widgets import choice, explore, figure, slider, steps, toggle
from tests.chapters.running import sweep


def line_explorer(fail_at=None, **options):
    @explore(k=slider(1, 9, start=3, label="Slope"), **options)
    def line(ax, k):
        if k == fail_at:
            raise ZeroDivisionError("<b>no</b>")
        ax.plot([0, k])
        return {"<i>Slope</i>": k / 7}

    return line


def test_moving_a_control_changes_picture_and_readouts_and_reset_restores_them():
    explorer = line_explorer()
    first = explorer.picture.value
    explorer.widgets["k"].value = 7
    assert explorer.picture.value != first
    assert "&lt;i&gt;Slope&lt;/i&gt;: <b>1</b>" in explorer.status.value
    explorer.view.children[0].children[-1].click()
    assert (explorer.widgets["k"].value, explorer.picture.value) == (3, first)


def test_an_error_is_shown_in_place_and_the_explorer_recovers():
    explorer = line_explorer(fail_at=9)
    explorer.widgets["k"].value = 9
    assert "ZeroDivisionError: &lt;b&gt;no" in explorer.status.value
    assert "at: raise ZeroDivisionError" in explorer.status.value
    assert explorer.picture.layout.visibility == "hidden"
    explorer.widgets["k"].value = 8
    assert (explorer.error, explorer.picture.layout.visibility) == (None, None)


@pytest.mark.parametrize("end", [1, 9])
def test_the_sweep_fails_when_an_explorer_raises_at_one_end(end):
    with pytest.raises(AssertionError, match=f"'k': {end}"):
        list(sweep(line_explorer(fail_at=end)))


def test_every_kind_of_control_delivers_its_values():
    seen = []

    @explore(
        count=slider(1, 5, label="a"),
        share=slider(0, 0.5, label="b"),
        rate=slider(1e-4, 1, start=0.01, log=True, label="c"),
        size=steps([1, 10, 100], start=10, label="d"),
        layers=choice({"one": (8,), "two": (8, 8)}, start="two", label="e"),
        on=toggle(label="f"),
    )
    def explorer(ax, count, share, rate, size, layers, on):
        seen.append((count, share, rate, size, layers, on))

    list(sweep(explorer))
    assert seen[0] == (1, 0.0, 0.01, 10, (8, 8), False)
    assert seen[-2] == (5, 0.5, 1, 100, (8, 8), True)
    assert [type(value) for value in seen[0][:3]] == [int, float, float]


def test_a_choice_can_deliver_arrays():
    @explore(data=choice({"few": np.ones(2), "many": np.ones(9)}, label="Data"))
    def explorer(ax, data):
        return {"Rows": len(data)}

    explorer.widgets["data"].label = "many"
    assert "<b>9</b>" in explorer.status.value


@pytest.mark.parametrize(
    "declare",
    [
        lambda: slider(5, 1, label="Rate"),
        lambda: slider(1, 5, start=6, label="Rate"),
        lambda: slider(0, 1, log=True, label="Rate"),
        lambda: choice([], label="Rate"),
        lambda: choice(["a"], start="b", label="Rate"),
    ],
)
def test_an_impossible_control_is_refused_by_name(declare):
    with pytest.raises(ValueError, match="Rate"):
        declare()


def test_a_heavy_explorer_waits_for_release_and_says_that_it_is_busy():
    explorer = line_explorer(heavy=True)
    said = []
    explorer.status.observe(lambda change: said.append(change.new), "value")
    explorer.widgets["k"].value = 5
    assert not explorer.widgets["k"].continuous_update
    assert ["Working" in text for text in said] == [True, False]


def test_an_explorer_survives_names_being_bound_anew():
    notebook = {"explore": explore, "slider": slider}
    cell = """
data = [1, 2, 3]
def total():
    return sum(value for value in data)
@explore(k=slider(1, 3, label="k"))
def explorer(ax, k):
    return {"sum": k * total() + len(data)}
data = total = None
"""
    exec(cell, notebook)
    assert notebook["explorer"].readouts(k=2) == {"sum": 15}


def test_closing_frees_every_widget():
    def live_widgets():
        gc.collect()
        return sum(isinstance(o, ipywidgets.Widget) and bool(o.comm) for o in gc.get_objects())

    before = live_widgets()
    line_explorer().close()
    assert live_widgets() == before


def test_nothing_runs_while_drawing_is_off(monkeypatch):
    monkeypatch.setenv("ANNLAB_EXPLORERS", "off")
    calls = []
    figure()(lambda ax: calls.append(np.nan))
    assert calls == []
    assert line_explorer().widgets == {}
