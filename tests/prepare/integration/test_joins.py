import sqlite3
from collections import Counter
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annlab.prepare import integration

KEYS = st.lists(st.tuples(st.sampled_from(["a", "b", None]), st.integers(0, 1)), max_size=7)


def by_sqlite(left, right, how):
    with closing(sqlite3.connect(":memory:")) as base:
        for name, keys in [("l", left), ("r", right)]:
            base.execute(f"create table {name} (id, site, year)")
            base.executemany(
                f"insert into {name} values (?, ?, ?)", [(i, *k) for i, k in enumerate(keys)]
            )
        query = "select l.id, r.id from {} join {} using (site, year)"
        inner, all_left, all_right = (
            set(base.execute(query.format(*sides)))
            for sides in [("l", "r"), ("l left", "r"), ("r left", "l")]
        )
    return {"inner": inner, "left": all_left, "right": all_right, "outer": all_left | all_right}[
        how
    ]


@pytest.mark.parametrize("how", ["inner", "left", "right", "outer"])
@given(left=KEYS, right=KEYS)
def test_rows_and_report_match_sqlite(how, left, right):
    left, right = [*left, ("a", 0)], [("a", 0), *right]
    tables = [
        pd.DataFrame(keys, columns=["site", "year"]).assign(id=range(len(keys)))
        for keys in (left, right)
    ]
    joined = integration.join(*tables, ["site", "year"], how, multiply=True)
    rows = joined.table.astype(object).where(joined.table.notna(), None)
    pairs = list(zip(rows["left id"], rows["right id"], strict=True))
    assert Counter(pairs) == Counter(by_sqlite(left, right, how))
    keys = [right[r] if at is None else left[at] for at, r in pairs]
    assert list(zip(rows["site"], rows["year"], strict=True)) == keys
    for side, (name, source) in enumerate([("left", left), ("right", right)]):
        uses = [sum(pair[side] == row for pair in pairs) for row in range(len(source))]
        assert joined.report.loc[name, "lost"] == uses.count(0)
        assert joined.report.loc[name, "multiplied"] == sum(use > 1 for use in uses)


def test_labels_long_identifiers_and_unmatched_rows_survive():
    left = pd.DataFrame({"site": pd.array([1, 2], dtype="Int64")}, index=["x", "x"])
    right = pd.DataFrame({"site": [1.0, 3.0], "tag": [2**60 + 1, 5]})
    joined = integration.join(left, right, "site")
    assert joined.table.index.tolist() == ["x", "x"]
    assert joined.table["tag"].tolist() == [2**60 + 1, pd.NA]
    assert [rows["site"].tolist() for rows in joined.unmatched.values()] == [[2], [3]]


def test_one_instant_matches_across_zones_and_categories_match_text():
    utc = pd.date_range("2024-01-01", periods=2, tz="UTC")
    left = pd.DataFrame({"time": utc, "site": pd.Categorical(["a", "b"])})
    right = pd.DataFrame({"time": utc.tz_convert("Asia/Tokyo"), "site": ["a", "b"], "x": [1, 2]})
    assert integration.join(left, right, ["time", "site"], "outer").table["x"].tolist() == [1, 2]


@pytest.mark.parametrize("how", ["inner", "left", "right", "outer"])
def test_an_empty_table(how):
    full = pd.DataFrame({"site": ["a"], "x": [1]})
    assert len(integration.join(full, full[:0], "site", how).table) == (how in ("left", "outer"))
    assert len(integration.join(full[:0], full, "site", how).table) == (how in ("right", "outer"))


@pytest.mark.parametrize(
    ("left", "right", "message"),
    [
        (["a", "b"], ["a", "a"], "1 rows of table 'left' into 2: site = a occurs 2 times"),
        (["7"], [7], "'site' holds text in table 'left' but numbers in table 'right'"),
        (["2024-01-01"], pd.to_datetime(["2024-01-01"]), "'site' holds text.*but times"),
        (pd.to_datetime(["2024"], utc=True), pd.to_datetime(["2024"]), "with a zone"),
        (["JFK", "jfk "], ["JFK"], "'site' has 'jfk ' in table 'left' but 'JFK'"),
        (["a"], ["b"], "No key is in both tables"),
        ([2**60 + 1], [2.0**60], "'site' holds keys too long"),
    ],
)
def test_doubtful_joins_are_refused(left, right, message):
    with pytest.raises(ValueError, match=message):
        integration.join(pd.DataFrame({"site": left}), pd.DataFrame({"site": right}), "site")


def test_converted_depths_match_typed_ones():
    depths = np.arange(1, 500)
    converted, typed = (pd.DataFrame({"depth": x}) for x in (depths * 0.01, depths / 100))
    assert not converted.equals(typed)
    assert len(integration.join(converted, typed, "depth", "inner").table) == len(depths)


def test_exact_accepts_keys_that_differ_in_case():
    plots = pd.DataFrame({"plot": ["a", "A"]})
    assert len(integration.join(plots, plots[:1], "plot", "inner", exact=True).table) == 1


def test_an_explosion_is_refused_before_it_happens():
    table = pd.DataFrame({"year": np.full(100_000, 2013)})
    with pytest.raises(ValueError, match=r"into 10,000,000,000.*limit"):
        integration.join(table, table, "year", multiply=True)


def test_only_spelling_is_matched_unasked():
    found = integration.match_keys(
        ["ME1", "me 1", "ME2", "xyz", "ab", None], ["ME1", "AB", "Ab"], 0.6
    )
    assert found["kind"].tolist() == ["same", "spelling", "alike", "none", "ambiguous"]
    assert found["match"].dropna().to_dict() == {"ME1": "ME1", "me 1": "ME1"}
    assert found.loc["ME2", "suggestion"] == "ME1"
    with pytest.raises(ValueError, match="similarity=1"):
        integration.match_keys(range(3000), range(3000, 6000))
