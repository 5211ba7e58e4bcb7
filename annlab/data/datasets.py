"""The real tables that come with the course."""

import pandas as pd

from annlab.locations import DATASETS


def dataset_names() -> list[str]:
    """The names that `load_dataset` knows."""
    return sorted(path.stem for path in DATASETS.glob("*.csv"))


def load_dataset(name: str) -> pd.DataFrame:
    """Load a bundled table, faults and all. Nothing is downloaded.

    Parameters
    ----------
    name : str
        One of "abalone", "cell_segmentation", "landsat_soil", "noaa_weather_daily",
        "nyc_weather_hourly", "penguins_raw", "qsar_fish_toxicity", "tecator_nir" and "yeast".
        `datasets/SOURCES.md` gives each table's columns, credit and terms of use.

    Examples
    --------
    >>> load_dataset("qsar_fish_toxicity").shape
    (908, 7)
    """
    known = dataset_names()
    if name not in known:
        raise ValueError(f"There is no data set named {name!r}. Choose from: {', '.join(known)}.")
    return pd.read_csv(DATASETS / f"{name}.csv")
