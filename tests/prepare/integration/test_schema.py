import pandas as pd
import pytest

from annlab import read_table
from annlab.prepare import integration


def test_units_come_from_the_name_or_the_argument_and_nothing_is_dropped():
    table = pd.DataFrame({"Mass [lb]": [1], "t": [50], "note": ["x"], "d13C (VPDB)": [-25]})
    names = {"Mass [lb]": "mass (g)", "t": "air (°C)", "d13C (VPDB)": "carbon (VPDB)"}
    mapped = integration.map_schema(table, names, units={"t": "degF"})
    assert mapped.iloc[0].to_dict() == pytest.approx(
        {"mass (g)": 453.59237, "air (°C)": 10, "note": "x", "carbon (VPDB)": -25}
    )
    assert table["t"].tolist() == [50]


def test_a_files_row_of_units_is_used_once(tmp_path):
    path = tmp_path / "logger.csv"
    path.write_text("air,depth\n°F,ft\n50,1\n59,2\n68,3\n", encoding="utf-8")
    mapped = integration.map_schema(read_table(path), {"air": "air (°C)"})
    assert mapped["air (°C)"].tolist() == pytest.approx([10, 15, 20])
    assert mapped.attrs["units"] == {"depth": "ft"}


@pytest.mark.parametrize(
    ("names", "units", "message"),
    [
        ({"tmp": "air"}, None, "no column 'tmp'. Did you mean 'temp'"),
        ({"temp": "air (°C)"}, None, "'temp' is to be in °C, but its present unit is not given"),
        ({"temp": "air"}, {"temp": "°F"}, "'temp' is in °F, but has no new name with a unit"),
        ({"temp": "air (mm)"}, {"temp": "°F"}, "'temp' from °F"),
        ({"temp": "dewp"}, None, "more than one column named 'dewp'"),
    ],
)
def test_doubtful_mappings_are_refused(names, units, message):
    with pytest.raises(ValueError, match=message):
        integration.map_schema(pd.DataFrame({"temp": [50], "dewp": [40]}), names, units)
