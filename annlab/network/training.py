"""Running a fit: by mini-batches in the compiled loop, or on all rows at once by L-BFGS."""

from dataclasses import dataclass
from threading import current_thread, main_thread
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from annlab.network import descent
from annlab.network.descent import Settings
from annlab.network.layers import Layers
from annlab.progress import progress

WORK_PER_CALL = 1e9  # weights x rows between returns to Python, where Ctrl-C is noticed


class Sample(NamedTuple):
    """The `chosen` rows of a table, with encoded targets and a weight for every row."""

    X: ndarray
    targets: ndarray
    weight: ndarray
    chosen: ndarray


@dataclass
class Run:
    """A fit under way: all that is needed to go on with it."""

    layers: Layers
    memory: ndarray  # the optimiser's running averages, 2 x parameters
    state: ndarray  # one `descent.PROGRESS` record
    history: ndarray  # for each epoch: training loss, validation loss, learning rate


def by_batches(
    run: Run, training: Sample, validation: Sample, settings: Settings, epochs: int
) -> bool:
    """Train for `epochs` more epochs, or until patience runs out. False means divergence."""
    if settings.batch_size == len(training.chosen) and not (settings.dropout or settings.noise):
        training = _merge_repeats(training)
        settings = settings._replace(batch_size=len(training.chosen))
    layers, size = run.layers, settings.batch_size
    count = layers.parameters.size
    vectors = _aligned(5, count, 0)
    vectors[[0, 4], :count], vectors[1:3, :count] = layers.parameters, run.memory
    shapes = np.array([layers.sizes, np.add(layers.sizes, 1), [size] * len(layers.sizes)], np.int64)
    work = _aligned(4, shapes[1].sum() * size, 1)
    history = np.empty((epochs, 3))
    first = len(run.history)
    batches = int(WORK_PER_CALL / ((layers.parameters.size + 500) * (size + 16))) + 1
    arguments = (
        *(vectors, work, shapes, layers.activations),
        *(_rows(training, layers), _rows(validation, layers), np.empty_like(training.chosen)),
        *(settings, run.state, history, first + epochs, batches),
    )
    largest = max(training.targets.max(), -training.targets.min(), 1)
    run.state["sane_loss"] = max(run.state["sane_loss"][0], float(largest) ** 2)
    outcome = descent.descend(*arguments)
    if outcome == descent.RUNNING:  # most fits are over by now, and need not pay for a bar
        with progress(None, "Training, in epochs", epochs) as bar:
            while outcome == descent.RUNNING:
                outcome = descent.descend(*arguments)
                if current_thread() is main_thread():  # fits on workers have their caller's bar
                    bar.update(int(run.state["epoch"][0]) - first - bar.n)
    run.history = np.concatenate([run.history, history[: run.state["epoch"][0] - first]])
    layers.parameters = vectors[4 if settings.early_stopping else 0, :count].astype(float)
    run.memory = vectors[1:3, :count]
    return outcome == descent.FINISHED and bool(np.isfinite(vectors[:3]).all())


def _aligned(rows: int, length: int, fill: float) -> ndarray:
    """Rows of at least this length that start on 64-byte lines, where vectors load fastest."""
    size = rows * (length + -length % 16)
    cells = np.full(size + 16, fill, np.float32)
    start = -cells.ctypes.data % 64 // 4
    return cells[start : start + size].reshape(rows, -1)


def _merge_repeats(sample: Sample) -> Sample:
    """Within one batch, a row that occurs twice is a row of weight 2. Make that exact."""
    X, targets, weight = (part[sample.chosen] for part in sample[:3])
    cells = np.ascontiguousarray(np.hstack([X, targets]))
    keys = cells.view(f"V{cells[0].nbytes}")[:, 0]
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    return Sample(X[first], targets[first], np.bincount(group, weight), np.arange(len(first)))


def _rows(sample: Sample, layers: Layers) -> descent.Rows:
    X = sample.X if sample.X.flags.forc else np.ascontiguousarray(sample.X)
    single, double = (
        X.ravel("K").view() if X.dtype == kind else np.empty(0, kind)
        for kind in (np.float32, np.float64)
    )
    single.flags.writeable = double.flags.writeable = False  # one type, so one compilation
    strides = (X.shape[1], 1) if X.flags.c_contiguous else (1, X.shape[0])
    mean_weight = sample.weight[sample.chosen].mean() if len(sample.chosen) else 1
    return descent.Rows(
        single,
        double,
        strides[0],
        strides[1],
        layers.mean,
        1 / layers.scale,
        np.array(sample.targets, np.float32, order="C"),
        (sample.weight / mean_weight).astype(np.float32),
        sample.chosen,
    )


class Referee:
    """Keeps the history and the best weights for the optimisers that use all rows at once."""

    def __init__(self, run: Run, validation: Sample, settings: Settings) -> None:
        self.run, self.validation, self.settings = run, validation, settings
        self.best = run.layers.parameters.copy()
        self.lines: list[tuple[float, float, float]] = []

    def should_stop(self, training_loss: float) -> bool:
        """Record the epoch that has just ended."""
        layers, settings = self.run.layers, self.settings
        watched, validation_loss = training_loss, np.nan
        if len(self.validation.chosen):
            watched = validation_loss = layers.loss_and_gradient(*self.validation, settings.loss)[0]
        self.lines.append((training_loss, validation_loss, np.nan))
        if descent.review(self.run.state[0], watched, settings.patience):
            self.best = layers.parameters.copy()
        return settings.early_stopping and self.run.state["waited"][0] >= settings.patience

    def finish(self) -> bool:
        run = self.run
        run.history = np.concatenate([run.history, np.reshape(self.lines, (-1, 3))])
        if self.settings.early_stopping:
            run.layers.parameters = self.best
        return bool(np.isfinite(run.layers.parameters).all())


def by_lbfgs(
    run: Run, training: Sample, validation: Sample, settings: Settings, epochs: int
) -> bool:
    """SciPy's L-BFGS on the gradient of all rows. An epoch is one of its iterations."""
    from scipy.optimize import OptimizeResult, minimize

    layers, referee = run.layers, Referee(run, validation, settings)
    l1, l2 = settings.l1 * layers.penalized(), settings.l2 * layers.penalized()

    def penalty(w: ndarray) -> float:
        return l1 @ abs(w) + l2 @ w**2 / 2

    def objective(w: ndarray) -> tuple[float, ndarray]:
        layers.parameters = w
        loss, gradient = layers.loss_and_gradient(*training, settings.loss)
        return loss + penalty(w), gradient + l1 * np.sign(w) + l2 * w

    def after_iteration(intermediate_result: OptimizeResult) -> None:
        layers.parameters = w = intermediate_result.x.copy()
        if referee.should_stop(intermediate_result.fun - penalty(w)):
            raise StopIteration

    options = {"maxiter": epochs, "maxfun": 25 * epochs, "ftol": 1e-12, "gtol": 1e-8}
    result = minimize(
        objective,
        layers.parameters,
        jac=True,
        method="L-BFGS-B",
        callback=after_iteration,
        options=options,
    )
    layers.parameters = result.x
    return referee.finish() and bool(np.isfinite(result.fun))
