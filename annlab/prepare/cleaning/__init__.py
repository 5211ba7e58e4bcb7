"""Data cleaning: first identify the faults of a table, then treat them and keep a log."""

from annlab.prepare.cleaning.cells import find_sentinels
from annlab.prepare.cleaning.cleaner import Cleaner
from annlab.prepare.cleaning.columns import feature_kinds
from annlab.prepare.cleaning.findings import audit
from annlab.prepare.cleaning.rows import Rule, at_most, contradictions, near_duplicates, within
from annlab.prepare.cleaning.treatments import (
    Cleaned,
    clean,
    drop_duplicates,
    drop_uninformative,
    enforce,
    merge_spellings,
    replace_sentinels,
    resolve_contradictions,
    substitute_limits,
)

__all__ = [
    "Cleaned",
    "Cleaner",
    "Rule",
    "at_most",
    "audit",
    "clean",
    "contradictions",
    "drop_duplicates",
    "drop_uninformative",
    "enforce",
    "feature_kinds",
    "find_sentinels",
    "merge_spellings",
    "near_duplicates",
    "replace_sentinels",
    "resolve_contradictions",
    "substitute_limits",
    "within",
]
