import numpy as np
import pandas as pd
import pytest
from scipy import constants

from annlab import load_dataset
from annlab.prepare import units


@pytest.mark.parametrize(
    ("source", "target", "factor"),
    [
        ("in", "m", constants.inch),
        ("ft", "m", constants.foot),
        ("mi", "m", constants.mile),
        ("mph", "m/s", constants.mph),
        ("knots", "m/s", constants.knot),
        ("km/h", "m/s", constants.kmh),
        ("lb", "kg", constants.pound),
        ("oz", "kg", constants.ounce),
        ("psi", "Pa", constants.psi),
        ("atm", "mbar", constants.atm / 100),
        ("mmHg", "Pa", constants.mmHg),
        ("inHg", "Pa", constants.mmHg * 25.4),
        ("acre", "m²", constants.acre),
        ("ha", "m^2", constants.hectare),
        ("cfs", "L/s", constants.foot**3 / constants.liter),
        ("\N{MICRO SIGN}g/L", "g/m3", 1e-3),
        ("Mg", "mg", 1e9),
    ],
)
def test_sizes_match_scipy(source, target, factor):
    assert units.convert(1, source, target) == pytest.approx(factor, rel=1e-6)


@pytest.mark.parametrize("source", "CFK")
@pytest.mark.parametrize("target", "CFK")
def test_temperatures_match_scipy(source, target):
    expected = constants.convert_temperature([-40, 0, 37], source, target)
    assert units.convert([-40, 0, 37], source, target) == pytest.approx(expected)
    assert units.convert(37, source, target, difference=True) == pytest.approx(np.diff(expected)[1])


def test_a_series_keeps_its_labels_and_gaps():
    given = pd.Series([32, None, 212], index=list("aab"), name="t", dtype="Int64")
    expected = pd.Series([0, np.nan, 100], index=list("aab"), name="t")
    pd.testing.assert_series_equal(units.convert(given, "ºF", "℃"), expected)


@pytest.mark.parametrize(
    ("values", "source", "target", "message"),
    [
        ([1], "mph", "mm", r"'wind' from mph \(speed\) to mm \(length\)"),
        ([1], "MPH", "m/s", "'wind'.*Did you mean 'mph'"),
        ([1, "calm"], "mph", "m/s", "'wind' holds 'calm'"),
        ([1, np.inf], "mph", "m/s", "'wind' is infinite"),
    ],
)
def test_bad_input_is_named(values, source, target, message):
    with pytest.raises(ValueError, match=message):
        units.convert(pd.Series(values, name="wind"), source, target)


def test_mix_ups_are_noticed_and_honest_differences_are_not():
    weather = load_dataset("nyc_weather_hourly").pivot(index="time_hour", columns="origin")
    for column, old, new in [("temp", "°F", "°C"), ("precip", "in", "mm"), ("visib", "km", "m")]:
        here, there = weather[column, "JFK"], weather[column, "LGA"]
        assert units.likely_mix_up(here, there) is None
        assert units.likely_mix_up(here, units.convert(here, old, new).round(1)) is not None
    assert units.likely_mix_up(weather["wind_speed", "EWR"], weather["wind_speed", "JFK"]) is None
