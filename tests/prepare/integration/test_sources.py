import numpy as np
import pandas as pd
import pytest

from annlab.prepare import integration

pytestmark = pytest.mark.filterwarnings("error")


def sources_of(**values):
    return {name: pd.DataFrame({"id": range(len(x)), "x": x}) for name, x in values.items()}


@pytest.mark.parametrize("rule", ["first", "mean", "median", "vote", "missing"])
def test_rules_match_pandas(rule):
    rng = np.random.default_rng(0)
    wide = pd.DataFrame(rng.integers(10, 14, (60, 4)), columns=list("abcd")).mask(
        rng.random((60, 4)) < 0.4
    )
    sources = {
        n: wide[n].rename("x").rename_axis("id").reset_index().sample(frac=1, random_state=rng)
        for n in wide
    }
    first, spread = wide.bfill(axis=1)["a"], wide.max(axis=1) - wide.min(axis=1)
    expected = {
        "first": first,
        "mean": wide.mean(axis=1),
        "median": wide.median(axis=1),
        "vote": wide.apply(lambda row: max(row, key=lambda value: (row == value).sum()), axis=1),
        "missing": first.mask(spread > 1),
    }[rule]
    result = integration.combine(sources, "id", rule, tolerance=1)
    values = result.table.set_index("id")["x"].sort_index()
    np.testing.assert_allclose(values, expected)
    assert set(result.conflicts["id"]) == set(wide.index[spread > 1])
    for key, origin in result.provenance.itertuples(index=False):
        named = np.nan if pd.isna(origin) else wide.loc[key, origin.split(" + ")].mean()
        assert named == pytest.approx(values[key], nan_ok=True)


def test_every_key_and_column_is_kept_with_its_type():
    field = pd.DataFrame({"id": [1, 2, 2], "sex": ["F", None, None], "tag": [2**60 + 1, 7, 7]})
    lab = pd.DataFrame({"id": [2, 3], "sex": ["M", "F"], "seen": pd.to_datetime(["2024", None])})
    result = integration.combine({"field": field, "lab": lab}, "id")
    assert result.table["sex"].tolist() == ["F", "M", "F"]
    assert result.table["tag"].tolist() == [2**60 + 1, 7, pd.NA]
    assert result.table["seen"].dtype.kind == "M"
    assert result.provenance["sex"].tolist() == ["field", "lab", "lab"]
    assert result.report.to_numpy().tolist() == [[3, 1, 1, 3], [2, 0, 1, 3]]
    assert "3 rows, with 0 conflicts" in repr(result)


def test_text_is_settled_by_vote_and_an_empty_column_is_filled():
    sources = sources_of(a=["F"], b=["M"], c=["M"], d=[np.nan], e=[])
    assert integration.combine(sources, "id", {"x": "vote"}).table["x"].tolist() == ["M"]
    gaps = sources_of(a=[None, None], b=pd.array([1, None], dtype="Int64"), c=[2.0, 4.0])
    assert integration.combine(gaps, "id", "mean").table["x"].tolist() == [1.5, 4]


def renamed(first, second):
    tables = sources_of(a=[1], b=[1])
    return {
        n: t.rename(columns={"x": new})
        for (n, t), new in zip(tables.items(), (first, second), strict=True)
    }


@pytest.mark.parametrize(
    ("sources", "rule", "message"),
    [
        (
            sources_of(a=[1, 2], b=[1, 3]),
            None,
            "column 'x' for 1 keys. At id = 1, 'a' has 2 and 'b' has 3",
        ),
        (sources_of(a=[50, 59, 68, 77, 86], b=[10, 15, 21, 25, 30]), "mean", "'x'.*°F against °C"),
        (sources_of(a=[1, 2, 3, 4, 5], b=[990, 2100, 3000, 4000, 5000]), "first", "1/1,000"),
        (renamed("air (°C)", "air (°F)"), "mean", "'air' differs in its unit"),
        (renamed("air (°C)", "air"), "mean", "'air' differs in its unit"),
        (sources_of(a=[1], b=["<0.05"]), "mean", "'x' holds numbers.*but text"),
        (sources_of(a=[1], b=[np.inf]), "mean", "'x' is infinite"),
        (sources_of(a=["F"], b=["M"]), "mean", "'x' is not numeric"),
        (sources_of(a=[1], b=[2]), {"y": "mean"}, "setting for column 'y'"),
        (sources_of(a=[1], b=[2]), "last", "rule must be"),
        (
            {"a": pd.DataFrame({"id": [1, 1], "x": [1, 2]})},
            "mean",
            "'a' has different rows for id = 1",
        ),
        ({"a": pd.DataFrame({"id": [1, None], "x": 1})}, "mean", "missing in 1 rows of 'a'"),
    ],
)
def test_doubtful_combinations_are_refused(sources, rule, message):
    with pytest.raises(ValueError, match=message):
        integration.combine(sources, "id", rule)


def test_agreement_pairs_by_label():
    first = pd.Series({"a": 1, "b": 2, "c": 6, "d": None, "e": 9})
    second = pd.Series({"c": 4, "b": 3, "a": 1, "d": 5}, name="lab")
    assert integration.agreement(first, second).tolist() == pytest.approx(
        [3, 1 / 3, 1, first.corr(second)]
    )
    with pytest.raises(ValueError, match="'lab' does not vary"):
        integration.agreement(first, second * 0)


def test_duplicates_match_a_comparison_of_all_pairs():
    rng = np.random.default_rng(0)
    a, b = (
        pd.DataFrame(
            {
                "species": rng.choice(np.array(["tern", "gull", None]), 80),
                "east": np.where(rng.random(80) < 0.1, np.nan, rng.integers(0, 9, 80) / 10),
                "time": pd.Timestamp("2024-05-01")
                + pd.to_timedelta(rng.integers(0, 90, 80), "min"),
            },
            index=range(start, start + 80),
        )
        for start in (0, 100)
    )
    found = integration.find_duplicates({"a": a, "b": b}, "species", {"east": 0.1, "time": "10min"})
    every = a.dropna().reset_index().merge(b.dropna().reset_index(), on="species")
    near = (every["east_x"] - every["east_y"]).abs() < 0.15
    twins = every[near & ((every["time_x"] - every["time_y"]).abs() <= pd.Timedelta("10min"))]
    assert len(twins) > 20
    assert found[["row", "other row"]].to_numpy().tolist() == sorted(
        twins[["index_x", "index_y"]].to_numpy().tolist()
    )


def test_too_many_duplicates_are_refused():
    table = pd.DataFrame({"year": [2013] * 3000})
    with pytest.raises(ValueError, match="9,000,000 pairs"):
        integration.find_duplicates({"a": table, "b": table}, "year")
