"""`read_table` against `pandas.read_csv`, which is told the separator, decimal mark and dates.

pandas checks neither the count of fields in short rows nor leading zeros, so it does less.
"""

import io
import time
from functools import partial

import numpy as np
import pandas as pd
from timing import best_times

from annlab.data.reading import read_table
from annlab.locations import DATASETS


def logger_table(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(20, 5, (rows, 7)).round(2)).add_prefix("sensor_")
    table["count"] = rng.poisson(30, rows)
    table["site"] = rng.choice(["Alder", "Birch", "Cedar"], rows)
    table["time"] = pd.date_range("2020-01-01", periods=rows, freq="min")
    return table


def files():
    for name, dates in {
        "qsar_fish_toxicity": [],
        "tecator_nir": [],
        "nyc_weather_hourly": ["time_hour"],
    }.items():
        yield name, (DATASETS / f"{name}.csv").read_bytes(), {"parse_dates": dates}
    text = logger_table(1_000_000).to_csv(index=False)
    yield "logger", text.encode(), {"parse_dates": ["time"]}
    european = text.replace(",", ";").replace(".", ",").encode()
    yield "logger, decimal commas", european, {"parse_dates": ["time"], "sep": ";", "decimal": ","}


def read(reader, content, **options):
    return reader(io.BytesIO(content), **options)


def main() -> None:
    print("| file | rows | annlab (s) | pandas (s) | speed against pandas |\n" + "| --- " * 5 + "|")
    for name, content, options in files():
        jobs = {
            "annlab": partial(read, read_table, content),
            "pandas": partial(read, pd.read_csv, content, **options),
        }
        rows = content.count(b"\n") - 1
        ours, theirs = best_times(jobs, 2 if rows > 1e5 else 7, time.process_time).values()
        print(f"| {name} | {rows:,} | {ours:.3f} | {theirs:.3f} | {theirs / ours:.2f}x |")


if __name__ == "__main__":
    main()
