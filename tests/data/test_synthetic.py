import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from annlab.data import synthetic

GENERATORS = synthetic.CLASSES | synthetic.SURFACES


@pytest.mark.parametrize("classes", [2, 3, 5])
@pytest.mark.parametrize("name", synthetic.CLASSES)
def test_classes_are_even_and_apart(name, classes):
    table = synthetic.CLASSES[name](1500, classes=classes, random_state=0)
    X, y = table[["x1", "x2"]].to_numpy(), table["y"].to_numpy()
    assert np.bincount(y).tolist() == [1500 // classes] * classes
    assert KNeighborsClassifier(1).fit(X[:1200], y[:1200]).score(X[1200:], y[1200:]) > 0.95


@pytest.mark.parametrize("name", synthetic.CLASSES)
def test_a_line_separates_only_the_blobs(name):
    table = synthetic.CLASSES[name](random_state=0)
    X, y = table[["x1", "x2"]], table["y"]
    score = LogisticRegression().fit(X, y).score(X, y)
    assert score == 1 if name == "blobs" else score < 0.75


def test_xor_is_exclusive_or():
    table = synthetic.xor(random_state=1)
    assert (table["y"] == ((table["x1"] > 0) ^ (table["x2"] > 0))).all()


@pytest.mark.parametrize("name", GENERATORS)
def test_noise_moves_the_same_points_by_its_standard_deviation(name):
    clean, noisy = (GENERATORS[name](4000, noise, random_state=2) for noise in (0, 0.2))
    expected = [0.2, 0.2, 0] if name in synthetic.CLASSES else [0, 0, 0.2]
    assert (noisy - clean).std().tolist() == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("setting", [{"rows": 1}, {"noise": -1}, {"noise": np.nan}, {"classes": 1}])
def test_impossible_settings_are_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        synthetic.spiral(**setting)
