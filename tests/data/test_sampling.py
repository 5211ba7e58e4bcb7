import pytest

from annlab import load_dataset
from annlab.data.sampling import visits


def test_visits_keep_to_the_schedule_and_never_repeat():
    sample = visits(load_dataset("nyc_weather_hourly"), 150, [2, 3], [6], random_state=0)
    assert (set(sample["month"]), set(sample["hour"])) == ({2, 3}, {6})
    assert sample.index.nunique() == 150


def test_more_visits_than_the_schedule_has_hours_are_refused():
    with pytest.raises(ValueError, match="allows 1 to 84 visits"):
        visits(load_dataset("nyc_weather_hourly"), 100, [2], [6])
