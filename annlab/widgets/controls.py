"""Declarations of sliders, choices and toggles."""

import math
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import ipywidgets


@dataclass(frozen=True)
class Control:
    """One control of an explorer. `stops` are its two ends, or all of its choices."""

    label: str
    start: Any
    stops: tuple
    kind: type
    options: dict[str, Any]
    tables: Mapping = field(default_factory=dict)  # arrays, by the names that stand for them

    def delivered(self, value: Any) -> Any:
        """What the explorer's function receives when the widget has this value."""
        return (
            self.tables.get(value, value) if self.tables and isinstance(value, Hashable) else value
        )

    @property
    def start_name(self) -> Any:
        """The starting value as the control shows it."""
        listed = self.options.get("options")
        return listed[self.stops.index(self.start)][0] if listed else self.start

    def widget(self, live: bool = True, label_width: int | None = None) -> Any:
        """A new widget. Unless it is `live`, a slider reports its value only on release."""
        width = label_width or len(self.label)
        widget = self.kind(
            value=self.start,
            description=self.label,
            style={"description_width": f"{width + 1}ch"},
            layout={"width": f"calc({width}ch + 270px)", "max_width": "98%"},
            **self.options,
        )
        if widget.has_trait("continuous_update"):
            widget.continuous_update = live
        return widget


def slider(
    low: float,
    high: float,
    *,
    start: float | None = None,
    step: float | None = None,
    log: bool = False,
    label: str,
) -> Control:
    """A slider from `low` to `high`, over whole numbers if every number given is an `int`.

    With `log=True` equal distances are equal ratios, and `step` is in powers of ten.
    """
    start = low if start is None else start
    if not (low < high and low <= start <= high):
        raise ValueError(f"{label!r} needs low < high and start between: {low}, {high}, {start}.")
    kind: type
    options: dict[str, Any]
    if log:
        if low <= 0:
            raise ValueError(f"{label!r} is a log slider, so it must begin above 0, not at {low}.")
        kind = ipywidgets.FloatLogSlider
        step = step or 0.1
        if offset := math.log10(start / low):  # the browser would move a start between two steps
            step = offset / max(1, round(offset / step))
        options = {"min": math.log10(low), "max": math.log10(high), "step": step}
        options["readout_format"] = ".2r"
    elif all(isinstance(number, int) for number in (low, high, start, step or 1)):
        kind = ipywidgets.IntSlider
        options = {"min": low, "max": high, "step": step or 1}
    else:
        kind = ipywidgets.FloatSlider
        step = step or 10.0 ** math.floor(math.log10((high - low) / 20))
        decimals = len(f"{step:.10f}".rstrip("0").partition(".")[2])
        options = {"min": low, "max": high, "step": step, "readout_format": f".{decimals}f"}
    return Control(label, start, (low, high), kind, options)


def steps(values: Iterable | Mapping, *, start: Any = None, label: str) -> Control:
    """A slider that stops only at the listed values, such as 1, 2, 5, 10, 20."""
    return _listed(ipywidgets.SelectionSlider, values, start, label)


def choice(values: Iterable | Mapping, *, start: Any = None, label: str) -> Control:
    """A drop-down list. Given a dict it shows the keys, and the explorer receives the values."""
    return _listed(ipywidgets.Dropdown, values, start, label)


def toggle(*, start: bool = False, label: str) -> Control:
    """A box to tick."""
    return Control(label, start, (False, True), ipywidgets.Checkbox, {})


def _listed(kind: type, values: Iterable | Mapping, start: Any, label: str) -> Control:
    named = dict(values) if isinstance(values, Mapping) else {value: value for value in values}
    if not named:
        raise ValueError(f"{label!r} has nothing to choose from.")
    # A widget compares its values with ==, which gives no plain answer for an array.
    tables = {name: value for name, value in named.items() if getattr(value, "ndim", 0)}
    named |= {name: name for name in tables}
    stops = tuple(named.values())
    if start is None:
        start = stops[0]
    elif start not in stops:
        if start not in list(named):
            raise ValueError(f"{label!r} cannot start at {start!r}. It offers {list(named)}.")
        start = named[start]
    options = [(str(name), value) for name, value in named.items()]
    return Control(label, start, stops, kind, {"options": options}, tables)
