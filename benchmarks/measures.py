"""Classification measures on small and large inputs, against scikit-learn."""

from functools import partial

import numpy as np
from sklearn import metrics
from timing import best_times

from annlab.evaluate import classification, thresholds


def our_curves(observed, scores):
    sweep = thresholds.sweep(observed, scores)
    return sweep.roc_auc, sweep.average_precision


def their_curves(observed, scores):
    return metrics.roc_auc_score(observed, scores), metrics.average_precision_score(
        observed, scores
    )


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    print(
        "| job | rows | annlab (ms) | scikit-learn (ms) | ratio |\n| --- | --- | --- | --- | --- |"
    )
    for n in (1000, 1_000_000):
        truth = rng.random(n) < 0.3
        ranked = truth, rng.normal(truth, 1)
        labelled = tuple(rng.integers(10, size=(2, n)))
        their_f1 = partial(metrics.f1_score, average="macro")
        for name, ours, theirs, data in [
            ("ROC and precision-recall areas", our_curves, their_curves, ranked),
            ("macro F1, ten classes", classification.macro_f1, their_f1, labelled),
        ]:
            np.testing.assert_allclose(ours(*data), theirs(*data))
            jobs = {"annlab": partial(ours, *data), "peer": partial(theirs, *data)}
            fast, slow = best_times(jobs).values()
            print(f"| {name} | {n:,} | {1e3 * fast:.1f} | {1e3 * slow:.1f} | {slow / fast:.1f}x |")
