"""Giving a table the column names and units that have been agreed for all the sources."""

from collections.abc import Hashable, Mapping

import pandas as pd

from annlab.data.checks import require_columns
from annlab.prepare.units import convert, split_name, symbol


def map_schema(
    table: pd.DataFrame, names: Mapping[Hashable, str], units: Mapping[Hashable, str] | None = None
) -> pd.DataFrame:
    """Rename columns, converting each to the unit in its new name. Other columns stay as they are.

    Parameters
    ----------
    names : {old name: new name}
        A unit stands last in brackets, as in "air (°C)".
    units : {old name: unit}, optional
        The present units, where neither the old name nor the file's row of units gives them.
        Temperatures are taken as readings; convert differences with `units.convert`.

    Examples
    --------
    >>> map_schema(pd.DataFrame({"temp": [50]}), {"temp": "air (°C)"}, units={"temp": "°F"})
       air (°C)
    0      10.0
    """
    units = units or {}
    require_columns(table, *names, *units)
    for old in units:
        if split_name(names.get(old))[1] is None:
            raise ValueError(
                f"Column {old!r} is in {units[old]}, but has no new name with a unit to convert "
                f"it to, such as '{old} ({units[old]})'."
            )
    mapped = table.copy()
    from_file = table.attrs.get("units", {})
    for old, new in names.items():
        source, target = (
            units.get(old) or split_name(old)[1] or from_file.get(old),
            split_name(new)[1],
        )
        if target and not source:
            raise ValueError(
                f"Column {old!r} is to be in {target}, but its present unit is not given. "
                f"Pass units={{{old!r}: ...}}."
            )
        if target and source and symbol(source) != target:
            mapped[old] = convert(table[old], source, target)
    mapped = mapped.rename(columns=names)
    require_columns(mapped, called="After renaming, the table")
    if from_file:  # a unit that is now in a column's name must not be contradicted here
        stay = {old: unit for old, unit in from_file.items() if not split_name(names.get(old))[1]}
        mapped.attrs["units"] = {names.get(old, old): unit for old, unit in stay.items()}
    return mapped


def as_list(columns: Hashable | list | None) -> list:
    """One column's name, several or none, as a list."""
    if isinstance(columns, list | tuple | pd.Index):
        return list(columns)
    return [] if columns is None else [columns]
