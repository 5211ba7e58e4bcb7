"""Sensitivity measures against scikit-learn and SciPy on one network, and how the domain scales."""

import time
from functools import partial

import numpy as np
import pandas as pd
from scipy import stats
from sklearn import inspection
from timing import best_times

from annlab import NetworkRegressor
from annlab.evaluate import sensitivity, uncertainty


def problem(rows: int, columns: int) -> tuple:
    X = pd.DataFrame(np.random.default_rng(0).uniform(size=(rows, columns))).add_prefix("x")
    y = X["x0"] * X["x1"] + X["x2"]
    return NetworkRegressor(epochs=3, random_state=0).fit(X, y), X, y


def scipy_sobol(network: NetworkRegressor, X: pd.DataFrame, samples: int) -> object:
    return stats.sobol_indices(
        func=lambda x: network.predict(pd.DataFrame(x.T, columns=X.columns)),
        n=samples,
        dists=[stats.uniform()] * X.shape[1],
    )


def flag_all(X: pd.DataFrame) -> object:
    return uncertainty.Domain().fit(X).contains(X)


def main() -> None:
    print("| job | rows x inputs | peer | speed against the peer |\n" + "| --- " * 4 + "|")
    for rows, columns, samples in [(200, 6, 1024), (10_000, 30, 8192)]:
        network, X, y = problem(rows, columns)
        ranges = dict.fromkeys(X, (0, 1))
        contests = {
            ("permutation importance", rows, "scikit-learn"): (
                partial(sensitivity.permutation_importance, network, X, y),
                partial(inspection.permutation_importance, network, X, y),
            ),
            ("Sobol indices", samples, "SciPy"): (
                partial(sensitivity.sobol_indices, network, ranges, samples),
                partial(scipy_sobol, network, X, samples),
            ),
        }
        for (job, size, peer), pair in contests.items():
            times = best_times(dict(zip("ab", pair, strict=True)), clock=time.process_time)
            print(f"| {job} | {size:,} x {columns} | {peer} | {times['b'] / times['a']:.1f}x |")
    print("\n| domain: fit, then flag every row | seconds |\n| --- | --- |")
    jobs = {f"{n:,} x 20": partial(flag_all, problem(n, 20)[1]) for n in (10_000, 100_000)}
    for size, seconds in best_times(jobs, clock=time.process_time).items():
        print(f"| {size} | {seconds:.2f} |")


if __name__ == "__main__":
    main()
