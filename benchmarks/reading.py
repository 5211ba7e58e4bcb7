"""`read_table` against `pandas.read_csv`, which is told the decimal mark and the dates.

pandas is timed with the separator given, and finding it (`sep=None`). In neither case does it look
for titles, units, short rows or leading zeros.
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
    print("| file | rows | seconds | speed against pandas | against pandas with sep=None |")
    print("| --- " * 5 + "|")
    for name, content, options in files():
        sniffing = options | {"sep": None, "engine": "python"}
        jobs = {
            "annlab": partial(read, read_table, content),
            "told": partial(read, pd.read_csv, content, **options),
            "sniffing": partial(read, pd.read_csv, content, **sniffing),
        }
        rows = content.count(b"\n") - 1
        ours, told, sniffed = best_times(jobs, 1 if rows > 1e5 else 7, time.process_time).values()
        print(f"| {name} | {rows:,} | {ours:.3f} | {told / ours:.2f}x | {sniffed / ours:.2f}x |")


if __name__ == "__main__":
    main()
