"""The same calls on a real Dask cluster of two worker processes, on this machine's loopback."""

import os
from functools import partial

import joblib
import numpy as np
import pytest

from annlab import NetworkRegressor, load_dataset
from annlab.evaluate import folds, runner, search

distributed = pytest.importorskip("distributed")

fish = load_dataset("qsar_fish_toxicity")
X, y = fish.drop(columns="LC50"), fish["LC50"]
SETTINGS = {"hidden": (4,), "epochs": 5, "random_state": 0}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    options["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}
    options["local_directory"] = str(tmp_path_factory.mktemp("dask"))
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


def witness(last_words=None):
    """A network that records which process fitted it, and may take its worker down, once."""
    caller = os.getpid()

    class Witness(NetworkRegressor):  # local, so that it travels to the workers by value
        def fit(self, X, y):
            self.process_ = os.getpid()
            if last_words and self.process_ != caller and 0 not in X.index:
                try:
                    last_words.mkdir()
                except FileExistsError:
                    pass
                else:
                    os._exit(1)
            return super().fit(X, y)

    return Witness(**SETTINGS)


validate = partial(runner.cross_validate, X=X, y=y, splitter=folds.KFold(12), keep_models=True)


def test_fits_run_on_the_workers_and_give_the_local_results(client):
    with joblib.parallel_config(backend="dask"):
        remote = validate(witness())
    assert {model.process_ for model in remote.models} == set(client.run(os.getpid).values())
    assert remote.predictions.equals(validate(NetworkRegressor(**SETTINGS)).predictions)


def test_a_search_gives_the_local_table(client):
    space = {"learning_rate": [0.01, 0.1, 1000], "optimizer": ["sgd"]}
    grid = search.GridSearch(NetworkRegressor(**SETTINGS), space, splitter=2)
    with joblib.parallel_config(backend="dask"):
        remote = grid.fit(X, y).results_
    assert remote.equals(grid.fit(X, y).results_)


def test_the_results_survive_a_lost_worker(client, tmp_path):
    with joblib.parallel_config(backend="dask"):
        remote = validate(witness(tmp_path / "lost"))
    assert (tmp_path / "lost").exists()
    np.testing.assert_array_equal(remote.scores, validate(NetworkRegressor(**SETTINGS)).scores)
