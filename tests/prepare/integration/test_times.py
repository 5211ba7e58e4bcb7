import numpy as np
import pandas as pd
import pytest

from annlab import load_dataset
from annlab.prepare import integration

NEW_YORK = "America/New_York"


@pytest.fixture(scope="module")
def weather():
    return load_dataset("nyc_weather_hourly")


def test_local_clock_times_give_the_files_own_utc(weather):
    jfk = weather.query("origin == 'JFK' and month in (3, 11)")
    typed = jfk.apply("{0.month}/{0.day}/{0.year} {0.hour}:00".format, axis=1).rename("when")
    with pytest.raises(ValueError, match=r"'when'.*2013-11-03 01:00:00 twice"):
        integration.parse_times(typed, NEW_YORK)
    local = integration.parse_times(typed, NEW_YORK, repeated="in order")
    assert (local == pd.to_datetime(jfk["time_hour"])).all()


def test_changes_of_the_clock():
    hours = [
        integration.parse_times(["2013-11-03 01:30"], NEW_YORK, repeated=which)[0].tz_convert("UTC")
        for which in ("summer", "winter")
    ]
    assert [time.hour for time in hours] == [5, 6]
    with pytest.raises(ValueError, match=r"skipped 2013-03-10 02:30.*fixed offset"):
        integration.parse_times(["2013-03-10 02:30"], NEW_YORK)
    fixed = integration.parse_times(["2013-03-10 02:30", None], "-05:00")
    assert fixed[0] == pd.Timestamp("2013-03-10 07:30Z") and pd.isna(fixed[1])
    with pytest.raises(ValueError, match=NEW_YORK):
        integration.parse_times(["2013-01-01"], "New York")


@pytest.mark.parametrize(
    ("zone", "hours"), [("+0530", 5.5), ("+05:30", 5.5), ("UTC-5", -5), ("GMT − 10", -10)]
)
def test_spellings_of_an_offset(zone, hours):
    assert integration.parse_times(["2024-01-01"], zone)[0].utcoffset() == pd.Timedelta(hours=hours)


def test_days_match_the_files_own_local_dates(weather):
    summaries = {"high": ("temp", "max"), "precip": "sum", "temp": "last"}
    shuffled = weather.sample(frac=1, random_state=0).set_axis([0] * len(weather))
    days = integration.resample(shuffled, "time_hour", "day", summaries, by="origin", zone=NEW_YORK)
    expected = weather.groupby(["origin", "month", "day"]).agg(
        high=("temp", "max"), precip=("precip", "sum"), temp=("temp", "last"), n=("day", "size")
    )
    np.testing.assert_allclose(days[["high", "precip", "temp", "readings"]], expected)
    assert days["time_hour"].iloc[0] == pd.Timestamp("2013-01-01")


@pytest.mark.parametrize(
    ("step", "rule"),
    [("15min", "15min"), ("hour", "h"), ("6h", "6h"), ("week", "W-MON"), ("month", "MS")],
)
def test_steps_match_pandas(step, rule):
    times = pd.date_range("2024-01-30", periods=1500, freq="7min")
    table = pd.DataFrame({"time": times, "x": np.arange(1500.0)})
    expected = table.resample(rule, on="time", closed="left", label="left")["x"].mean()
    found = integration.resample(table, "time", step, {"x": "mean"})
    assert found.set_index("time")["x"].to_dict() == expected.to_dict()


def test_the_repeated_hour_stays_two_hours():
    times = pd.date_range("2013-11-03 05:00Z", periods=4, freq="30min")
    table = pd.DataFrame({"time": times, "x": 1})
    assert integration.resample(table, "time", "hour", {"x": "sum"}, zone=NEW_YORK)[
        "x"
    ].tolist() == [2, 2]


def test_unmeasured_rain_is_not_zero_and_an_unnamed_station_is_kept():
    table = pd.DataFrame({"site": ["a", "b", None], "day": "2024-01-01", "rain": [1, None, 3]})
    totals = integration.resample(table, "day", "month", {"rain": "sum"}, by="site")
    np.testing.assert_array_equal(totals["rain"], [1, np.nan, 3])
    few = integration.resample(table, "day", "month", {"rain": "sum"}, by="site", min_readings=2)
    assert few["rain"].isna().all()


@pytest.mark.parametrize(
    ("step", "summaries", "options", "message"),
    [
        ("day", {"temp": "max"}, {}, "whose midnight"),
        ("day", {"precip": "sum"}, {"zone": "UTC"}, "'precip' would count that time twice"),
        ("1M", {"temp": "max"}, {"zone": "UTC"}, "step must be"),
        ("fortnight", {"temp": "max"}, {"zone": "UTC"}, "step must be"),
        ("day", {"origin": "mean"}, {"zone": "UTC"}, "'origin' holds 'EWR'"),
        ("day", {"temp": "average"}, {"zone": "UTC"}, "summary of 'temp'"),
    ],
)
def test_doubtful_requests_are_refused(weather, step, summaries, options, message):
    with pytest.raises(ValueError, match=message):
        integration.resample(weather.query("month == 1"), "time_hour", step, summaries, **options)
