"""Made-up data with two inputs, so that everything a model does with them can be drawn.

Each generator returns a DataFrame with the inputs `x1` and `x2`, which lie between about -1 and 1,
and the target `y`. For classes, `noise` is the standard deviation by which each point is moved
after it was labelled. For surfaces, it is the standard deviation of the error added to `y`.

Examples
--------
>>> spiral(rows=300, classes=3, random_state=0)["y"].value_counts().tolist()
[100, 100, 100]
"""

import numpy as np
import pandas as pd

from annlab.data.checks import whole_number

Seed = int | np.random.Generator | None


def circle(
    rows: int = 400, noise: float = 0.0, classes: int = 2, random_state: Seed = None
) -> pd.DataFrame:
    """A disc inside a ring, and one more ring for each further class."""
    rng, label = _begin(rows, noise, classes, random_state)
    radius = (label + rng.uniform(0, 0.65, rows)) / (classes - 0.35)
    return _classes(_polar(radius, rng.uniform(0, 2 * np.pi, rows)), label, noise, rng)


def xor(
    rows: int = 400, noise: float = 0.0, classes: int = 2, random_state: Seed = None
) -> pd.DataFrame:
    """A chequerboard. With two classes, `y` is 1 where exactly one input is positive."""
    rng, label = _begin(rows, noise, classes, random_state)
    across = rng.integers(classes, size=rows)
    square = np.column_stack([across, (label - across) % classes])
    points = 2 * (square + rng.uniform(0.05, 0.95, (rows, 2))) / classes - 1
    return _classes(points, label, noise, rng)


def blobs(
    rows: int = 400, noise: float = 0.0, classes: int = 2, random_state: Seed = None
) -> pd.DataFrame:
    """One Gaussian cloud for each class, which straight lines can separate."""
    rng, label = _begin(rows, noise, classes, random_state)
    centres = _polar(0.65, np.pi / 4 + 2 * np.pi * label / classes)
    return _classes(centres + rng.normal(0, 0.13, (rows, 2)), label, noise, rng)


def spiral(
    rows: int = 400, noise: float = 0.0, classes: int = 2, random_state: Seed = None
) -> pd.DataFrame:
    """One arm for each class. Two arms make 1.75 turns each, and more arms make fewer."""
    rng, label = _begin(rows, noise, classes, random_state)
    radius = rng.uniform(0.05, 1, rows)
    return _classes(_polar(radius, 2 * np.pi * (3.5 * radius + label) / classes), label, noise, rng)


def plane(rows: int = 400, noise: float = 0.0, random_state: Seed = None) -> pd.DataFrame:
    """The tilted plane y = (x1 + x2) / 2."""
    rng, _ = _begin(rows, noise, 2, random_state)
    x1, x2 = rng.uniform(-1, 1, (2, rows))
    return pd.DataFrame({"x1": x1, "x2": x2, "y": (x1 + x2) / 2 + rng.normal(0, noise, rows)})


def hills(rows: int = 400, noise: float = 0.0, random_state: Seed = None) -> pd.DataFrame:
    """Three hills and three hollows: y = cos(1.5 π x1) sin(π x2)."""
    rng, _ = _begin(rows, noise, 2, random_state)
    x1, x2 = rng.uniform(-1, 1, (2, rows))
    height = np.cos(1.5 * np.pi * x1) * np.sin(np.pi * x2)
    return pd.DataFrame({"x1": x1, "x2": x2, "y": height + rng.normal(0, noise, rows)})


CLASSES = {"circle": circle, "xor": xor, "blobs": blobs, "spiral": spiral}
SURFACES = {"plane": plane, "hills": hills}


def _begin(
    rows: int, noise: float, classes: int, random_state: Seed
) -> tuple[np.random.Generator, np.ndarray]:
    """Check the settings. Return the random generator, and labels that share the rows evenly."""
    whole_number("classes", classes, least=2)
    whole_number("rows", rows, least=classes)
    if not noise >= 0:
        raise ValueError(f"noise is a standard deviation, so it must be 0 or more, not {noise}.")
    rng = np.random.default_rng(random_state)
    return rng, rng.permutation(rows) % classes


def _polar(radius: np.ndarray | float, angle: np.ndarray) -> np.ndarray:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _classes(
    points: np.ndarray, label: np.ndarray, noise: float, rng: np.random.Generator
) -> pd.DataFrame:
    x1, x2 = (points + rng.normal(0, noise, points.shape)).T
    return pd.DataFrame({"x1": x1, "x2": x2, "y": label})
