"""`Study` with its default settings: error, coverage, honesty on noise, time and memory.

    python benchmarks/study.py [accuracy] [coverage] [noise] [scale]

Without a name, all four parts run, which takes about a quarter of an hour on two cores.
"""

import multiprocessing
import sys
import threading
import time
import warnings
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd
import psutil
from sklearn import datasets, ensemble, neural_network
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from annlab import Study, load_dataset
from annlab.evaluate.uncertainty import covered


def every_fifth(table):
    return table, np.arange(len(table)) % 5 == 4


def after(table, training_rows):
    return table, np.arange(len(table)) >= training_rows


def marked(table, column):
    return table.drop(columns=column), table[column].str.lower() == "test"


def tecator():
    return load_dataset("tecator_nir").drop(columns=["water", "protein"])


def tables():
    """Each table's name and target, the table, and which of its rows test."""
    yield "abalone", "rings", *after(load_dataset("abalone"), 3133)
    yield "Landsat", "class", *marked(load_dataset("landsat_soil"), "split")
    yield "cells", "class", *marked(load_dataset("cell_segmentation"), "case")
    yield "fish", "LC50", *every_fifth(load_dataset("qsar_fish_toxicity"))
    yield "yeast", "site", *every_fifth(load_dataset("yeast").drop(columns="sequence_name"))
    yield "Tecator", "fat", *after(tecator(), 172)
    # These two had no part in choosing the candidates.
    yield "digits", "target", *every_fifth(datasets.load_digits(as_frame=True).frame)
    weather = load_dataset("noaa_weather_daily").drop(columns=["weather", "date"])
    yield "daily wind", "wind", *every_fifth(weather)


def peer_errors(table, target, is_test, classify):
    kind = "Classifier" if classify else "Regressor"
    mlp = getattr(neural_network, f"MLP{kind}")(random_state=0)
    peers = {
        "MLP": make_pipeline(StandardScaler(), mlp),
        "forest": getattr(ensemble, f"RandomForest{kind}")(random_state=0),
        "boosting": getattr(ensemble, f"HistGradientBoosting{kind}")(random_state=0),
    }
    X, y = pd.get_dummies(table.drop(columns=target)).astype(float), table[target]
    errors = {}
    for name, peer in peers.items():
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            predicted = peer.fit(X[~is_test], y[~is_test]).predict(X[is_test])
        wrong = predicted != y[is_test] if classify else (predicted - y[is_test]) ** 2
        errors[name] = wrong.mean() if classify else wrong.mean() ** 0.5
    return errors


def accuracy():
    print("| table | error | annlab (95% interval) | best peer | ratio |\n" + "| --- " * 5 + "|")
    ratios = []
    for name, target, table, is_test in tables():
        scores = (
            Study(target)
            .divide(table[~is_test], table[is_test])
            .train()
            .select()
            .open_test()
            .scores_
        )
        classify = scores.measure == "accuracy"
        own, *ends = abs(classify - scores.table.loc["network", ["score", "low", "high"]])
        peers = peer_errors(table, target, is_test, classify)
        best = min(peers, key=peers.get)
        ratios.append(own / peers[best])
        print(
            f"| {name} | {'share wrong' if classify else 'RMSE'} | {own:.3f} ({min(ends):.3f} to "
            f"{max(ends):.3f}) | {peers[best]:.3f} ({best}) | {ratios[-1]:.3f} |",
            flush=True,
        )
    print(f"\nGeometric mean of the first five ratios: {np.exp(np.log(ratios[:5]).mean()):.3f}\n")


def coverage():
    print("| table | splits | new rows inside the 90% interval | least | most |")
    print("| --- " * 5 + "|")
    cases = {
        "fish": (load_dataset("qsar_fish_toxicity"), "LC50", 6),
        "penguins": (
            load_dataset("penguins_raw").dropna(subset="Body Mass (g)"),
            "Body Mass (g)",
            6,
        ),
        "Tecator": (tecator().drop_duplicates(), "fat", 8),
        "abalone, 80 rows": (load_dataset("abalone"), "rings", 8),
    }
    for name, (table, target, splits) in cases.items():
        shares = []
        for seed in range(splits):
            rows = table.sample(frac=1, random_state=seed)
            known = 80 if "80" in name else len(rows) * 3 // 4
            study = Study(target, random_state=seed).fit(rows[:known])
            shares.append(covered(rows[target][known:], study.predict(rows[known:])).mean())
        figures = " | ".join(f"{summary(shares):.1%}" for summary in (np.mean, min, max))
        print(f"| {name} | {splits} | {figures} |", flush=True)
    print()


def noise():
    print("| pure noise | mean R² (chance: 0 or less) | mean accuracy (chance: 0.5) |")
    print("| --- " * 3 + "|")
    for rows, columns, copies in ((300, 10, 1), (100, 2000, 1), (100, 10, 5)):
        scores = {"r2": [], "accuracy": []}
        for seed in range(4):
            rng = np.random.default_rng(seed)
            inputs = pd.DataFrame(rng.normal(size=(rows, columns)))
            for measure, y in (("r2", rng.normal(size=rows)), ("accuracy", np.arange(rows) % 2)):
                table = pd.concat([inputs.assign(y=y)] * copies)
                study = Study("y", random_state=seed).divide(table).train().select().open_test()
                scores[measure].append(study.scores_.test[measure])
        figures = " | ".join(f"{np.mean(values):.2f}" for values in scores.values())
        print(f"| {rows} x {columns}, each row {copies} time(s) | {figures} |", flush=True)
    print()


def timed_run(rows):
    """Wall and processor seconds of a fit with its report, and the most memory used."""
    X, y = datasets.make_friedman1(rows, n_features=20, noise=1, random_state=0)
    table = pd.DataFrame(X).assign(site=np.array(list("abcde"))[np.arange(rows) % 5], y=y)
    table.loc[::17, 0] = np.nan
    Study("y", candidates=1, members=1).fit(table[:50])  # loads the libraries
    process, sizes, done = psutil.Process(), [], threading.Event()

    def watch():
        while not done.wait(0.02):
            sizes.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    wall, processor = time.perf_counter(), time.process_time()
    Study("y").fit(table).report()
    done.set()
    return time.perf_counter() - wall, time.process_time() - processor, max(sizes) / 1e6


def scale():
    print("| rows x 21 columns | seconds | processor seconds | peak memory (MB) |")
    print("| --- " * 4 + "|")
    for rows in (1_000, 10_000, 100_000):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            figures = " | ".join(f"{x:.0f}" for x in fresh.submit(timed_run, rows).result())
        print(f"| {rows:,} | {figures} |", flush=True)
    print()


if __name__ == "__main__":
    parts = {part.__name__: part for part in (accuracy, coverage, noise, scale)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
