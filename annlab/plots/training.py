"""Pictures of training: loss by epoch, the stopping point, and the size of the weights."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from annlab.plots import style


def curves(ax: Axes, network: Any, top: float | None = None) -> None:
    """Training and validation loss by epoch, with the epoch that early stopping went back to.

    The loss axis runs from 0 to `top`, which by default is a round number that suits the curves.
    """
    history = network.history_
    epochs, validation = history["epoch"].to_numpy(), history["validation_loss"].to_numpy()
    training = history["training_loss"].to_numpy()
    ax.plot(epochs, training, color=style.TRAIN, label="training")
    if np.isfinite(validation).any():
        ax.plot(epochs, validation, color=style.VALIDATION, label="validation")
    if network.early_stopping:
        ax.axvline(network.best_epoch_, color=style.INK, ls=":", label="weights kept")
    if top is None:
        # The first epochs may be far above the rest, and would flatten everything that matters.
        later = np.append(training[len(epochs) // 20 :], validation[len(epochs) // 20 :])
        top = _round_up(1.15 * np.nanmax(later, initial=1e-9))
    ax.set(xlabel="epoch", ylabel="loss", xlim=(0, max(network.epochs, len(epochs), 1)))
    ax.set_ylim(0, top)
    style.legend(ax)


def _round_up(value: float) -> float:
    """The next of ..., 0.1, 0.2, 0.5, 1, 2, ..., so that the axis seldom moves under a slider."""
    power = 10 ** np.floor(np.log10(value))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= value)
