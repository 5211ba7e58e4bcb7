"""Many small fits on the fish data: annlab against the same job with scikit-learn's MLP.

Both sides scale inside the pipeline, train for the same epochs and use two cores. scikit-learn is
timed on a tenth of the fits and multiplied up; `--full` makes it do them all (several minutes).
"""

import sys
import warnings
from functools import partial

import numpy as np
from sklearn import model_selection
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from timing import best_times

import annlab
from annlab.evaluate import folds, runner, search

EPOCHS, CORES, RMSE = 100, 2, "neg_root_mean_squared_error"
HIDDEN, RATES = [(8,), (16,), (32,)], np.geomspace(0.001, 0.03, 20).tolist()
EVERY = 1 if "--full" in sys.argv else 10
warnings.filterwarnings("ignore", "Stochastic Optimizer")  # the MLP says that its epochs ran out

fish = annlab.load_dataset("qsar_fish_toxicity")
X, y = fish.drop(columns="LC50"), fish["LC50"]
shared = {"batch_size": 32, "early_stopping": False, "random_state": 0}
network = annlab.NetworkRegressor(hidden=(16,), epochs=EPOCHS, learning_rate=0.003, **shared)
mlp = MLPRegressor(
    hidden_layer_sizes=(16,),
    max_iter=EPOCHS,
    n_iter_no_change=EPOCHS,
    learning_rate_init=0.003,
    **shared,
)
ours, theirs = (Pipeline([("scale", StandardScaler()), ("net", m)]) for m in (network, mlp))


def our_folds(splitter):
    return runner.cross_validate(ours, X, y, splitter, n_jobs=CORES)


def their_folds(splitter):
    splits = list(splitter.split(X))[::EVERY]
    return model_selection.cross_val_score(theirs, X, y, cv=splits, scoring=RMSE, n_jobs=CORES)


def our_search():
    space = {"hidden": HIDDEN, "learning_rate": RATES}
    return search.GridSearch(ours, space, budget=60, n_jobs=CORES).fit(X, y)


def their_search():
    grid = {"net__hidden_layer_sizes": HIDDEN, "net__learning_rate_init": RATES[::EVERY]}
    options = {"cv": folds.KFold(5), "scoring": RMSE, "n_jobs": CORES, "refit": False}
    return model_selection.GridSearchCV(theirs, grid, **options).fit(X, y)


if __name__ == "__main__":
    jobs = {
        name: (partial(our_folds, splitter), partial(their_folds, splitter))
        for name, splitter in [
            ("leave-one-out, 908 fits", folds.LeaveOneOut()),
            ("bootstrap, 200 fits", folds.Bootstrap(200)),
        ]
    }
    jobs["search, 60 candidates x 5 folds"] = (our_search, their_search)
    our_folds(folds.KFold(2))  # loads the compiled engine
    their_folds(folds.KFold(2 * EVERY))  # starts the worker processes
    print("| job | annlab (s) | scikit-learn (s) | ratio |\n| --- | --- | --- | --- |")
    for name, (our_job, their_job) in jobs.items():
        fast, slow = best_times({"annlab": our_job, "peer": their_job}, repeats=1).values()
        print(f"| {name} | {fast:.2f} | {slow * EVERY:.0f} | {slow * EVERY / fast:.0f}x |")
