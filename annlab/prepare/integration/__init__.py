"""Bringing tables from several sources together, without losing or inventing a row unnoticed."""

from annlab.prepare.integration.comparison import agreement
from annlab.prepare.integration.duplicates import find_duplicates
from annlab.prepare.integration.joins import Joined, join
from annlab.prepare.integration.keys import match_keys
from annlab.prepare.integration.schema import map_schema
from annlab.prepare.integration.sources import Combined, combine
from annlab.prepare.integration.times import parse_times, resample

__all__ = [
    "Combined",
    "Joined",
    "agreement",
    "combine",
    "find_duplicates",
    "join",
    "map_schema",
    "match_keys",
    "parse_times",
    "resample",
]
