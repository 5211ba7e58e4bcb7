import io
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from annlab import Study

FIXTURES = Path(__file__).parent / "version_1"


@pytest.fixture
def saved(fitted, tmp_path):
    fitted.save(tmp_path / "model.annlab")
    return tmp_path / "model.annlab"


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    document = json.loads(parts["model.json"])
    change(document, parts)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (parts | {"model.json": json.dumps(document)}).items():
            archive.writestr(name, content)


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


@pytest.mark.parametrize(
    "settings",
    [
        {"impute": "mean", "transform": "range", "reduce": "pca"},
        {"impute": "mode", "transform": "yeo_johnson", "reduce": "pls", "features": 2},
        {"reduce": "pearson", "features": 2},
        {"reduce": "mutual_information", "features": 2},
        {"reduce": "lasso"},
    ],
)
def test_every_method_reloads_to_identical_predictions(quick, table, tmp_path, settings):
    table = table.assign(y=np.where(table["z"] > 0, "wet", "dry")).rename(columns={"x": "kind"})
    table.loc[::9, "kind"] = np.nan
    study = quick(networks=[{"hidden": (3,), "epochs": 3}], **settings).fit(table)
    study.save(tmp_path / "model")
    loaded = Study.load(tmp_path / "model")
    pd.testing.assert_frame_equal(loaded.predict(table), study.predict(table), check_exact=True)
    pd.testing.assert_frame_equal(loaded.findings_, study.findings_)
    assert repr(loaded) == repr(study)


@pytest.mark.parametrize("task", ["regression", "classification"])
def test_a_file_of_version_1_predicts_as_it_did_when_written(task):
    """Never write these files again: users hold files like them. Raise the version instead."""
    predicted = Study.load(FIXTURES / f"{task}.annlab").predict(pd.read_csv(FIXTURES / "rows.csv"))
    pd.testing.assert_frame_equal(predicted, pd.read_csv(FIXTURES / f"{task}.csv"), rtol=1e-6)


def test_a_newer_file_asks_for_a_newer_annlab(saved):
    rewrite(saved, lambda document, _: document.update(version=2, model="unknown"))
    with pytest.raises(ValueError, match=r"version 2 .* Install a newer annlab"):
        Study.load(saved)


@pytest.mark.parametrize(
    "change",
    [
        lambda document, _: document.pop("model"),
        lambda document, _: document["model"].update(kind="os.system"),
        lambda document, _: document["settings"].update(colour="red"),
        lambda _, parts: parts.pop("arrays/0.npy"),
        lambda _, parts: parts.update({"arrays/1.npy": npy(np.zeros(17))}),
        lambda _, parts: parts.update({"arrays/1.npy": npy(np.array([{}], object))}),
    ],
    ids=["no model", "unknown kind", "unknown setting", "no array", "wrong shape", "pickled array"],
)
def test_faulty_content_is_refused(saved, change):
    rewrite(saved, change)
    with pytest.raises(ValueError, match="is damaged"):
        Study.load(saved)


def test_damaged_bytes_are_refused_or_harmless(saved, fitted, table):
    whole = saved.read_bytes()
    for content in (b"", whole[: len(whole) // 2], pickle.dumps({"a": 1}), b"x,y\n1,2\n"):
        saved.write_bytes(content)
        with pytest.raises(ValueError, match="damaged, or is not an annlab model"):
            Study.load(saved)
    for place in np.linspace(0, len(whole) - 1, 25).astype(int):
        saved.write_bytes(whole[:place] + bytes([whole[place] ^ 0xFF]) + whole[place + 1 :])
        try:
            assert Study.load(saved).predict(table).equals(fitted.predict(table))
        except ValueError as error:
            assert "damaged" in str(error)


def test_an_earlier_file_is_replaced_only_if_asked(fitted, tmp_path):
    (path := tmp_path / "model").write_bytes(b"earlier")
    for write in (fitted.save, fitted.report):
        with pytest.raises(FileExistsError, match="overwrite=True"):
            write(path)
    assert path.read_bytes() == b"earlier"
    fitted.save(path, overwrite=True)
    assert Study.load(path).metrics_["test"] == fitted.metrics_["test"]
