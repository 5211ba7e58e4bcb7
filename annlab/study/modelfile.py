"""The model file: a zip of JSON and numeric arrays. Reading one runs none of its content.

docs/your-own-data.md describes the format. A change to `KINDS` is a change to the format.
"""

import io
import json
import os
import zipfile
import zlib
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from annlab.data.writing import write_atomically
from annlab.evaluate.uncertainty import Domain
from annlab.network import estimators
from annlab.network.base import Network
from annlab.prepare import encoding, extraction, missing, reduction, scaling, selection
from annlab.study.columns import Columns
from annlab.study.committee import Committee
from annlab.study.model import Familiarity, Model
from annlab.study.preparation import Preparation

FORMAT, VERSION = "annlab model", 1
MOST_BYTES = 2**31  # unpacked

_FILL = "n_features_in_ categories_ fill_"
_LINEAR = "n_features_in_ n_components_ mean_ scale_ weights_"
_CHOICE = "n_features_in_ support_"
_RECORDS = (Model, Columns, Committee, Familiarity, Preparation)

# The only objects that a file can describe: the name of each, its class, and what is stored.
KINDS: dict[str, tuple[type, str]] = {
    **{kind.__name__.lower(): (kind, " ".join(f.name for f in fields(kind))) for kind in _RECORDS},
    "median": (missing.Median, _FILL),
    "mean": (missing.Mean, _FILL),
    "mode": (missing.Mode, _FILL),
    "one_hot": (encoding.OneHot, "unseen n_features_in_ categories_"),
    "autoscale": (scaling.Autoscaler, "n_features_in_ mean_ scale_"),
    "range": (scaling.RangeScaler, "low high n_features_in_ minimum_ range_"),
    "yeo_johnson": (scaling.YeoJohnson, "n_features_in_ power_ mean_ scale_"),
    "pca": (reduction.PrincipalComponents, _LINEAR),
    "pls": (extraction.PartialLeastSquares, _LINEAR),
    "pearson": (selection.PearsonFilter, _CHOICE),
    "mutual_information": (selection.MutualInformationFilter, _CHOICE),
    "lasso": (selection.LassoSelector, _CHOICE),
    "domain": (
        Domain,
        "neighbours n_features_in_ mean_ scale_ low_ high_ reference_ distance_limit_ "
        "overshoot_limit_",
    ),
}
_NAMES = {kind: name for name, (kind, _) in KINDS.items()}
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, AttributeError)
_DAMAGE += (ValueError, ArithmeticError, RuntimeError, MemoryError, OSError)  # type: ignore[assignment]


class _NewerFile(Exception):
    pass


def write(path: str | os.PathLike, model: Model, settings: dict, metrics: dict) -> None:
    arrays: list[np.ndarray] = []
    document = {"format": FORMAT, "version": VERSION, "settings": settings, "metrics": metrics}
    document["model"] = _plain(model, arrays)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("model.json", json.dumps(document, allow_nan=False, default=_scalar))
        for number, array in enumerate(arrays):
            with archive.open(f"arrays/{number}.npy", "w") as file:
                np.save(file, array, allow_pickle=False)
    write_atomically(path, content.getvalue())


def read(path: str | os.PathLike) -> tuple[Model, dict, dict]:
    """The model, the settings and the metrics."""
    if not Path(path).is_file():
        raise FileNotFoundError(f"There is no model file {path}.")
    content = io.BytesIO(Path(path).read_bytes())
    try:
        with zipfile.ZipFile(content) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MOST_BYTES:
                raise ValueError("it would unpack to over 2 GB")
            document = json.loads(archive.read("model.json"))
            if document["format"] != FORMAT:
                raise ValueError("it names another format")
            if document["version"] > VERSION:
                raise _NewerFile(document["version"])
            model = _rebuilt(document["model"], archive)
        # One row of gaps passes through every part, and shows that the parts fit together.
        model.predict(pd.DataFrame(np.nan, index=[0], columns=model.columns.names))
        return model, dict(document["settings"]), dict(document["metrics"])
    except _NewerFile as newer:
        raise ValueError(
            f"{path} is in version {newer} of the model format, and this annlab reads up to "
            f"version {VERSION}. Install a newer annlab."
        ) from None
    except _DAMAGE as error:
        raise ValueError(f"{path} is damaged, or is not an annlab model file ({error}).") from None


def _plain(value: Any, arrays: list[np.ndarray]) -> Any:
    """`value` as JSON can hold it. Arrays are added to `arrays`, and named by their place."""
    if isinstance(value, np.ndarray):
        arrays.append(value)
        return {"kind": "array", "number": len(arrays) - 1}
    if isinstance(value, list | tuple):
        return [_plain(item, arrays) for item in value]
    if isinstance(value, dict):  # wrapped, since a user's column may well be called "kind"
        return {"kind": "dict", "items": {key: _plain(item, arrays) for key, item in value.items()}}
    if isinstance(value, Network):
        description, weights = value.to_plain()
        return {"kind": "network", "description": description, "arrays": _plain(weights, arrays)}
    if type(value) in _NAMES:
        name = _NAMES[type(value)]
        stored = KINDS[name][1].split()
        return {"kind": name, **{part: _plain(getattr(value, part), arrays) for part in stored}}
    return value


def _rebuilt(value: Any, archive: zipfile.ZipFile) -> Any:
    if isinstance(value, list):
        return [_rebuilt(item, archive) for item in value]
    if not isinstance(value, dict):
        return value
    if value["kind"] == "array":
        stored = io.BytesIO(archive.read(f"arrays/{value['number']}.npy"))  # checks the CRC
        return np.lib.format.read_array(stored, allow_pickle=False)
    if value["kind"] == "dict":
        return {key: _rebuilt(item, archive) for key, item in value["items"].items()}
    if value["kind"] == "network":
        return estimators.from_plain(value["description"], _rebuilt(value["arrays"], archive))
    kind, names = KINDS[value["kind"]]
    parts = {name: _rebuilt(value[name], archive) for name in names.split()}
    if kind in _RECORDS:
        return kind(**parts)
    estimator = kind()
    vars(estimator).update(parts)
    return estimator


def _scalar(value: Any) -> Any:
    if not isinstance(value, np.generic):
        raise ValueError(f"A model file cannot hold {value!r}.")
    return value.item()
