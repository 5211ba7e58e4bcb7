"""Checked integration against the nearest unchecked pandas: python benchmarks/integration.py."""

import time

import pandas as pd
from timing import best_times

from annlab import load_dataset
from annlab.prepare import integration

ZONE, KEY = "America/New_York", ["origin", "time_hour"]


def jobs(copies):
    one = load_dataset("nyc_weather_hourly")
    one["time_hour"] = pd.to_datetime(one["time_hour"])
    stations = (one.assign(origin=one["origin"] + str(copy)) for copy in range(copies))
    table = pd.concat(stations, ignore_index=True)
    left = table.drop(columns=["temp", "dewp"])
    right = table[[*KEY, "temp", "dewp"]].sample(frac=0.9, random_state=0)
    other = table[[*KEY, "temp", "dewp"]].sample(frac=0.9, random_state=1)

    def days_by_pandas():
        day = table["time_hour"].dt.tz_convert(ZONE).dt.tz_localize(None).dt.floor("D")
        return table.groupby(["origin", day]).agg({"temp": "max", "humid": "mean"})

    return len(table), {
        "join": (
            lambda: integration.join(left, right, KEY),
            lambda: left.merge(right, "left", KEY, validate="many_to_one", indicator=True),
        ),
        "resample": (
            lambda: integration.resample(
                table, "time_hour", "day", {"temp": "max", "humid": "mean"}, by="origin", zone=ZONE
            ),
            days_by_pandas,
        ),
        "combine": (
            lambda: integration.combine({"a": right, "b": other}, KEY, "first"),
            lambda: right.set_index(KEY).combine_first(other.set_index(KEY)).reset_index(),
        ),
    }


if __name__ == "__main__":
    print("| task | rows | annlab (s) | pandas (s) | speed-up |\n| --- | --- | --- | --- | --- |")
    for copies in (1, 10):
        rows, tasks = jobs(copies)
        for name, (ours, theirs) in tasks.items():
            a, b = best_times({"ours": ours, "theirs": theirs}, 3, time.process_time).values()
            print(f"| {name} | {rows:,} | {a:.3f} | {b:.3f} | {b / a:.2f} |")
