"""The value of a measure that has no value."""

from typing import Self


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
