import numpy as np
import pandas as pd
import pytest

from annlab.data import checks
from annlab.data.standardising import mean_and_deviation

TABLE = pd.DataFrame({"Depth": [1], 2: [3]})


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: checks.whole_number("k", 2.0), "k must be a whole number of at least 1, not 2.0"),
        (lambda: checks.whole_number("k", True), "not True"),
        (lambda: checks.whole_number("k", 4, 3, "it is short"), "it is short. The most is 3"),
        (lambda: checks.share("level", 1), "level is a share between 0 and 1"),
        (lambda: checks.share("rate", np.nan, ends=True), "not nan"),
        (lambda: checks.one_of("side", ["low"], {"low": 1}), "side must be one of 'low'"),
        (lambda: checks.require_columns(TABLE, "depth"), "Did you mean 'Depth'"),
        (
            lambda: checks.require_columns(TABLE, 7, called="X"),
            "X has no column 7. It has 'Depth', 2",
        ),
        (lambda: checks.require_columns(TABLE[[2, 2]]), "more than one column named"),
    ],
)
def test_the_fault_is_named(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()


@pytest.mark.parametrize("scale", [True, False])
def test_rounding_error_is_never_magnified(scale):
    values = np.column_stack([np.full(49, 0.1), np.resize([0.3, 0.1 + 0.2], 49)])
    mean, deviation = mean_and_deviation(values, scale=scale)
    assert (mean[0], deviation.tolist()) == (0.1, [1, 1])
