"""The learning rules beside scikit-learn's compiled equivalents: python benchmarks/rules.py."""

import time
from functools import partial

import numpy as np
from sklearn import linear_model
from timing import best_times

from annlab.network import rules

CYCLES = 10
PLAIN = {"max_iter": CYCLES, "tol": None, "random_state": 0}

print("| rule | rows x inputs | times as fast as scikit-learn |\n| --- | --- | --- |")
for rows, inputs in ((300, 2), (5_000, 20), (100_000, 50)):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, inputs))
    y = X[:, 0] + rng.normal(size=rows)
    steady = {"penalty": None, "learning_rate": "constant", "eta0": 0.001}
    pairs = {
        "perceptron": (rules.Perceptron(1, CYCLES, 0), linear_model.Perceptron(**PLAIN), y > 0),
        "delta, by row": (
            rules.DeltaRule(0.001, CYCLES, "row", random_state=0),
            linear_model.SGDRegressor(**steady, **PLAIN),
            y,
        ),
    }
    for name, (ours, theirs, target) in pairs.items():
        jobs = {"ours": ours, "theirs": theirs}
        fits = {who: partial(model.fit, X, target) for who, model in jobs.items()}
        times = best_times(fits, repeats=5, clock=time.process_time)
        print(f"| {name} | {rows:,} x {inputs} | {times['theirs'] / times['ours']:.1f} |")
