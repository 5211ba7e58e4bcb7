import json

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import check_estimator

from annlab.prepare.cleaning import Cleaner

TRAIN = pd.DataFrame(
    {"site": ["Weir", "Weir", "Bog"], "lead": ["<0.1", "0.4", "-999"], "soil": [1, 7, 7]}
)


def test_it_is_a_scikit_learn_transformer():
    assert {result["status"] for result in check_estimator(Cleaner(), on_skip=None)} <= {
        "passed",
        "skipped",
    }


def test_new_rows_are_treated_by_what_the_training_rows_taught():
    restored = Cleaner()
    learned = Cleaner(categories=["soil"]).fit(TRAIN).columns_
    restored.columns_, restored.feature_names_in_ = json.loads(json.dumps(learned)), TRAIN.columns
    new = pd.DataFrame(
        {"site": ["WEIR ", "Fen"], "lead": [9999, 0.2], "soil": [7, np.nan]}, index=["p", "q"]
    )
    expected = pd.DataFrame(
        {
            "site": ["Weir", "Fen"],
            "lead": [np.nan, 0.2],
            "lead_under_limit": 0,
            "soil": ["7", np.nan],
        },
        index=["p", "q"],
    )
    pd.testing.assert_frame_equal(
        restored.transform(new), expected, check_dtype=False, check_column_type=False
    )


def test_a_column_can_be_left_untreated():
    assert Cleaner(untreated=["lead"]).fit_transform(TRAIN)["lead"].tolist() == [0.05, 0.4, -999]


def test_text_in_a_column_of_numbers_is_named():
    with pytest.raises(ValueError, match=r"'lead'.*'lost' in row 0"):
        Cleaner().fit(TRAIN).transform(TRAIN.assign(lead="lost"))
