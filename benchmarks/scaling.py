"""Fitting and applying scalers and encoders, beside scikit-learn's, on a small and a large table.

Each figure is how many times faster than scikit-learn annlab was, in CPU time on one thread.
"""

import time
from functools import partial

import numpy as np
import pandas as pd
from sklearn import preprocessing
from sklearn.decomposition import PCA
from threadpoolctl import threadpool_limits
from timing import best_times

from annlab.prepare import encoding, scaling

ROWS = (300, 261_150)
LEVELS = list("abcdefgh")
PAIRS = {
    "autoscaling": (scaling.Autoscaler(), preprocessing.StandardScaler()),
    "range": (scaling.RangeScaler(), preprocessing.MinMaxScaler()),
    "whitening": (scaling.Whitener("pca"), PCA(whiten=True)),
    "logarithm": (scaling.Logarithm(), preprocessing.FunctionTransformer(np.log, validate=True)),
    "Box-Cox": (scaling.BoxCox(), preprocessing.PowerTransformer("box-cox")),
    "Yeo-Johnson": (scaling.YeoJohnson(), preprocessing.PowerTransformer()),
    "one-hot": (encoding.OneHot(), preprocessing.OneHotEncoder(sparse_output=False)),
    "ordinal": (encoding.Ordinal(dict.fromkeys(range(6), LEVELS)), preprocessing.OrdinalEncoder()),
}


def ratio(ours, theirs, rows):
    rng = np.random.default_rng(0)
    labelled = isinstance(ours, encoding.Encoder)
    cells = rng.choice(LEVELS, (rows, 6)) if labelled else rng.lognormal(size=(rows, 6))
    table = pd.DataFrame(cells).add_prefix("x")
    jobs = {model: partial(model.fit_transform, table) for model in (ours, theirs)}
    times = best_times(jobs, repeats=20 if rows < 1000 else 3, clock=time.process_time)
    return times[theirs] / times[ours]


if __name__ == "__main__":
    print(f"| 6 columns | {' | '.join(f'{rows:,} rows' for rows in ROWS)} |\n| --- | --- | --- |")
    with threadpool_limits(1):
        for name, pair in PAIRS.items():
            print(f"| {name} | {' | '.join(f'{ratio(*pair, rows):.1f}' for rows in ROWS)} |")
