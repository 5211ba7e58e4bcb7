"""A join that accounts for every row."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annlab.data.checks import one_of
from annlab.prepare.integration.keys import described, key_codes
from annlab.prepare.integration.schema import as_list

KINDS = ("left", "inner", "right", "outer")
MOST_MULTIPLIED_ROWS = 20_000_000


@dataclass(frozen=True, repr=False, eq=False)
class Joined:
    """The result of `join`.

    Attributes
    ----------
    table : DataFrame
        After a left or inner join it has the left table's row labels.
    report : DataFrame
        For each input: its rows, how many matched, were left unmatched, were lost from the
        result, and were multiplied (appear more than once).
    unmatched : dict
        For each input, the rows that found no partner.
    positions : DataFrame
        For each row of `table`, the position of its source row in each input, or -1.
    """

    table: pd.DataFrame
    report: pd.DataFrame
    unmatched: dict[str, pd.DataFrame]
    positions: pd.DataFrame

    def __repr__(self) -> str:
        return f"The joined table has {len(self.table):,} rows.\n{self.report.to_string()}"


def join(
    left: pd.DataFrame,
    right: pd.DataFrame,
    on: Hashable | list,
    how: str = "left",
    *,
    multiply: bool = False,
    exact: bool = False,
    names: tuple[str, str] = ("left", "right"),
) -> Joined:
    """Put beside each row of `left` the row of `right` that has the same key.

    A missing key matches nothing, not even another missing key. It is an error if no row matches,
    except in an outer join.

    Parameters
    ----------
    on
        The key column, or a list of them.
    how : {"left", "inner", "right", "outer"}
        Whose unmatched rows are kept: the left's, nobody's, the right's or both tables'.
    multiply : bool
        Allow a left row to match several right rows, and so be copied. By default it is an error.
    exact : bool
        Accept keys that fail to match only for their case or spacing. By default it is an error.
    names : (str, str)
        What to call the tables in the report, and before a column name that both have.
    """
    one_of("how", how, KINDS)
    if names[0] == names[1]:
        raise ValueError(f"The two tables need different names, not {names!r}.")
    on, tables = as_list(on), dict(zip(names, (left, right), strict=True))
    keys, codes = key_codes(tables, on, exact)
    # The last count, which the code -1 of a missing key picks, stays 0.
    counts = [np.bincount(each[each >= 0], minlength=len(keys) + 1) for each in codes]
    partners = counts[1][codes[0]], counts[0][codes[1]]
    _check_matches(keys, partners[0], names, multiply)
    if how != "outer" and len(left) and len(right) and not partners[0].any():
        raise ValueError(
            f"No key is in both tables: {names[0]!r} begins with {described(keys, 0)}, "
            f"and {names[1]!r} with {described(keys, len(left))}."
        )

    from_left, from_right = _positions(codes, counts[1], partners, how)
    parts = [_take(left, from_left), _take(right.drop(columns=on), from_right)]
    if how in ("right", "outer"):
        for key in on:
            either = np.where(from_left >= 0, from_left, len(left) + from_right)
            parts[0][key] = keys[key].array.take(either)
    shared = parts[0].columns.intersection(parts[1].columns)
    for name, part in zip(names, parts, strict=True):
        part.columns = [f"{name} {column}" if column in shared else column for column in part]
    table = pd.concat(parts, axis=1)
    for name in table.columns[table.columns.duplicated()]:
        raise ValueError(f"The result would have two columns {name!r}. Pass other names.")
    if how in ("left", "inner"):
        table.index = left.index[from_left]

    positions = pd.DataFrame(dict(zip(names, (from_left, from_right), strict=True)))
    report, unmatched = {}, {}
    for name, found in zip(names, partners, strict=True):
        uses = np.bincount(positions[name].to_numpy() + 1, minlength=len(found) + 1)[1:]
        tally = found >= 0, found > 0, found == 0, uses == 0, uses > 1
        report[name] = [np.count_nonzero(each) for each in tally]
        unmatched[name] = tables[name][found == 0]
    headings = ["rows", "matched", "unmatched", "lost", "multiplied"]
    return Joined(table, pd.DataFrame(report, headings).T, unmatched, positions)


def _check_matches(
    keys: pd.DataFrame, partners: np.ndarray, names: tuple[str, str], multiply: bool
) -> None:
    """Refuse to multiply rows unasked or beyond reason, before any memory is spent on them."""
    several = np.flatnonzero(partners > 1)
    if not len(several) or (multiply and partners.sum() <= MOST_MULTIPLIED_ROWS):
        return
    advice = (
        f"The limit is {MOST_MULTIPLIED_ROWS:,} rows."
        if multiply
        else "If you want the copies, pass multiply=True."
    )
    raise ValueError(
        f"This join would turn {np.count_nonzero(partners):,} rows of table {names[0]!r} into "
        f"{partners.sum():,}: {described(keys, several[0])} occurs {partners[several[0]]:,} times "
        f"in table {names[1]!r}. Add a column to the key, or make that table one row per key. "
        f"{advice}"
    )


def _positions(
    codes: list[np.ndarray], counts: np.ndarray, partners: tuple[np.ndarray, np.ndarray], how: str
) -> tuple[np.ndarray, np.ndarray]:
    """The left and right row behind each result: the left's order, then the right's unmatched."""
    copies = np.maximum(partners[0], how in ("left", "outer"))
    from_left = np.repeat(np.arange(len(copies)), copies)
    keyed = np.flatnonzero(codes[1] >= 0)
    by_key = np.r_[keyed[np.argsort(codes[1][keyed], kind="stable")], -1]
    first_partner = (counts.cumsum() - counts)[codes[0]]
    place = np.arange(len(from_left)) + (first_partner - copies.cumsum() + copies)[from_left]
    from_right = by_key[np.where(partners[0][from_left] > 0, place, -1)]
    alone = np.flatnonzero((partners[1] == 0) & (how in ("right", "outer")))
    return np.r_[from_left, np.full(len(alone), -1)], np.r_[from_right, alone]


def _take(table: pd.DataFrame, positions: np.ndarray) -> pd.DataFrame:
    """The rows at `positions`, and a row of missing values for each -1."""
    table = table.reset_index(drop=True)
    if (positions < 0).any():  # as floats, long identifiers would lose their last digits
        for name in table.select_dtypes(["integer", "bool"], exclude="timedelta"):
            table[name] = table[name].convert_dtypes()
    return table.reindex(positions).reset_index(drop=True)
