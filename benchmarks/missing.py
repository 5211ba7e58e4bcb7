"""Imputers beside scikit-learn's, in CPU time on one thread.

With --growth, each imputer's time and peak memory on the weather table and on ten copies of it,
which takes several minutes.
"""

import sys
import time
import tracemalloc
import warnings
from functools import partial

import numpy as np
import pandas as pd
from sklearn import impute
from sklearn.ensemble import RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from threadpoolctl import threadpool_limits
from timing import best_times

from annlab import load_dataset
from annlab.prepare import missing, scaling

FOREST = RandomForestRegressor(50, min_samples_leaf=3, max_features=0.7, random_state=0)
PAIRS = {
    "median": (missing.Median(), impute.SimpleImputer(strategy="median")),
    "regression": (missing.Regression(), impute.IterativeImputer()),
    "neighbours": (missing.Neighbours(), impute.KNNImputer()),
    "chained equations, one table": (
        missing.ChainedEquations(m=1, random_state=0),
        impute.IterativeImputer(sample_posterior=True, random_state=0),
    ),
    "forest": (missing.Forest(random_state=0), impute.IterativeImputer(FOREST, max_iter=3)),
}


def beside_scikit_learn():
    print("| table | imputer | times faster | error | scikit-learn's error |")
    print("| --- | --- | --- | --- | --- |")
    for name in "qsar_fish_toxicity", "abalone":
        numeric = load_dataset(name).select_dtypes("number")
        truth = scaling.Autoscaler().fit_transform(numeric.to_numpy())
        holed = missing.hide(truth, 0.1, random_state=0)
        for label, (ours, theirs) in PAIRS.items():
            errors = {}

            def fill(imputer, truth=truth, holed=holed, errors=errors):
                errors[imputer] = (imputer.fit_transform(holed) - truth)[np.isnan(holed)]

            jobs = {imputer: partial(fill, imputer) for imputer in (ours, theirs)}
            times = best_times(jobs, 1 if label == "forest" else 3, time.process_time)
            scores = " | ".join(f"{np.sqrt(np.mean(errors[x] ** 2)):.2f}" for x in jobs)
            print(f"| {name} | {label} | {times[theirs] / times[ours]:.1f} | {scores} |")


def cost(imputer, table):
    tracemalloc.start()
    start = time.process_time()
    try:
        imputer.fit_transform(table)
        return f"{time.process_time() - start:.1f} s, {tracemalloc.get_traced_memory()[1] >> 20} MB"
    except ValueError as error:
        return f"after {time.process_time() - start:.1f} s: {error}"
    finally:
        tracemalloc.stop()


def growth():
    weather = load_dataset("nyc_weather_hourly")
    tables = weather, pd.concat([weather] * 10)
    print(f"| imputer | {len(tables[0]):,} rows | {len(tables[1]):,} rows |\n| --- | --- | --- |")
    for name in missing.__all__:
        kind = getattr(missing, name)
        if isinstance(kind, type) and issubclass(kind, missing.Mean):
            print(f"| {name} | {' | '.join(cost(kind(), table) for table in tables)} |", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    with threadpool_limits(1):
        growth() if "--growth" in sys.argv else beside_scikit_learn()
