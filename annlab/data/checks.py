"""Refusing a bad setting or a wrong column name, in the same words everywhere."""

from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral
from typing import Any

import pandas as pd


class TooMany(ValueError):
    """More components, features or levels were asked for than the data can give."""


def whole_number(
    name: str, value: Any, most: int | None = None, because: str = "", *, least: int = 1
) -> int:
    """`value` as a count from `least` to `most`, or an error that gives the reason for `most`."""
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    if most is not None and int(value) > most:
        raise TooMany(f"{name}={value} is too many: {because}. The most is {most}.")
    return int(value)


def share(name: str, value: float, *, ends: bool = False) -> float:
    """`value`, if it lies between 0 and 1. With `ends`, it may also be 0 or 1."""
    if not (0 <= value <= 1 if ends else 0 < value < 1):
        raise ValueError(f"{name} is a share between 0 and 1, not {value!r}.")
    return value


def one_of(name: str, value: Any, options: Iterable[str]) -> int:
    """The place of `value` among the `options`."""
    options = list(options)
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} must be one of {listed(options, len(options))}, not {value!r}.")
    return options.index(value)


def require_columns(table: Any, *columns: Any, called: str = "The table") -> pd.DataFrame:
    """The table, if it is a DataFrame whose column names are distinct and include `columns`."""
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"Expected a pandas DataFrame, but got a {type(table).__name__}.")
    if table.columns.has_duplicates:
        name = table.columns[table.columns.duplicated()][0]
        raise ValueError(f"{called} has more than one column named {name!r}. Rename one of them.")
    if not all(name in table.columns for name in columns):
        require_names(columns, table.columns, called)
    return table


def require_names(wanted: Iterable, present: Iterable, called: str = "The table") -> None:
    """Raise an error that names the absent columns, and suggests what was meant."""
    wanted, present = dict.fromkeys(wanted), dict.fromkeys(present)
    if absent := [name for name in wanted if name not in present]:
        spare = {str(name).casefold(): name for name in present if name not in wanted}
        near = get_close_matches(str(absent[0]).casefold(), spare, n=1)
        advice = f"Did you mean {spare[near[0]]!r}?" if near else f"It has {listed(present)}."
        raise ValueError(f"{called} has no column {listed(absent)}. {advice}")


def listed(names: Iterable, most: int = 12) -> str:
    """The first few names, quoted."""
    quoted = list(map(repr, names))
    return ", ".join(quoted[:most]) + f" and {len(quoted) - most} more" * (len(quoted) > most)
