import datetime

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annlab.data.dates import DateError, looks_like_date, parse_dates


@pytest.mark.parametrize(
    "text",
    [
        *["2024-01-31", "2024/1/31", "2024.01.31", "2024年1月31日", "31/01/2024", "1/31/24"],
        *["31.01.2024", "31-01-24", "31 Jan 2024", "31-JAN-24", "31JAN2024", "31. Januar 2024"],
        *["January 31st, 2024", "Wednesday, January 31, 2024", "2024-Jan-31", "31 janv. 2024"],
    ],
)
def test_spellings_of_one_day(text):
    assert looks_like_date(text)
    assert parse_dates([text])[0] == pd.Timestamp(2024, 1, 31)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1/31/2024 12:05 AM", "2024-01-31 00:05"),
        ("1/31/2024 12:05 PM", "2024-01-31 12:05"),
        ("31.01.2024 7:05:09,5", "2024-01-31 07:05:09.5"),
        ("2024-01-31 24:00", "2024-02-01"),
        ("2024-01-31T23:00:00Z", "2024-01-31 23:00Z"),
        ("2024-01-31T23:00:00-03:30", "2024-02-01 02:30Z"),
        ("31/12/69", "1969-12-31"),
    ],
)
def test_times(text, expected):
    assert parse_dates([text])[0] == pd.Timestamp(expected)


@given(
    st.lists(
        st.datetimes(datetime.datetime(1900, 1, 1), datetime.datetime(2100, 1, 1)), min_size=1
    ),
    st.sampled_from(["%d/%m/%Y %H:%M:%S.%f", "%m-%d-%Y %I:%M:%S.%f %p", "%Y-%m-%dT%H:%M:%S.%f"]),
)
def test_what_python_writes_is_read_back(moments, spelling):
    texts = [moment.strftime(spelling) for moment in moments]
    assert parse_dates(texts, day_first=spelling.startswith("%d")).tolist() == moments


def test_other_dates_settle_the_order_and_labels_are_kept():
    values = pd.Series(["01/02/2024", None, "", "02/13/2024"], list("abcd"), name="when")
    expected = pd.Series(["2024-01-02", None, None, "2024-02-13"], list("abcd"), "M8[us]", "when")
    pd.testing.assert_series_equal(parse_dates(values), expected)


@pytest.mark.parametrize(
    ("values", "day_first", "message", "position"),
    [
        (["01/01/2024", "01/01/2024", "01/02/2024"], None, "day_first=True", 2),
        (["13/01/2024", "01/13/2024"], None, "month first, but '13/01/2024'", 1),
        (["01/13/2024"], True, "not a date with the day first", 0),
        (["2024-02-28", "2024-02-30"], None, "'2024-02-30' is not a date", 1),
        (["2024-02-28 25:00"], None, "not a date", 0),
        (["2024-02-28 10:00Z", "2024-02-28 11:00"], None, "no time zone", 1),
    ],
)
def test_doubtful_dates_are_refused(values, day_first, message, position):
    with pytest.raises(DateError, match=message) as caught:
        parse_dates(values, day_first)
    assert caught.value.position == position


@pytest.mark.parametrize("text", ["1.2.3", "20240131", "12 ABC 2024", "March", "3/4", "N1A2"])
def test_what_is_not_a_date(text):
    assert not looks_like_date(text)
