"""Scoring imputers on cells whose true values are known."""

import time
from collections.abc import Mapping

import numpy as np
import pandas as pd
from sklearn.base import clone

from annlab.data.standardising import mean_and_deviation
from annlab.data.tables import Table
from annlab.prepare.columns import read_codes
from annlab.prepare.missing.imputer import Imputer
from annlab.progress import progress


def compare(imputers: Mapping[str, Imputer], truth: Table, holed: Table) -> pd.DataFrame:
    """Fill `holed` with each imputer, and score the cells that `truth` has and `holed` lacks.

    Returns
    -------
    DataFrame
        One row for each imputer. `error` is the root mean squared error of the hidden numbers, in
        standard deviations of their columns, so the mean scores about 1. `wrong labels` is the
        share of hidden categories that were missed. `seconds` is the time to fit and fill.
    """
    if np.shape(truth) != np.shape(holed):
        raise ValueError(f"truth has shape {np.shape(truth)}, but holed has {np.shape(holed)}.")
    if isinstance(truth, pd.DataFrame) and not truth.index.equals(getattr(holed, "index", None)):
        raise ValueError("truth and holed must have the same rows, in the same order.")
    scores = {}
    for name, template in progress(imputers.items(), "Comparing imputers"):
        imputer, start = clone(template), time.perf_counter()
        filled = imputer.fit_transform(holed)
        seconds = time.perf_counter() - start
        true, given, guessed = (
            read_codes(imputer, table, imputer.categories_) for table in (truth, holed, filled)
        )
        hidden = np.isnan(given) & ~np.isnan(true)
        if not hidden.any():
            raise ValueError("No cell is hidden. Make `holed` from `truth` with missing.hide.")
        labelled = np.array([levels is not None for levels in imputer.categories_])
        errors = ((guessed - true) / mean_and_deviation(true)[1])[hidden & ~labelled]
        wrong = (guessed != true)[hidden & labelled]
        score = {"error": np.sqrt(np.mean(errors**2))} if errors.size else {}
        if wrong.size:
            score["wrong labels"] = wrong.mean()
        scores[name] = {**score, "seconds": seconds}
    return pd.DataFrame.from_dict(scores, orient="index")
