"""Outlier detectors against PyOD and scikit-learn: python benchmarks/outliers.py [--long].

Each job fits a detector and scores its training rows. With --long, every detector also runs on the
hourly weather table and on ten times that, for its time and its peak of memory.
"""

import sys
import time
import tracemalloc

import numpy as np
from pyod.models.abod import ABOD
from pyod.models.knn import KNN
from sklearn import cluster, covariance, decomposition, ensemble, neighbors
from timing import best_times

from annlab import load_dataset
from annlab.prepare import outliers

RNG = np.random.default_rng(0)


def weather(copies):
    table = load_dataset("nyc_weather_hourly")[["temp", "dewp", "humid", "wind_speed", "wind_dir"]]
    values = np.tile(table.fillna(table.median()).to_numpy(), (copies, 1))
    return values + RNG.normal(0, 0.3, values.shape)  # so that the copies are not duplicates


def race(name, X, ours, peer, theirs, agreement=None, repeats=3):
    """Time both, and say how far apart their scores are if `agreement` makes them comparable."""
    scores = {}
    times = best_times(
        {
            "ours": lambda: scores.update(ours=ours.fit(X).scores_),
            "theirs": lambda: scores.update(theirs=theirs(X)),
        },
        repeats,
        time.process_time,
    )
    apart = (
        f"{np.abs(agreement(scores['ours']) / scores['theirs'] - 1).max():.0e}" if agreement else ""
    )
    print(
        f"| {name} | {X.shape[0]:,} x {X.shape[1]} | {peer} | {times['ours']:.3f} "
        f"| {times['theirs']:.3f} | {times['theirs'] / times['ours']:.2f} | {apart} |",
        flush=True,
    )


def against_peers():
    print("| detector | table | peer | annlab (s) | peer (s) | speed-up | scores differ by |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    ABOD().fit(RNG.normal(size=(20, 3)))  # compiles its inner function
    for shape, k in [((1000, 20), 20), ((3000, 5), 10), ((300, 100), 30), ((100, 10), None)]:
        pyod = ABOD(n_neighbors=k) if k else ABOD(method="default")
        race(
            f"Angles, k = {k}" if k else "Angles, exact",
            RNG.normal(size=shape),
            outliers.AngleBased(k, scale=False),
            "PyOD",
            lambda X, pyod=pyod: pyod.fit(X).decision_scores_,
            lambda scores: -np.exp(-scores),
        )
    for X in (weather(1), RNG.normal(size=(10_000, 40))):
        race(
            "k-NN distance",
            X,
            outliers.KNNDistance(20, scale=False),
            "PyOD",
            lambda X: KNN(n_neighbors=20).fit(X).decision_scores_,
            np.asarray,
        )
        race(
            "Local outlier factor",
            X,
            outliers.LocalOutlierFactor(20, scale=False),
            "scikit-learn",
            lambda X: neighbors.LocalOutlierFactor(20).fit(X).negative_outlier_factor_,
            np.negative,
        )
    forest = ensemble.IsolationForest(max_samples=32_768, random_state=0)
    envelope = covariance.EllipticEnvelope(random_state=0)
    means, pca = cluster.KMeans(5, random_state=0), decomposition.PCA(3)
    long = weather(10)
    long = (long - long.mean(axis=0)) / long.std(axis=0)
    for name, X, ours, theirs in [
        (
            "Isolation forest",
            long[:100_000],
            outliers.IsolationForest(),
            lambda X: forest.fit(X).score_samples(X),
        ),
        (
            "Elliptic envelope",
            weather(1),
            outliers.EllipticEnvelope(),
            lambda X: envelope.fit(X).dist_,
        ),
        (
            "Clustering",
            long,
            outliers.Clustering(scale=False),
            lambda X: means.fit_transform(X).min(axis=1),
        ),
        ("PCA", long, outliers.PCADetector(3, scale=False), lambda X: pca.fit(X).score_samples(X)),
    ]:
        race(name, X, ours, "scikit-learn", theirs)


def on_long_tables():
    tables = weather(1), weather(10)
    print(f"\n| detector | {' | '.join(f'{len(X):,} rows' for X in tables)} |\n| --- | --- | --- |")
    for detector in (
        outliers.MedianMAD(),
        outliers.EllipticEnvelope(),
        outliers.PCADetector(),
        outliers.IsolationForest(),
        outliers.KNNDistance(),
        outliers.FewNeighbors(),
        outliers.Clustering(),
        outliers.LocalOutlierFactor(),
        outliers.AngleBased(k=20),
        outliers.Subspaces(),
    ):
        cells = []
        for X in tables:
            tracemalloc.start()
            start = time.process_time()
            detector.fit(X)
            seconds, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            cells.append(f"{seconds:.2f} s, {peak / 1e6:.0f} MB")
        print(f"| {detector} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    against_peers()
    if "--long" in sys.argv:
        on_long_tables()
