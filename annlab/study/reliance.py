"""Stage 7's second half: which inputs the tested ensemble leans on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from annlab.evaluate.sensitivity import lek_profiles, permutation_importance
from annlab.prepare.scaling import Autoscaler
from annlab.study.committee import Committee, Rows

ALIKE = 0.9  # the correlation past which shuffling one input alone makes impossible rows
MOST_ALONE, MOST_GROUPS, MOST_CLUSTERED = 20, 40, 1000


@dataclass
class Reliance:
    importance: pd.DataFrame  # the rise in RMSE, or in the Brier score
    profiles: pd.DataFrame | None  # of the three most important single inputs
    followed: int  # the class whose probability the profiles show
    grouped: bool
    correlated: bool


def reliance(committee: Committee, train: Rows, test: Rows, seed: int) -> Reliance:
    """Permutation importance on a sample of the test rows, and Lek's profiles."""
    most = int(np.clip(400_000 // test.inputs.shape[1], 50, 500))
    rng = np.random.default_rng(seed)
    test, train = (rows.take(rng.permutation(len(rows.y))[:most]) for rows in (test, train))
    groups, correlated = _groups(train.inputs)
    power = 1 if test.n_classes else 0.5
    importance = permutation_importance(
        committee.outputs,
        test.inputs,
        test.y,
        groups=groups,
        loss=lambda _, outputs: test.squared_errors(outputs).mean() ** power,
        repeats=3,
        random_state=seed,
    ).sort_values("importance", ascending=False)
    followed = 0
    if train.n_classes:
        followed = 1 if train.n_classes == 2 else int(np.bincount(train.y).argmax())

    def response(inputs: pd.DataFrame) -> np.ndarray:
        return committee.outputs(inputs).reshape(len(inputs), -1)[:, followed]

    single = [name for name in importance.index if name not in groups]
    single = [name for name in single if train.inputs[name].notna().any()][:3]
    profiles = lek_profiles(response, train.inputs, single) if single else None
    return Reliance(importance, profiles, followed, bool(groups), correlated)


def _groups(inputs: pd.DataFrame) -> tuple[dict[str, list[str]], bool]:
    """Sets of columns to shuffle together, and whether any two columns are much alike."""
    numeric = inputs.select_dtypes("number").dropna(axis=1, how="all")
    others = inputs.columns.difference(numeric.columns, sort=False)
    sets = _neighbours(others) if len(others) > 3 * MOST_GROUPS else []
    correlated = False
    if numeric.shape[1] > MOST_CLUSTERED:
        sets += _neighbours(numeric.columns)
    elif numeric.shape[1] > 1:
        z = np.nan_to_num(Autoscaler().fit_transform(numeric.to_numpy()))
        distance = squareform((1 - np.abs(z.T @ z) / (len(z) - 1)).clip(0), checks=False)
        correlated = bool(distance.min() < 1 - ALIKE)
        if numeric.shape[1] > MOST_ALONE:
            tree = hierarchy.linkage(distance, "average")
            cluster = hierarchy.fcluster(tree, 1 - ALIKE, "distance")
            if cluster.max() > 3 * MOST_GROUPS:
                cluster = hierarchy.fcluster(tree, 3 * MOST_GROUPS, "maxclust")
            sets += [numeric.columns[cluster == number].tolist() for number in np.unique(cluster)]
    return {f"{names[0]} + {len(names) - 1}": names for names in sets if names[1:]}, correlated


def _neighbours(names: pd.Index) -> list[list[str]]:
    """Runs of columns. In a very wide table, those that lie together are usually related."""
    return [run.tolist() for run in np.array_split(names.to_numpy(), MOST_GROUPS)]
