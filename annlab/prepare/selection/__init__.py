"""Choosing which columns to keep: filters, wrappers, embedded methods and a hybrid of them."""

from annlab.prepare.selection.embedded import LassoSelector, coefficient_path
from annlab.prepare.selection.filters import MutualInformationFilter, PearsonFilter
from annlab.prepare.selection.hybrid import HybridSelection
from annlab.prepare.selection.selector import Selector
from annlab.prepare.selection.wrappers import (
    BackwardElimination,
    ExhaustiveSearch,
    ForwardSelection,
    GeneticSelection,
    count_subsets,
)

__all__ = [
    "BackwardElimination",
    "ExhaustiveSearch",
    "ForwardSelection",
    "GeneticSelection",
    "HybridSelection",
    "LassoSelector",
    "MutualInformationFilter",
    "PearsonFilter",
    "Selector",
    "coefficient_path",
    "count_subsets",
]
