"""All that can be set in the playground."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from annlab.data import synthetic
from annlab.network.backprop import ACTIVATIONS
from annlab.network.optimizers import OPTIMIZERS
from annlab.prepare.terms import TERMS

MOST_LAYERS, MOST_NEURONS, MOST_CLASSES = 6, 8, 10

CHOICES = {
    "dataset": (*synthetic.CLASSES, *synthetic.SURFACES),
    "activation": ACTIVATIONS,
    "optimizer": OPTIMIZERS,
    "regularizer": ("none", "l1", "l2"),
}
RANGES = {
    "classes": (2, MOST_CLASSES),
    "noise": (0.0, 1.0),
    "training_share": (0.1, 0.9),
    "sample": (0, 2**31),
    "seed": (0, 2**31),
    "learning_rate": (1e-6, 100.0),
    "batch_size": (1, 10**6),
    "penalty": (0.0, 10.0),
    "dropout": (0.0, 0.9),
}

# A change to one of these begins training again. Any other takes effect from the next epoch.
DATA = {"dataset", "x1", "x2", "classes", "noise", "training_share", "sample"}
SHAPE = {"inputs", "hidden", "seed"}


@dataclass(frozen=True)
class Settings:
    """The state of every control. `x1` and `x2` name columns of the user's table, if there is one.

    `sample` seeds the made-up data and the split, and `seed` the weights and the batches.
    """

    dataset: str = "circle"
    x1: Any = None
    x2: Any = None
    classes: int = 2
    noise: float = 0.0
    training_share: float = 0.7
    sample: int = 0
    inputs: tuple[str, ...] = ("x1", "x2")
    hidden: tuple[int, ...] = (4, 2)
    seed: int = 0
    activation: str = "tanh"
    optimizer: str = "sgd"
    learning_rate: float = 0.03
    batch_size: int = 10
    regularizer: str = "none"
    penalty: float = 0.001
    dropout: float = 0.0

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
        for name, (low, high) in RANGES.items():
            value, whole = getattr(self, name), isinstance(low, int)
            is_number = isinstance(value, Integral if whole else Real)
            if not (is_number and low <= value <= high):
                kind = "a whole number" if whole else "a number"
                raise ValueError(f"{name} must be {kind} from {low} to {high}, not {value!r}.")
            object.__setattr__(self, name, type(low)(value))
        if not self.inputs or not set(self.inputs) <= set(TERMS):
            raise ValueError(f"inputs must list at least one of {', '.join(TERMS)}.")
        if (
            not isinstance(self.hidden, tuple | list)
            or len(self.hidden) > MOST_LAYERS
            or any(size not in range(1, MOST_NEURONS + 1) for size in self.hidden)
        ):
            raise ValueError(
                f"hidden must be a tuple of up to {MOST_LAYERS} layers of 1 to {MOST_NEURONS} "
                f"neurons, such as (4, 2), not {self.hidden!r}."
            )
        object.__setattr__(self, "inputs", tuple(name for name in TERMS if name in self.inputs))
        object.__setattr__(self, "hidden", tuple(map(int, self.hidden)))

    def changes_from(self, earlier: "Settings") -> set[str]:
        """The names of the settings that differ."""
        return {name for name, value in vars(self).items() if value != getattr(earlier, name)}

    def network_parameters(self) -> dict[str, Any]:
        """These settings, as the estimators name them."""
        return {
            "hidden": self.hidden,
            "activation": self.activation,
            "optimizer": self.optimizer,
            "learning_rate": self.learning_rate,
            "batch_size": self.batch_size,
            "l1": self.penalty if self.regularizer == "l1" else 0,
            "l2": self.penalty if self.regularizer == "l2" else 0,
            "dropout": self.dropout,
            "early_stopping": False,
            "scale_inputs": False,
            "random_state": self.seed,
        }
