"""The value of a measure that has no value."""

from typing import Self

import numpy as np
import pandas as pd


class Undefined(float):
    """NaN in arithmetic, and "undefined" with its reason when shown.

    >>> Undefined("no row was predicted positive")
    undefined (no row was predicted positive)
    """

    reason: str

    def __new__(cls, reason: str = "0/0") -> Self:
        value = super().__new__(cls, "nan")
        value.reason = reason
        return value

    def __getnewargs__(self) -> tuple[str]:  # type: ignore[override]
        return (self.reason,)

    def __repr__(self) -> str:
        return f"undefined ({self.reason})"

    def __format__(self, specification: str) -> str:
        return "undefined" if specification else repr(self)

    def __round__(self, digits: object = None) -> Self:  # type: ignore[override]
        return self


def ratio(numerator: float, denominator: float, reason: str) -> float:
    """The quotient, or `Undefined(reason)` if the denominator is zero."""
    return float(numerator / denominator) if denominator else Undefined(reason)


def shown(values: dict) -> pd.Series:
    """A Series of measures in which an undefined one keeps its reason."""
    plain = not any(isinstance(value, Undefined) for value in values.values())
    series = pd.Series(values, dtype=float if plain else object)
    return series if plain else _WithReasons(series)


class _WithReasons(pd.Series):
    """pandas would print every NaN as "NaN"."""

    def __repr__(self) -> str:
        width = max(len(str(name)) for name in self.index)
        lines = [
            f"{name:{width}}    {value if np.isnan(value) else format(value, '.6f')}"
            for name, value in self.items()
        ]
        return "\n".join(lines if self.name is None else [*lines, f"Name: {self.name}"])
