"""The stem-and-leaf display."""

import numpy as np
from numpy.typing import ArrayLike

from annlab.prepare.outliers.one_column import one_column

MOST_LEAVES = 1000


def stem_and_leaf(x: ArrayLike, leaf: float | None = None) -> str:
    """A histogram made of the values' own digits, to `print`. A run of empty stems is shortened.

    `leaf` is the power of ten that the last digit stands for. The limit is 1,000 values.

    Examples
    --------
    >>> print(stem_and_leaf([12, 15, 21, 23, 23, 48], leaf=1))
    1 | 25
    2 | 133
    3 |
    4 | 8
    key: 1 | 2 means 12
    """
    values = np.sort(one_column(x, min_rows=1).to_numpy())
    if len(values) > MOST_LEAVES:
        raise ValueError(
            f"A stem-and-leaf display prints every value, so the limit is {MOST_LEAVES:,} and "
            f"there are {len(values):,}. Draw a histogram instead."
        )
    if leaf is None:
        low, high = np.quantile(values, [0.1, 0.9], method="nearest")
        width = (high - low) or np.ptp(values) or abs(high) or 1
        leaf = 10.0 ** np.floor(np.log10(width / 15))
    if not leaf > 0 or not np.isclose(np.log10(leaf), round(np.log10(leaf))):
        raise ValueError(f"leaf must be a power of ten, such as 0.1, 1 or 10, but is {leaf!r}.")
    digits = [round(value / leaf) for value in values]
    lines: dict[int, str] = {}
    for number in digits:  # below zero the stems run -0, -1, ..., kept here as -1, -2, ...
        stem = number // 10 if number >= 0 else -(-number // 10) - 1
        lines[stem] = lines.get(stem, "") + str(abs(number) % 10)
    shown: list[tuple[str, str]] = []
    previous = min(lines)
    for stem, leaves in lines.items():
        empty = range(previous + 1, stem)
        shown += [(":", "")] if stem - previous > 4 else [(_stem(each), "") for each in empty]
        shown.append((_stem(stem), leaves))
        previous = stem
    margin = max(len(stem) for stem, _ in shown)
    key = f"key: {shown[0][0]} | {shown[0][1][0]} means {digits[0] * leaf:.12g}"
    return "\n".join([*(f"{stem:>{margin}} | {leaves}".rstrip() for stem, leaves in shown), key])


def _stem(stem: int) -> str:
    return str(stem) if stem >= 0 else f"-{-stem - 1}"
