"""Treatments. Each returns a new table and a log of every change."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annlab.data.checks import require_columns
from annlab.prepare.cleaning import cells
from annlab.prepare.cleaning.columns import content, uninformative
from annlab.prepare.cleaning.rows import Rule, contradictions, near_duplicates, same_inputs

_LOG = ["row", "column", "old", "new", "reason"]


@dataclass(frozen=True)
class Cleaned:
    """A treated `table`, and a `log` with the row, column, old and new value of each change."""

    table: pd.DataFrame
    log: pd.DataFrame

    def __repr__(self) -> str:
        counts = self.log["reason"].value_counts(sort=False)
        lines = [f"{count:>7}  {reason}" for reason, count in counts.items()]
        rows, columns = self.table.shape
        return "\n".join([f"{rows} rows, {columns} columns, {len(self.log)} changes", *lines])


class _Edit:
    """A copy of a table that logs what is done to it."""

    def __init__(self, table: pd.DataFrame) -> None:
        self.table = require_columns(table).copy()
        self.entries: list[pd.DataFrame] = []

    def holding(self, what: str) -> list:
        return [name for name, column in self.table.items() if content(column) == what]

    def replace(self, name: object, new: pd.Series, changed: np.ndarray, reason: str) -> None:
        if changed.any():
            old, now = (
                column.to_numpy(dtype=object)[changed] for column in (self.table[name], new)
            )
            self.note(self.table.index[changed].tolist(), name, old, now, reason)
            self.table[name] = new.array

    def blank(self, name: object, changed: np.ndarray, reason: str) -> None:
        if changed.any():
            self.replace(name, self.table[name].mask(changed), changed, reason)

    def drop(self, rows: np.ndarray, reason: str) -> None:
        if rows.any():
            self.note(self.table.index[rows].tolist(), None, None, None, reason)
            self.table = self.table[~rows].copy()

    def note(self, *entry: object) -> None:
        self.entries.append(pd.DataFrame(dict(zip(_LOG, entry, strict=True)), dtype=object))

    def done(self) -> Cleaned:
        return Cleaned(self.table, _joined(self.entries))


def _joined(logs: list[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat([pd.DataFrame(columns=_LOG, dtype=object), *logs], ignore_index=True)


def indicator_name(name: object) -> str:
    return f"{name}_under_limit"


def substitute_limits(table: pd.DataFrame) -> Cleaned:
    """Replace each "<L" by L/2, and add a column of 0 and 1 that says where."""
    edit = _Edit(table)
    for name in edit.holding("number"):
        readings = cells.read_numbers(table[name])
        if readings.under_limit.any():
            new = pd.Series(readings.values)
            if readings.stray.any():  # other text is not this treatment's to remove
                new = new.astype(object).mask(readings.stray, table[name].to_numpy(dtype=object))
            edit.replace(name, new, readings.under_limit, "under a detection limit: half the limit")
            place = edit.table.columns.get_loc(name) + 1
            edit.table.insert(place, indicator_name(name), readings.under_limit.astype(int))
    return edit.done()


def replace_sentinels(table: pd.DataFrame) -> Cleaned:
    """Mark as missing each code that `find_sentinels` finds."""
    edit = _Edit(table)
    for name in edit.holding("number"):
        values = cells.read_numbers(table[name]).values
        edit.blank(name, np.isin(values, cells.find_sentinels(values)), "sentinel: now missing")
    return edit.done()


def merge_spellings(table: pd.DataFrame, also: Mapping[str, Mapping] | None = None) -> Cleaned:
    """Give labels that differ only in case or spacing their commonest spelling.

    Other labels merge only if you ask: `also={"Sex": {"F": "FEMALE"}}`.
    """
    also = also or {}
    edit = _Edit(require_columns(table, *also))
    for name in dict.fromkeys([*edit.holding("category"), *also]):
        spellings = cells.usual_spellings(table[name])
        for label, wanted in also.get(name, {}).items():
            spellings[cells.label_key(label)] = wanted
        new = cells.respelled(table[name], spellings)
        changed = table[name].notna() & (table[name].astype(object) != new.astype(object))
        edit.replace(name, new, changed.to_numpy(), "spelling merged")
    return edit.done()


def enforce(table: pd.DataFrame, rules: Iterable[Rule]) -> Cleaned:
    """Mark as missing the cells that break a rule: all of them, since any could be wrong."""
    edit = _Edit(table)
    for rule in rules:
        broken = rule.broken(edit.table).to_numpy()
        for name in rule.columns:
            edit.blank(name, broken, f"breaks: {rule.description}")
    return edit.done()


def drop_duplicates(table: pd.DataFrame, tolerance: float = 0, ignore: Iterable = ()) -> Cleaned:
    """Keep the first of rows that are equal or, given a `tolerance`, near (`near_duplicates`)."""
    edit = _Edit(table)
    edit.drop(near_duplicates(table, tolerance, ignore).to_numpy(), "duplicate row dropped")
    return edit.done()


def drop_uninformative(table: pd.DataFrame, keep: Iterable = ()) -> Cleaned:
    """Drop the constant and identifier columns, except those in `keep`."""
    keep = list(keep)
    edit = _Edit(require_columns(table, *keep))
    for name, column in table.drop(columns=keep).items():
        if kind := uninformative(column, content(column)):
            edit.note([None], name, None, None, f"{kind} column dropped")
            del edit.table[name]
    return edit.done()


def resolve_contradictions(table: pd.DataFrame, target: str, ignore: Iterable = ()) -> Cleaned:
    """Merge rows with the same inputs but different targets into the first of them.

    It takes the mean of a numeric target, or the commonest label. On a tie the label is missing.
    """
    ignore = list(ignore)
    edit = _Edit(table)
    disputed = contradictions(table, target, ignore).to_numpy()
    groups = same_inputs(table, target, ignore)
    later = disputed & pd.Series(groups).duplicated().to_numpy()
    answers = table[target].reset_index(drop=True)
    numeric = pd.api.types.is_numeric_dtype(answers)
    answers = answers.astype(float if numeric else object)
    agreed = answers[disputed].groupby(groups[disputed]).transform("mean" if numeric else _majority)
    edit.replace(target, answers.mask(disputed, agreed), disputed & ~later, "contradiction merged")
    edit.drop(later, "contradictory row dropped")
    return edit.done()


def _majority(labels: pd.Series) -> object:
    commonest = labels.mode()
    return commonest.iloc[0] if len(commonest) == 1 else np.nan


def clean(table: pd.DataFrame, rules: Iterable[Rule] = ()) -> Cleaned:
    """Treat detection limits, sentinels, spellings and broken `rules`, in that order.

    No row or column is dropped: two equal rows may be two real animals, so that is your decision.

    >>> clean(pd.DataFrame({"lead": ["0.4", "<0.1", "-999"]})).table
       lead  lead_under_limit
    0  0.40                 0
    1  0.05                 1
    2   NaN                 0
    """
    logs = []
    for treat in (substitute_limits, replace_sentinels, merge_spellings):
        step = treat(table)
        table = step.table
        logs.append(step.log)
    step = enforce(table, rules)
    return Cleaned(step.table, _joined([*logs, step.log]))
