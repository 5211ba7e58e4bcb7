import subprocess
import sys

SCRIPT = """
import numpy as np
from annlab import NetworkClassifier
from annlab.network import backprop, descent, optimizers
from annlab.network.warm import warm

def compiled():
    functions = [f for module in (backprop, descent, optimizers) for f in vars(module).values()]
    return sum(len(getattr(f, "signatures", ())) for f in functions)

warm()
before = compiled()
X, y = np.random.default_rng(0).random((99, 3), np.float32), np.arange(99) % 3
for settings in [{"dropout": 0.1, "noise": 1, "activation": "tanh"}, {"optimizer": "lbfgs"}]:
    network = NetworkClassifier((4, 3), epochs=2, **settings).fit(X, y).continue_fit(X, y)
    network.input_gradients(X[:1]), network.hidden_activations(X)
assert compiled() == before
assert sum(descent.descend.stats.cache_hits.values()) == 1
"""


def test_once_warmed_a_new_process_compiles_nothing_whatever_the_settings():
    from annlab.network.warm import warm

    warm()
    subprocess.run([sys.executable, "-c", SCRIPT], check=True)
