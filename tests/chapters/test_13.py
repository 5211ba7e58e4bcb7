import inspect

import numpy as np
import pytest

from annlab import NetworkRegressor
from annlab.network import anatomy, backprop
from annlab.playground import readouts
from annlab.playground.settings import Settings
from annlab.playground.training import Training

ADAPTIVE, PLAIN = "adagrad, rmsprop, adam", "sgd, momentum, nesterov"


def errors(chapter, **settings):
    runs = [chapter.summing_units.readouts(seed=seed, **settings) for seed in range(10)]
    return np.array([run["RMSE (°C)"] for run in runs])


def misses(chapter, runners, **settings):
    shown = chapter.race.readouts(runners=runners, **settings)
    return {name.split()[0]: float(value) for name, value in shown.items()}


def played(epochs, **settings):
    training = Training(Settings(**settings))
    training.advance(epochs)
    return training


def test_two_summers_need_four_tanh_units(chapter):
    assert errors(chapter, units=3).min() > 4.5
    assert np.median(errors(chapter, units=4)) < 3.6


def test_few_relu_units_depend_on_the_seed_and_spare_ones_help(chapter):
    few, spare = (errors(chapter, units=units, activation="relu") for units in (4, 8))
    assert np.ptp(few) > 2
    assert (spare < 4).sum() > (few < 4).sum()


def test_linear_units_give_a_straight_line(chapter):
    network = chapter.seasons(chapter.high, hidden=(8,), activation="linear", random_state=0)
    assert np.abs(np.diff(network.predict(chapter.day.to_frame()), 2)).max() < 1e-4


def test_slips_mislead_the_squared_loss_most(chapter):
    squared, huber, absolute = (
        chapter.choosing_a_loss.readouts(loss=loss)["Too warm, on average, by (°C)"]
        for loss in ("squared", "huber", "absolute")
    )
    assert squared == pytest.approx(4, abs=0.5)
    assert abs(absolute) < 1 < huber < squared - 1


def test_the_printed_source_has_the_names_that_the_prose_explains():
    source = inspect.getsource(backprop.backward)
    assert all(name in source for name in ("np.dot(", "dropout"))


def test_back_propagation_agrees_with_nudging_and_with_the_exercise(chapter):
    assert chapter.worst < 3e-4
    X, y = (part.to_numpy(dtype=float) for part in chapter.training)
    network = NetworkRegressor((5,), activation="tanh", epochs=0, random_state=0)
    network.set_params(scale_inputs=False, scale_target=False).fit(X, y)
    (W, v), (b, c) = network.weights_, network.biases_
    for_W, _, for_v, _ = chapter.backward(X, y, W, b, v[:, 0], c[0])
    engine = network.weight_gradients(X, y)
    assert for_W == pytest.approx(engine[0], abs=1e-4)
    assert for_v == pytest.approx(engine[1][:, 0], abs=1e-4)


@pytest.mark.parametrize(
    ("start", "activation", "low", "high"),
    [
        ("He", "relu", 1e-3, 3),
        ("Glorot", "tanh", 1e-3, 3),
        ("normal, SD 0.01", "relu", 0, 1e-9),
        ("normal, SD 1", "relu", 1e6, np.inf),
        ("uniform, SD 1", "relu", 1e6, np.inf),
        ("all zero", "relu", 0, 0),
        ("all zero", "sigmoid", 0, 0),
    ],
)
def test_gradients_under_each_start(chapter, start, activation, low, high):
    for size in chapter.through_the_layers.readouts(start=start, activation=activation).values():
        assert low <= size <= high


@pytest.mark.parametrize("start", ["He", "Glorot"])
def test_the_sigmoid_starves_the_first_layer(chapter, start):
    first, last = chapter.through_the_layers.readouts(start=start, activation="sigmoid").values()
    assert last > 1000 * first


def test_the_closing_table_begins_with_the_defaults():
    advised = {"activation": "relu", "loss": "squared", "init": "glorot", "optimizer": "adam"}
    advised |= {"learning_rate": 0.003, "batch_size": 32, "schedule": "constant"}
    assert advised.items() <= NetworkRegressor().get_params().items()


def test_equal_weights_stay_equal(chapter):
    network = NetworkRegressor((16,), optimizer="sgd", epochs=0, early_stopping=False)
    for matrix in network.set_params(random_state=0).fit(*chapter.training).weights_:
        matrix[:] = 0.1
    first = network.continue_fit(*chapter.training, epochs=50).weights_[0]
    assert np.ptp(first, axis=1).max() < 1e-5 < 0.01 < np.abs(first - 0.1).max()


def test_momentum_arrives_where_sgd_stalls(chapter):
    assert np.abs(chapter.growth_gradient(chapter.best)).max() < 1e-5
    assert all(misses(chapter, PLAIN, rate=rate)["sgd"] > 0.7 for rate in (0.01, 0.1, 1))
    assert misses(chapter, PLAIN, rate=0.3)["momentum"] < 0.05
    none = misses(chapter, PLAIN, momentum=0)
    assert none["momentum"] == none["sgd"]
    assert misses(chapter, PLAIN, momentum=0.99)["momentum"] > 0.5
    swings = [
        np.ptp(anatomy.descend(chapter.growth_gradient, (3, 2), name, 0.1, 50)[25:, 1])
        for name in ("momentum", "nesterov")
    ]
    assert swings[1] < swings[0] / 2


def test_the_adaptive_optimisers(chapter):
    assert misses(chapter, ADAPTIVE)["adagrad"] > 0.3
    assert misses(chapter, ADAPTIVE, rate=0.3)["adagrad"] < 0.05
    for rate in (0.1, 0.3, 1):
        assert misses(chapter, ADAPTIVE, rate=rate, forgetting=0.999)["adam"] < 0.02
    for name in ("rmsprop", "adam"):
        path = anatomy.descend(chapter.growth_gradient, (3, 2), name, 0.1, 150, forgetting=0.5)
        assert np.linalg.norm(path[-30:] - chapter.best, axis=1).mean() > 0.02
        assert path[1, 0] - 3 == pytest.approx(path[1, 1] - 2, rel=0.01)
    thrown = anatomy.descend(chapter.growth_gradient, (3, 2), "rmsprop", 0.1, 1, forgetting=0.999)
    assert thrown[0] - thrown[1] == pytest.approx([3.16, 3.16], abs=0.02)


def test_a_schedule_calms_small_batches_and_slows_the_full_one(chapter):
    def run(batch, schedule):
        return tuple(chapter.batches.readouts(batch=batch, schedule=schedule).values())

    (noisy, noise), (calm, rest) = run(4, "constant"), run(4, "cosine")
    (full, smooth), (slowed, _) = run(1000, "constant"), run(1000, "cosine")
    assert max(rest, smooth) < noise / 4
    assert calm < min(noisy, full)
    assert slowed > full


def test_a_dead_network_has_a_flat_loss(chapter):
    sound, dead = (list(chapter.diagnosis(rate).values()) for rate in (0.003, 0.5))
    assert sound[1] == pytest.approx(sound[0], abs=0.015)
    assert dead[:2] == pytest.approx([0.5, 0.5], abs=0.02)
    assert (sound[2] <= 3, dead[2]) == (True, 16)
    assert sound[3] < 2.4 < 3.1 < dead[3]


def test_three_units_fence_in_the_circle():
    assert played(500, hidden=(2,)).score("validation") < 0.9
    assert played(500, hidden=(3,)).score("validation") > 0.97


def test_the_playground_diverges_and_overfits_as_promised():
    diverging = played(5, dataset="hills", activation="relu", learning_rate=3)
    assert "diverged" in readouts.trouble(diverging)
    overfit = played(1000, noise=0.3, training_share=0.1, hidden=(8, 8), optimizer="adam")
    best, last = overfit.losses[[overfit.best_epoch, -1]]
    assert last[0] < best[0] / 3
    assert last[1] > 2 * best[1]
