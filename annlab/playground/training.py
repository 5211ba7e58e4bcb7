"""A network that trains a few epochs at a time, while its settings change."""

import copy
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from annlab.evaluate.regression import r2
from annlab.network.estimators import DivergenceError, NetworkClassifier, NetworkRegressor
from annlab.playground.problem import OwnTable, Problem
from annlab.playground.settings import DATA, SHAPE, Settings
from annlab.prepare.terms import terms

MOST_EPOCHS = 20_000


class Stage(NamedTuple):
    """A run of epochs under the same settings."""

    settings: Settings
    epochs: int


class Training:
    """The playground's network, its data, and all that it has been through.

    Attributes
    ----------
    losses : array
        The training and the validation loss, with one row for each epoch from 0.
    stages : tuple of Stage
    diverged : int or None
        The epoch in which the last attempt to train diverged. The network is as it was before.

    Examples
    --------
    >>> training = Training(Settings(dataset="blobs"))
    >>> training.advance(20)
    >>> training.score("validation")
    1.0
    """

    def __init__(self, settings: Settings, own: OwnTable | None = None) -> None:
        self.settings, self.problem = settings, Problem(settings, own)
        self.restart()

    def restart(self) -> None:
        """Go back to the initial weights."""
        problem, names = self.problem, self.settings.inputs
        inputs, y = terms(problem.scaler.transform(problem.X), names), problem.y.to_numpy()
        self.rows = {
            "training": (inputs[problem.training], y[problem.training]),
            "validation": (inputs[problem.validation], y[problem.validation]),
        }
        self.grid = terms(problem.grid, names)
        kind = NetworkRegressor if problem.classes is None else NetworkClassifier
        self.network: Any = kind(**self.settings.network_parameters(), epochs=0)
        self.network.fit(*self.rows["training"], validation=self.rows["validation"])
        self.losses = np.array([[self.network.mean_loss(*rows) for rows in self.rows.values()]])
        self.stages: tuple[Stage, ...] = ()
        self.diverged: int | None = None
        self._before_best = self._snapshot()

    def change(self, **changes: Any) -> None:
        """Change settings. New data or a new shape restarts. After an error nothing has changed."""
        settings = replace(self.settings, **changes)
        changed = settings.changes_from(self.settings)
        if changed & DATA:
            self.problem = Problem(settings, self.problem.own)
        self.settings = settings
        # Before the first epoch, a new activation should also bring the weights that suit it.
        if changed & (DATA | SHAPE) or self.epoch == 0:
            self.restart()
        else:
            self.network.set_params(**settings.network_parameters())
            self.diverged = None

    def advance(self, epochs: int) -> None:
        """Train on. If that diverges, keep the present weights and set `diverged`."""
        epochs = min(epochs, MOST_EPOCHS - self.epoch)
        if epochs < 1:
            return
        before, start = self._snapshot(), self.epoch
        try:
            self.network.continue_fit(
                *self.rows["training"], epochs=epochs, validation=self.rows["validation"]
            )
        except DivergenceError as error:
            self.diverged = error.epoch
            return
        latest = self.network.history_[["training_loss", "validation_loss"]].to_numpy()[start:]
        self.losses, self.diverged = np.concatenate([self.losses, latest]), None
        if self.stages and self.stages[-1].settings == self.settings:
            self.stages = (*self.stages[:-1], Stage(self.settings, self.stages[-1].epochs + epochs))
        else:
            self.stages = (*self.stages, Stage(self.settings, epochs))
        if self.best_epoch > start:
            self._before_best = before

    def rewind(self) -> None:
        """Go back to the weights and settings of the epoch with the least validation loss."""
        best = self.best_epoch
        network, self.stages, self.settings = self._before_best
        self.network, self.diverged = copy.deepcopy(network), None
        self.losses = self.losses[: sum(stage.epochs for stage in self.stages) + 1]
        self.advance(best - self.epoch)

    @property
    def epoch(self) -> int:
        """How many epochs have been run."""
        return len(self.losses) - 1

    @property
    def best_epoch(self) -> int:
        """The epoch whose weights early stopping would keep."""
        return int(self.losses[:, 1].argmin())

    @property
    def weight_count(self) -> int:
        """The number of weights, biases included."""
        return int(self.network.parameters_.size)

    def score(self, part: str) -> float:
        """The accuracy, or R² for a quantity, on the "training" or the "validation" rows."""
        X, y = self.rows[part]
        predicted = self.network.predict(X)
        return r2(y, predicted) if self.problem.classes is None else float(np.mean(predicted == y))

    def confusion(self) -> np.ndarray:
        """Counts of validation rows, with a row for each true class and a column for each guess."""
        X, y = self.rows["validation"]
        classes = self.network.classes_
        true, guess = np.searchsorted(classes, y), self.network.predict_proba(X).argmax(axis=1)
        counts = np.bincount(true * len(classes) + guess, minlength=len(classes) ** 2)
        return counts.reshape(len(classes), -1)

    def estimator(self) -> Pipeline:
        """A copy of the network as it is now, in a pipeline that takes the two raw columns."""
        engineer = FunctionTransformer(terms, kw_args={"names": list(self.settings.inputs)})
        network = copy.deepcopy(self.network).set_params(epochs=self.epoch)
        return make_pipeline(copy.deepcopy(self.problem.scaler), engineer, network)

    def _snapshot(self) -> tuple[Any, tuple[Stage, ...], Settings]:
        return copy.deepcopy(self.network), self.stages, self.settings
