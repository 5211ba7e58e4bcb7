import pytest

import annlab
from annlab.data.datasets import dataset_names
from annlab.locations import DATASETS

PUBLISHED_SHAPES = {
    "abalone": (4177, 9),
    "cell_segmentation": (2019, 58),
    "landsat_soil": (6435, 38),
    "noaa_weather_daily": (2922, 7),
    "nyc_weather_hourly": (26115, 15),
    "penguins_raw": (344, 17),
    "qsar_fish_toxicity": (908, 7),
    "tecator_nir": (215, 103),
    "yeast": (1484, 10),
}


def test_every_table_loads_with_its_published_shape():
    assert {name: annlab.load_dataset(name).shape for name in dataset_names()} == PUBLISHED_SHAPES


@pytest.mark.parametrize("name", ["fish", "../pyproject", "", None])
def test_an_unknown_name_lists_the_known_ones(name):
    with pytest.raises(ValueError, match=r"abalone, cell_segmentation.*yeast"):
        annlab.load_dataset(name)


def test_sources_cover_every_table_and_keep_the_tecator_note():
    sources = (DATASETS / "SOURCES.md").read_text(encoding="utf-8")
    assert all(f"## {name}.csv" in sources for name in dataset_names())
    assert "redistributed as long as this permission note is attached" in sources
