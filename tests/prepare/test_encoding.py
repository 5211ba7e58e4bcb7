import json

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import check_estimator

from annlab import load_dataset
from annlab.prepare.encoding import OneHot, Ordinal

COVER = pd.DataFrame({"cover": ["low", "high", None, "medium"], "ph": [5.0, 6.0, 7.0, np.nan]})
ORDER = {"cover": ["low", "medium", "high"]}


@pytest.mark.parametrize("encoder", [OneHot(), Ordinal()])
def test_conformance(encoder):
    check_estimator(encoder, on_skip=None)


def test_one_hot_agrees_with_pandas():
    abalone = load_dataset("abalone")
    expected = pd.get_dummies(abalone, prefix_sep="=").astype(float)
    pd.testing.assert_frame_equal(OneHot().fit_transform(abalone), expected, check_like=True)


def test_ordinal_follows_the_order():
    expected = [0, 2, np.nan, 1]
    np.testing.assert_array_equal(Ordinal(ORDER).fit_transform(COVER)["cover"], expected)
    ranked = COVER.astype({"cover": pd.CategoricalDtype(ORDER["cover"], ordered=True)})
    np.testing.assert_array_equal(Ordinal().fit_transform(ranked)["cover"], expected)


def test_the_alphabet_is_not_an_order():
    with pytest.raises(ValueError, match="'cover' has no known order"):
        Ordinal().fit(COVER)
    with pytest.raises(ValueError, match="'cover' holds 'medium'"):
        Ordinal({"cover": ["low", "high"]}).fit(COVER)


@pytest.mark.parametrize("encoder", [OneHot(), Ordinal(ORDER)])
@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_the_inverse_restores_labels_gaps_and_a_repeated_index(encoder, dtype):
    table = COVER.astype({"cover": dtype}).set_axis([7, 7, 3, 3])
    restored = encoder.inverse_transform(encoder.fit_transform(table))
    assert restored["cover"].fillna("gap").tolist() == ["low", "high", "gap", "medium"]
    pd.testing.assert_series_equal(restored["ph"], table["ph"])
    assert json.loads(json.dumps(encoder.categories_)) == encoder.categories_


def test_inexact_outputs_go_to_the_nearest_category():
    cover = COVER[["cover"]]
    assert OneHot().fit(cover).inverse_transform([[0.2, 0.7, 0.1]]).item() == "low"
    ranks = Ordinal(ORDER).fit(cover).inverse_transform([[-0.8], [1.3], [9]])
    assert ranks.ravel().tolist() == ORDER["cover"]


def test_unseen_categories():
    new = COVER.assign(cover="LOW")
    for encoder in OneHot(), Ordinal(ORDER):
        with pytest.raises(ValueError, match="'cover' holds 'LOW'"):
            encoder.fit(COVER).transform(new)
    lenient = OneHot(unseen="zeros").fit(COVER)
    assert not lenient.transform(new).filter(like="cover").any(axis=None)
    assert lenient.inverse_transform(lenient.transform(new))["cover"].isna().all()


def test_only_the_most_frequent_categories():
    encoded = OneHot(unseen="zeros", most_frequent=2).fit_transform(load_dataset("yeast")[["site"]])
    assert encoded.sum().to_dict() == {"site=CYT": 463, "site=NUC": 429}


def test_numbers_as_labels_and_arrays_of_text():
    assert OneHot(categorical=[0]).fit_transform([[7, 0.5], [2, 1.5]]).tolist() == [
        [0, 1, 0.5],
        [1, 0, 1.5],
    ]
    assert OneHot().fit_transform([["b", 0.5], ["a", 1.5]]).tolist() == [[0, 1, 0.5], [1, 0, 1.5]]


@pytest.mark.parametrize(
    ("column", "message"),
    [
        (["1.5", "2.5", "n.d.", "3"], "'bad' holds numbers, but also 'n.d.'"),
        ([1, 2, np.inf, 3], "'bad' is infinite"),
        ([None] * 4, "'bad' is missing in all"),
    ],
)
def test_a_bad_column_is_named(column, message):
    with pytest.raises(ValueError, match=message):
        OneHot().fit(COVER.assign(bad=column))


def test_an_identifier_is_refused():
    with pytest.raises(ValueError, match="'time_hour' has 8714 categories"):
        OneHot().fit(load_dataset("nyc_weather_hourly"))


def test_codes_with_a_leading_zero_are_categories_not_quantities():
    table = pd.DataFrame({"site": ["007", "120", "007"], "depth": ["7", "0.5", "0"]})
    assert list(OneHot().fit_transform(table)) == ["site=007", "site=120", "depth"]
