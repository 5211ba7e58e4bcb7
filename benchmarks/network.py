"""Training speed through `fit`, beside scikit-learn's MLP and, if installed, PyTorch and JAX.

All train the same network in float32 on one thread, with Adam, for the same epochs. Each figure is
how many times faster than scikit-learn the fit was. JAX is timed after it has compiled the shape.
"""

import os

# Set before the libraries load. JAX has no setting for one thread, so CPU time is what is measured.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

import time
import tracemalloc
import warnings
from functools import partial
from importlib.util import find_spec
from itertools import pairwise

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor
from timing import best_times

from annlab import NetworkClassifier, NetworkRegressor

RATE, L2 = 0.001, 1e-4
SHAPES = [  # rows, inputs, hidden, batch, epochs
    (300, 2, (8, 8), 16, 200),
    (900, 6, (16,), 32, 150),
    (1000, 40, (64, 32), 32, 60),
    (9000, 12, (100,), 200, 20),
    (20000, 100, (256, 128), 256, 3),
]
OTHER_SHAPES = [
    (137, 3, (5,), 7, 200),
    (750, 9, (21, 13, 7), 25, 80),
    (2500, 33, (50,), 50, 40),
    (6000, 20, (70, 70), 128, 15),
    (8000, 250, (300,), 100, 3),
]
VARIANTS = {
    "tanh": {"activation": "tanh"},
    "sigmoid": {"activation": "sigmoid"},
    "2 classes": {"classes": 2},
    "5 classes": {"classes": 5},
    "dropout": {"dropout": 0.2},  # scikit-learn has none, and trains without it
    "early stopping": {"early_stopping": True},
}


def table(rows, inputs, classes=0):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((rows, inputs), dtype=np.float32)
    y = np.sin(X @ rng.standard_normal(inputs) / inputs**0.5) + X[:, 0] * X[:, 1] / 2
    y += 0.2 * rng.standard_normal(rows)
    if classes:
        return X, np.searchsorted(np.quantile(y, np.arange(1, classes) / classes), y)
    return X, ((y - y.mean()) / y.std()).astype(np.float32)


def rivals(shape, classes=0, activation="relu", dropout=0.0, early_stopping=False):
    """annlab's network and scikit-learn's. Patience never runs out, so both run every epoch."""
    _, _, hidden, batch, epochs = shape
    shared = {"batch_size": batch, "early_stopping": early_stopping, "random_state": 0}
    ours = (NetworkClassifier if classes else NetworkRegressor)(
        hidden,
        activation=activation,
        learning_rate=RATE,
        l2=L2,
        dropout=dropout,
        epochs=epochs,
        patience=epochs,
        **shared,
    )
    theirs = (MLPClassifier if classes else MLPRegressor)(
        hidden_layer_sizes=hidden,
        activation=activation.replace("sigmoid", "logistic"),
        learning_rate_init=RATE,
        alpha=L2 * batch,  # scikit-learn divides its penalty by the size of the batch
        max_iter=epochs,
        n_iter_no_change=epochs,
        validation_fraction=ours.validation_fraction,
        **shared,
    )
    return ours, theirs


def pytorch(X, y, hidden, batch, epochs):
    import torch

    torch.set_num_threads(1)
    X, y = torch.from_numpy(X), torch.from_numpy(y)

    def fit():
        layers = []
        for inputs, units in pairwise((X.shape[1], *hidden, 1)):
            layers += [torch.nn.Linear(inputs, units), torch.nn.ReLU()]
        model = torch.nn.Sequential(*layers[:-1])
        adam = torch.optim.Adam(model.parameters(), RATE, weight_decay=L2, fused=True)
        for _ in range(epochs):
            for rows in torch.randperm(len(X)).split(batch):
                adam.zero_grad()
                (torch.nn.functional.mse_loss(model(X[rows])[:, 0], y[rows]) / 2).backward()
                adam.step()

    return fit


def compiled_jax(X, y, hidden, batch, epochs):
    """The whole fit is one compiled scan. Rows that do not fill a batch are skipped."""
    import jax
    import jax.numpy as jnp

    def loss(layers, a, target):
        for w, b in layers[:-1]:
            a = jax.nn.relu(a @ w + b)
        error = (a @ layers[-1][0] + layers[-1][1])[:, 0] - target
        return (jnp.mean(error**2) + L2 * sum(jnp.sum(w**2) for w, _ in layers)) / 2

    @jax.jit
    def train(layers, X, y, batches):
        def step(state, rows):
            layers, m, v, t = state
            g = jax.grad(loss)(layers, X[rows], y[rows])
            m = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, m, g)
            v = jax.tree.map(lambda v, g: 0.999 * v + 0.001 * g * g, v, g)
            rate = RATE * jnp.sqrt(1 - 0.999**t) / (1 - 0.9**t)
            layers = jax.tree.map(lambda w, m, v: w - rate * m / (v**0.5 + 1e-8), layers, m, v)
            return (layers, m, v, t + 1), None

        zeros = jax.tree.map(jnp.zeros_like, layers)
        return jax.lax.scan(step, (layers, zeros, zeros, 1.0), batches)[0][0]

    def fit():
        rng = np.random.default_rng(0)
        layers = [
            (rng.normal(0, (2 / inputs) ** 0.5, (inputs, units)), np.zeros(units))
            for inputs, units in pairwise((X.shape[1], *hidden, 1))
        ]
        orders = [rng.permutation(len(X))[: len(X) // batch * batch] for _ in range(epochs)]
        jax.block_until_ready(train(layers, X, y, np.reshape(orders, (-1, batch))))

    return fit


def race(shape, peers=(), **variant):
    """Each one's speed over scikit-learn's, and annlab's and scikit-learn's training scores."""
    X, y = table(*shape[:2], variant.get("classes", 0))
    ours, theirs = rivals(shape, **variant)
    jobs = {"annlab": partial(ours.fit, X, y), "scikit-learn": partial(theirs.fit, X, y)}
    jobs |= {name: peer(X, y, *shape[2:]) for name, peer in peers}
    times = best_times(jobs, repeats=2, clock=time.process_time)
    assert ours.n_epochs_ == theirs.n_iter_
    baseline = times.pop("scikit-learn")
    speeds = [f"{baseline / seconds:.1f}" for seconds in times.values()]
    return speeds, [f"{ours.score(X, y):.3f}", f"{theirs.score(X, y):.3f}"]


def show(*cells, header=False):
    print("|", " | ".join(cells), "|", flush=True)
    if header:
        print("| --- " * len(cells) + "|")


def describe(shape):
    return "{} x {}, {}, {}".format(*shape)


def main():
    warnings.simplefilter("ignore", ConvergenceWarning)
    known = [("PyTorch", "torch", pytorch), ("JAX", "jax", compiled_jax)]
    peers = [(name, peer) for name, module, peer in known if find_spec(module)]
    first = "rows x inputs, hidden, batch"
    show(first, "annlab", *dict(peers), "R², annlab", "R², scikit-learn", header=True)
    for shape in SHAPES + OTHER_SHAPES:
        speeds, scores = race(shape, peers)
        show(describe(shape), *speeds, *scores)

    print()
    show(first, *VARIANTS, header=True)
    for shape in SHAPES:
        show(describe(shape), *(race(shape, **variant)[0][0] for variant in VARIANTS.values()))

    X, y = table(1_000_000, 50)
    tracemalloc.start()
    NetworkRegressor((100,), batch_size=256, epochs=1, random_state=0).fit(X, y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    print(f"\nA million rows ({X.nbytes / 1e6:.0f} MB): fit and predict add {peak / 1e6:.0f} MB.")


if __name__ == "__main__":
    main()
