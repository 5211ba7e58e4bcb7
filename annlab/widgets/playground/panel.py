"""The playground's controls: one for each setting, and two that choose how to watch."""

from collections.abc import Callable, Collection, Iterable
from typing import Any

import ipywidgets

from annlab.playground.picture import LABELS
from annlab.playground.settings import CHOICES, MOST_LAYERS, MOST_NEURONS, Settings
from annlab.playground.training import Training
from annlab.widgets.controls import choice

_RATES = (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10)
_NAMES = {
    "xor": "XOR",
    "relu": "ReLU",
    "leaky_relu": "leaky ReLU",
    "sgd": "SGD",
    "nesterov": "Nesterov",
    "adagrad": "AdaGrad",
    "rmsprop": "RMSProp",
    "adam": "Adam",
    "l1": "L1",
    "l2": "L2",
}
# Each drop-down list: its label, and its choices.
_LISTS: dict[str, tuple[str, Iterable]] = {
    "dataset": ("Data", CHOICES["dataset"]),
    "x1": ("x₁", ()),
    "x2": ("x₂", ()),
    "classes": ("Classes", range(2, 6)),
    "noise": ("Noise", (0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5)),
    "training_share": ("Training share", [tenths / 10 for tenths in range(1, 10)]),
    "sample": ("Sample", range(10)),
    "seed": ("Seed", range(10)),
    "activation": ("Activation", CHOICES["activation"]),
    "optimizer": ("Optimiser", CHOICES["optimizer"]),
    "learning_rate": ("Learning rate", _RATES),
    "batch_size": ("Batch size", (1, 2, 5, 10, 20, 50, 100, 400)),
    "regularizer": ("Regulariser", CHOICES["regularizer"]),
    "penalty": ("Penalty", _RATES[:9]),
    "dropout": ("Dropout", (0, 0.05, 0.1, 0.2, 0.3, 0.5)),
}
_ROWS = (
    ("dataset", "x1", "x2", "classes", "noise", "training_share", "sample"),
    ("inputs", "hidden"),
    ("activation", "optimizer", "learning_rate", "batch_size", "seed"),
    ("regularizer", "penalty", "dropout", "enlarge", "speed"),
)
CONTROLS = tuple(name for row in _ROWS for name in row)


class Panel:
    """Controls that report each change to `on_change`, and that `show` brings up to date.

    Attributes
    ----------
    widgets : dict
        By name, the drop-down lists. `inputs` and `neurons` hold the rest.
    """

    def __init__(
        self, training: Training, shown: Collection[str], speed: int, on_change: Callable[..., None]
    ) -> None:
        self._on_change, self._quiet = on_change, False
        settings, own = training.settings, training.problem.own
        self.widgets: dict[str, Any] = {}
        for name, (label, values) in _LISTS.items():
            if name in (("dataset", "classes", "noise") if own else ("x1", "x2")):
                continue
            values = own.numeric_columns() if own and not values else values
            self.widgets[name] = _dropdown(
                label, values, getattr(settings, name), _NAMES if name in CHOICES else None
            )
        self.widgets["speed"] = _dropdown("Epochs a frame", (1, 2, 5, 10, 20, 50), speed)
        self.widgets["enlarge"] = _dropdown("Large map", ["output"], "output")
        self.widgets["layers"] = _dropdown("Hidden layers", range(MOST_LAYERS + 1), 0)
        self.neurons = [
            _dropdown(f"Layer {layer + 1}", range(1, MOST_NEURONS + 1), 4)
            for layer in range(MOST_LAYERS)
        ]
        self.inputs = {
            name: ipywidgets.ToggleButton(description=label, layout=_BUTTON)
            for name, label in LABELS.items()
        }
        self.show(training)
        for widget in (*self.widgets.values(), *self.neurons, *self.inputs.values()):
            widget.observe(self._report, "value")

        parts = self.widgets | {
            "inputs": ipywidgets.HBox(
                [ipywidgets.Label("Inputs", layout=_FIRST), *self.inputs.values()], layout=_FIRST
            ),
            "hidden": ipywidgets.Box([self.widgets["layers"], *self.neurons], layout=_WRAP),
        }
        for name, part in parts.items():
            if name in CONTROLS and name not in shown:
                part.layout.display = "none"
        self.parts = [[parts[name] for name in row if name in parts] for row in _ROWS]

    def show(self, training: Training) -> None:
        """Make every control agree with the network's settings."""
        settings = training.settings
        self._quiet = True
        try:
            for name in self.widgets.keys() & _LISTS:
                self.widgets[name].value = getattr(settings, name)
            for name, button in self.inputs.items():
                button.value = name in settings.inputs
                button.button_style = "primary" if button.value else ""
            self.widgets["layers"].value = len(settings.hidden)
            for layer, widget in enumerate(self.neurons):
                widget.layout.display = None if layer < len(settings.hidden) else "none"
            for widget, size in zip(self.neurons, settings.hidden, strict=False):
                widget.value = size
            self.widgets["penalty"].disabled = settings.regularizer == "none"
            if "classes" in self.widgets:
                self.widgets["classes"].disabled = training.problem.classes is None
            if self.widgets["enlarge"].options != (maps := _maps(settings)):
                self.widgets["enlarge"].options = maps
                self.widgets["enlarge"].index = 0
        finally:
            self._quiet = False

    def _report(self, change: dict) -> None:
        if self._quiet:
            return
        values = {name: self.widgets[name].value for name in self.widgets.keys() & _LISTS}
        if "x1" in values and values["x1"] == values["x2"]:  # the two columns change places
            values["x2" if change["owner"] is self.widgets["x1"] else "x1"] = change["old"]
        self._on_change(
            inputs=[name for name, button in self.inputs.items() if button.value],
            hidden=[widget.value for widget in self.neurons[: self.widgets["layers"].value]],
            **values,
        )


_WRAP = {"flex_flow": "row wrap"}
_FIRST = {"margin": "0 10px 0 0", "align_self": "center"}
_BUTTON = {"width": "auto", "padding": "0 8px"}


def _dropdown(label: str, values: Iterable, start: Any, names: dict | None = None) -> Any:
    """A list as wide as its words. It offers `start` too, if that is not among `values`."""
    values = list(values)
    if start not in values:
        values = [*values, start] if isinstance(start, str) else sorted([*values, start])
    named = {(names or {}).get(value, value): value for value in values}
    widget = choice(named, start=start, label=label).widget()
    widget.style.description_width = "initial"
    widget.layout.width, widget.layout.margin = "max-content", "2px 14px 2px 0"
    return widget


def _maps(settings: Settings) -> tuple:
    """The choices of large map, each with its (layer, neuron)."""
    inputs = [(LABELS[name], (0, unit)) for unit, name in enumerate(settings.inputs)]
    neurons = [
        (f"layer {layer}, neuron {unit + 1}", (layer, unit))
        for layer, size in enumerate(settings.hidden, 1)
        for unit in range(size)
    ]
    return (("output", ()), *inputs, *neurons)
