"""Saving notebooks so that they read as a book: still pictures in place of live widgets.

A saved widget would reopen as "model not found", because its state lives in the kernel.
"""

from typing import Any


def keep_stills(notebook: Any) -> None:
    """Replace each of annlab's widgets in the notebook by its still picture and caption."""
    for cell in notebook["cells"]:
        if "outputs" in cell:
            cell["outputs"] = [part for output in cell["outputs"] for part in _still(output)]


def before_saving(model: dict, **_: Any) -> None:
    """The hook through which the Jupyter server calls `keep_stills`."""
    if model.get("type") == "notebook" and model.get("content"):
        keep_stills(model["content"])


def _still(output: dict) -> list[dict]:
    if "annlab" not in output.get("metadata", {}):
        return [output]
    data, parts = output["data"], []
    if "image/png" in data:
        size = {"image/png": output["metadata"]["image/png"]}
        parts.append({"data": {"image/png": data["image/png"]}, "metadata": size})
    if data.get("text/plain"):
        parts.append({"data": {"text/plain": data["text/plain"]}, "metadata": {}})
    return [part | {"output_type": "display_data"} for part in parts]
