"""What the playground says in words: its scores, and what has gone wrong."""

from typing import Any

import numpy as np

from annlab.playground.training import MOST_EPOCHS, Training


def scores(training: Training) -> dict[str, Any]:
    """The line of read-outs."""
    measure = "R²" if training.problem.classes is None else "accuracy"
    return {
        "Epoch": training.epoch,
        "Weights": training.weight_count,
        "Training loss": training.losses[-1, 0],
        "Validation loss": training.losses[-1, 1],
        "Best epoch": training.best_epoch,
        f"Training {measure}": training.score("training"),
        f"Validation {measure}": training.score("validation"),
    }


def trouble(training: Training) -> str:
    """Why the network is not learning, if a reason is plain to see. Otherwise an empty string."""
    rate = training.settings.learning_rate
    if training.diverged is not None:
        return (
            f"Training diverged in epoch {training.diverged}. At a learning rate of {rate:g} each "
            "step overshot by more than the last, and the weights ran away. You see the network "
            "from before that. Lower the rate and press Play, or press Reset."
        )
    if training.epoch >= MOST_EPOCHS:
        return f"The playground stops at {MOST_EPOCHS:,} epochs. Press Reset to begin again."
    if training.epoch and np.median(training.losses[-20:, 0]) > 1.5 * training.losses[0, 0]:
        return (
            "The training loss is well above where it began: the steps overshoot the bottom of the "
            f"error surface. Lower the learning rate from {rate:g}, or use larger batches."
        )
    layers = training.network.hidden_activations(training.rows["training"][0][:500])
    for number, layer in enumerate(layers, 1):
        if np.ptp(layer, axis=0).max() < 1e-4:
            return (
                f"Every neuron of layer {number} gives one value for all rows, so nothing gets "
                "through. A high learning rate or a strong penalty does this. Lower it, then Reset."
            )
    return ""
