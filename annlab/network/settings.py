"""Checking an estimator's settings, and putting them in the form that the engine takes."""

from math import inf
from numbers import Integral, Real
from typing import Any

import numpy as np

from annlab.data.checks import one_of
from annlab.network import backprop, optimizers
from annlab.network.descent import Settings
from annlab.network.layers import INITS, parameter_count

MOST_PARAMETERS = 20_000_000  # which take about 1 GB to train
FULL_BATCH = ("lbfgs", "bayesian")
OPTIMIZERS = optimizers.OPTIMIZERS + FULL_BATCH

# name: (kind, lowest value allowed, first value too high)
_RANGES: dict[str, tuple[Any, float, float]] = {
    "learning_rate": (Real, 0, inf),
    "batch_size": (Integral, 1, inf),
    "epochs": (Integral, 0, inf),
    "patience": (Integral, 1, inf),
    "validation_fraction": (Real, 0, 1),
    "l1": (Real, 0, inf),
    "l2": (Real, 0, inf),
    "dropout": (Real, 0, 1),
    "noise": (Real, 0, inf),
    "momentum": (Real, 0, 1),
    "forgetting": (Real, 0, 1),
    "init_scale": (Real, 0, inf),
}


def check_number(name: str, value: Any) -> None:
    kind, low, high = _RANGES[name]
    if not (isinstance(value, kind) and low <= value < high):
        noun = "a whole number" if kind is Integral else "a number"
        limits = f"of at least {low}" + (f" and below {high}" if high < inf else "")
        raise ValueError(f"{name} must be {noun} {limits}, not {value!r}.")


def hidden_sizes(hidden: Any) -> tuple[int, ...]:
    sizes = tuple(hidden) if np.iterable(hidden) else (hidden,)
    if not all(isinstance(size, Integral) and int(size) > 0 for size in sizes):
        raise ValueError(
            f"hidden must give the units in each hidden layer, such as (16,) or (32, 8), "
            f"or be () for none. It is {hidden!r}."
        )
    return tuple(map(int, sizes))


def check_size(sizes: tuple[int, ...]) -> None:
    count = parameter_count(sizes)
    if count > MOST_PARAMETERS:
        raise ValueError(
            f"Layers of {sizes} units need {count:,} weights, and the engine takes at most "
            f"{MOST_PARAMETERS:,}. Use fewer units, or fewer inputs (chapters 07 and 10)."
        )


def activation_codes(activation: Any, layers: int) -> np.ndarray:
    """A code for each of the hidden `layers`, and one for the outputs, which are linear."""
    if isinstance(activation, tuple | list):
        codes = [one_of("activation", name, backprop.ACTIVATIONS) for name in activation]
    else:
        codes = [one_of("activation", activation, backprop.ACTIVATIONS)] * layers
    if len(codes) != layers:
        raise ValueError(f"There are {layers} hidden layers but {len(codes)} activations.")
    return np.array([*codes, backprop.LINEAR], np.int64)


def check(network: Any) -> None:
    """Raise an error that names the first faulty setting."""
    for name in _RANGES:
        check_number(name, getattr(network, name))
    one_of("optimizer", network.optimizer, OPTIMIZERS)
    one_of("schedule", network.schedule, optimizers.SCHEDULES)
    one_of("init", network.init, INITS)
    if network.optimizer in FULL_BATCH and (network.dropout or network.noise):
        raise ValueError(
            f"optimizer={network.optimizer!r} needs a loss that is the same at every look, so it "
            "cannot be used with dropout or noise. Use a penalty (l2), or optimizer='adam'."
        )


def for_engine(network: Any, loss: int, rows: int) -> Settings:
    """Plain floats, ints and bools: any other type would make Numba compile again."""
    return Settings(
        loss=loss,
        optimizer=OPTIMIZERS.index(network.optimizer),
        schedule=optimizers.SCHEDULES.index(network.schedule),
        learning_rate=float(network.learning_rate),
        momentum=float(network.momentum),
        forgetting=float(network.forgetting),
        l1=float(network.l1),
        l2=float(network.l2),
        dropout=float(network.dropout),
        noise=float(network.noise),
        shuffle=bool(network.shuffle),
        batch_size=int(min(network.batch_size, rows)),
        patience=int(network.patience),
        early_stopping=bool(network.early_stopping),
        planned_epochs=int(max(network.epochs, 1)),
    )
