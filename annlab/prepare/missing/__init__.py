"""Missing values: why cells are missing, and what to do about them."""

from annlab.prepare.missing.imputer import Imputer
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
    "Constant",
    "Imputer",
    "Mean",
    "Median",
    "Mode",
    "Replicates",
    "drop_columns",
    "drop_rows",
]
