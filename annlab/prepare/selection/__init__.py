"""Choosing which columns to keep: filters, wrappers, embedded methods and a hybrid of them."""

from annlab.prepare.selection.embedded import LassoSelector, coefficient_path
from annlab.prepare.selection.filters import MutualInformationFilter, PearsonFilter
from annlab.prepare.selection.selector import Selector

__all__ = [
    "LassoSelector",
    "MutualInformationFilter",
    "PearsonFilter",
    "Selector",
    "coefficient_path",
]
