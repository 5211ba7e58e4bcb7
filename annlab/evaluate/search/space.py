"""The settings that a search may try.

A space is a dict from the name of a setting to a list of choices, a `Range` or a `LogRange`.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

Candidate = tuple  # for each setting, a number from its range or a position in its list


@dataclass(frozen=True)
class Range:
    """Numbers spread evenly from `low` to `high`; with `whole=True`, only whole numbers."""

    low: float
    high: float
    whole: bool = False

    def __post_init__(self) -> None:
        if not -math.inf < self.low < self.high < math.inf:
            raise ValueError(f"A range needs a finite low below its high, not {self}.")
        if self.whole and (self.low % 1 or self.high % 1):
            raise ValueError(f"A range of whole numbers needs whole ends, not {self}.")

    @property
    def size(self) -> float:
        """How many different values there are."""
        return int(self.high - self.low + 1) if self.whole else math.inf

    def at(self, share: float) -> float:
        """The value that lies `share` of the way along, from 0 to 1."""
        if self.whole:
            return int(min(self._between(self.low, self.high + 1, share) // 1, self.high))
        return float(min(self._between(self.low, self.high, share), self.high))

    def levels(self, k: int) -> list:
        """The middles of `k` equal stretches of the range, or all its values if there are fewer."""
        if k >= self.size:
            return list(range(int(self.low), int(self.high) + 1))
        return list(dict.fromkeys(self.at((step + 0.5) / k) for step in range(k)))

    def _between(self, low: float, high: float, share: float) -> float:
        return low + share * (high - low)


@dataclass(frozen=True)
class LogRange(Range):
    """Numbers spread evenly over the powers of ten: the right scale for rates and penalties.

    >>> round(LogRange(0.0001, 1).at(0.5), 6)
    0.01
    """

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.low <= 0:
            raise ValueError(f"A log scale has no zero: low must be positive in {self}.")

    def _between(self, low: float, high: float, share: float) -> float:
        return low * (high / low) ** share


@dataclass(frozen=True)
class Positions(Range):
    """The positions in a list of choices, which may hold just one."""

    def __post_init__(self) -> None:
        pass


class Space:
    """A checked space, in which every setting is a range."""

    def __init__(self, description: Mapping[str, Any]):
        if not isinstance(description, Mapping) or not description:
            raise ValueError(
                "The space is empty, or is not a dict. Name at least one setting, as in "
                '{"learning_rate": LogRange(0.0001, 0.1), "hidden": [(8,), (32,)]}.'
            )
        self.names = list(description)
        self.choices: dict[str, list] = {}
        self.ranges: list[Range] = []
        for name, values in description.items():
            if isinstance(values, Range):
                self.ranges.append(values)
                continue
            # A tuple is refused because (1, 100) could be a range, two choices, or two layers.
            if isinstance(values, str | tuple | set) or not isinstance(values, Iterable):
                raise ValueError(
                    f"{name!r} needs a list of choices, a Range or a LogRange, not {values!r}."
                )
            self.choices[name] = values.tolist() if isinstance(values, np.ndarray) else list(values)
            if not self.choices[name]:
                raise ValueError(f"The list of choices for {name!r} is empty.")
            self.ranges.append(Positions(0, len(self.choices[name]) - 1, whole=True))

    @property
    def size(self) -> float:
        """How many different candidates there are."""
        return math.prod(values.size for values in self.ranges)

    def at(self, shares: Iterable[float]) -> Candidate:
        """The candidate at a point of the unit cube."""
        return tuple(values.at(share) for values, share in zip(self.ranges, shares, strict=True))

    def settings(self, candidate: Candidate) -> dict[str, Any]:
        """The candidate as names and values."""
        return {
            name: self.choices[name][value] if name in self.choices else value
            for name, value in zip(self.names, candidate, strict=True)
        }
