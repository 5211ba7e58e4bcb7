"""Hyper-parameter search: four methods that share one space, one budget and one table."""

from annlab.evaluate.search.estimators import (
    CoordinateSearch,
    GridSearch,
    HalvingSearch,
    RandomSearch,
    Search,
    nested_cross_validate,
)
from annlab.evaluate.search.methods import minimise
from annlab.evaluate.search.space import LogRange, Range

__all__ = [
    "CoordinateSearch",
    "GridSearch",
    "HalvingSearch",
    "LogRange",
    "RandomSearch",
    "Range",
    "Search",
    "minimise",
    "nested_cross_validate",
]
