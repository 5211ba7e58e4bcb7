"""A fitted network as plain data, JSON values and numeric arrays, so that no file needs pickle."""

from typing import Any

import numpy as np
from numpy import ndarray

from annlab.network import descent, settings
from annlab.network.layers import Layers, parameter_count
from annlab.network.training import Run

_VALUES = ("n_features_in_", "_seed", "_last_optimizer", "_restored", "_flat_target")
_ARRAYS = ("target_mean_", "target_scale_", "_class_weights")
_LABELS = ("feature_names_in_", "classes_")


def to_plain(network: Any) -> tuple[dict, dict[str, ndarray]]:
    run, known = network._fitted(), vars(network)
    options = network.get_params()
    if not isinstance(options["random_state"], int | np.integer | None):
        options["random_state"] = network._seed
    if isinstance(options.get("class_weight"), dict):  # JSON would turn its keys into text
        options["class_weight"] = list(options["class_weight"].items())
    description = {
        "kind": type(network).__name__,
        "settings": options,
        "sizes": run.layers.sizes,
        "values": {name: known[name] for name in _VALUES if name in known},
        "labels": {name: [known[name], known[name].dtype.str] for name in _LABELS if name in known},
    }
    arrays = {
        **{
            name: getattr(run.layers, name)
            for name in ("activations", "parameters", "mean", "scale")
        },
        **{name: known[name] for name in _ARRAYS if name in known},
        "memory": run.memory,
        "progress": np.array(run.state[0].item()),
        "history": run.history,
    }
    return _json_ready(description), {name: array.copy() for name, array in arrays.items()}


def from_plain(description: dict, arrays: dict[str, ndarray], kinds: dict[str, type]) -> Any:
    options = dict(description["settings"])
    for name in ("hidden", "activation"):
        if isinstance(options[name], list):
            options[name] = tuple(options[name])
    if isinstance(options.get("class_weight"), list):
        options["class_weight"] = dict(options["class_weight"])
    network = kinds[description["kind"]](**options)

    sizes = settings.hidden_sizes(description["sizes"])
    count = parameter_count(sizes)

    def array(name: str, shape: tuple, dtype: type = float) -> ndarray:
        """The compiled code checks no bounds, so every shape is checked here."""
        values: Any = np.array(arrays[name], dtype)
        if values.shape != shape or not np.isfinite(values).all():
            raise ValueError(f"The saved network is damaged: its {name!r} does not fit its layers.")
        return values

    layers = Layers(
        sizes,
        array("activations", (len(sizes) - 1,), np.int64),
        array("parameters", (count,)),
        array("mean", sizes[:1]),
        array("scale", sizes[:1]),
    )
    history = np.array(arrays["history"], float).reshape(-1, 3)
    state = np.array([tuple(arrays["progress"])], descent.PROGRESS)
    state["epoch"], state["row"] = len(history), 0
    network._run = Run(layers, array("memory", (2, count), np.float32), state, history)
    known = vars(network)
    known.update({name: value for name, value in description["values"].items() if name in _VALUES})
    known.update({name: np.array(arrays[name], float) for name in _ARRAYS if name in arrays})
    for name in set(_LABELS) & set(description["labels"]):
        known[name] = np.array(*description["labels"][name])
    if (network.n_features_in_, network._n_outputs()) != (sizes[0], sizes[-1]):
        raise ValueError("The saved network is damaged: its columns do not fit its layers.")
    return network


def _json_ready(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _json_ready(item) for key, item in value.items()}
    if isinstance(value, list | tuple | ndarray):
        return [_json_ready(item) for item in value]
    return value.item() if isinstance(value, np.generic) else value
