"""Missing values: why cells are missing, and what to do about them.

Every imputer learns from training rows (`fit`) and fills the gaps of any rows (`transform`), in
numeric and categorical columns alike. None changes an observed value or drops a row or column.
"""

from annlab.prepare.missing.comparison import compare
from annlab.prepare.missing.expected_loss import ExpectedLossRegressor
from annlab.prepare.missing.imputer import Imputer
from annlab.prepare.missing.mechanisms import MECHANISMS, hide, little_test, patterns
from annlab.prepare.missing.modelled import Forest, Neighbours, Regression
from annlab.prepare.missing.multiple import ChainedEquations, DataAugmentation
from annlab.prepare.missing.pooling import pool
from annlab.prepare.missing.searched import Autoencoder, ForestBounded, ForestCorrected, NeuroFuzzy
from annlab.prepare.missing.simple import (
    Constant,
    Mean,
    Median,
    Mode,
    Replicates,
    drop_columns,
    drop_rows,
)

__all__ = [
    "MECHANISMS",
    "Autoencoder",
    "ChainedEquations",
    "Constant",
    "DataAugmentation",
    "ExpectedLossRegressor",
    "Forest",
    "ForestBounded",
    "ForestCorrected",
    "Imputer",
    "Mean",
    "Median",
    "Mode",
    "Neighbours",
    "NeuroFuzzy",
    "Regression",
    "Replicates",
    "compare",
    "drop_columns",
    "drop_rows",
    "hide",
    "little_test",
    "patterns",
    "pool",
]
