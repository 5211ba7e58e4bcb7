import numpy as np
import pandas as pd
import pytest

from annlab import load_dataset
from annlab.data.datasets import dataset_names
from annlab.prepare import cleaning


@pytest.mark.parametrize(
    ("values", "sentinels"),
    [
        ([3.1, 2.7, -999, 4.0], [-999]),
        ([-3.1, 2.7, -9999, -999, 4.0], [-9999, -999]),
        ([0, 90, 360, 999], [999]),
        ([2700, 6300, 4000, -999], [-999]),
        ([1, 2, 2, 99], [99]),
        (["0.2", "<0.1", "-999"], [-999]),
        ([1010, 1012, 1015, 999], []),
        ([120, 4300, 999, 999], []),
        ([1, 3, 8, 40, 99], []),
        ([-1500, -20, -999], []),
        ([999, 999], []),
        ([np.nan], []),
    ],
)
def test_a_sentinel_is_a_code_far_from_the_other_values(values, sentinels):
    assert cleaning.find_sentinels(values) == sentinels


@pytest.mark.parametrize("name", dataset_names())
def test_real_tables_without_such_faults_are_left_as_they_are(name):
    table = load_dataset(name)
    cleaned = cleaning.clean(table)
    assert cleaned.log.empty
    pd.testing.assert_frame_equal(cleaned.table, table)


def test_values_under_a_limit_become_half_of_it_with_an_indicator():
    table = pd.DataFrame({"lead": ["<0.05", " < 1e-2", "<0,5", "≤2", "3", None]}, index=[4] * 6)
    cleaned = cleaning.substitute_limits(table)
    np.testing.assert_equal(cleaned.table["lead"].to_numpy(), [0.025, 0.005, 0.25, 1, 3, np.nan])
    assert cleaned.table["lead_under_limit"].tolist() == [1, 1, 1, 1, 0, 0]
    assert cleaned.log["old"].tolist() == table["lead"].tolist()[:4]


def test_other_text_among_numbers_is_reported_and_never_erased():
    table = pd.DataFrame({"lead": [*map(str, range(2, 40, 2)), "<1", "lost"]})
    assert cleaning.clean(table).table["lead"].tolist()[-2:] == [0.5, "lost"]
    assert "'lost'" in cleaning.audit(table).set_index("kind").loc["text_in_numbers", "message"]


def test_size_classes_are_labels_and_not_limits():
    table = pd.DataFrame({"size": ["<5", "5-10", ">10", "<5"]})
    assert cleaning.clean(table).log.empty


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_only_case_and_spacing_merge_unasked(dtype):
    labels = ["ME1", "me1", "ME 1", "ME1 ", "ME2", "AA", "Aa", "aa", None, "F"]
    table = pd.DataFrame({"site": labels}, dtype=dtype)
    merged = cleaning.merge_spellings(table).table["site"]
    assert merged.fillna("gap").tolist() == [*["ME1"] * 4, "ME2", "AA", "Aa", "aa", "gap", "F"]
    asked = cleaning.merge_spellings(table, also={"site": {"f": "FEMALE"}})
    assert asked.table["site"].iloc[-1] == "FEMALE"
    assert cleaning.audit(table).set_index("kind").loc["spelling", "count"] == 3
