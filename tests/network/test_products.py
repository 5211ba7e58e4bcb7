import numpy as np
import pytest
from numba import njit

from annlab.network.products import multiply


@njit
def compiled_multiply(a, b, out):
    multiply(a, b, out)


@pytest.mark.parametrize("use", ["forward", "backward", "gradient"])
def test_every_edge_of_the_tiles_agrees_with_numpy_and_stays_in_bounds(use):
    rng = np.random.default_rng(0)
    for _ in range(400):
        (inputs, units), batch = rng.integers(1, 20, 2), rng.choice([5, 16, 32, 48, 80])
        w, a, delta = (
            rng.standard_normal(shape, np.float32)
            for shape in [(inputs, units), (inputs, batch), (units, batch)]
        )
        left, right = {"forward": (w.T, a), "backward": (w, delta), "gradient": (a, delta.T)}[use]
        expected = left.astype(float) @ right
        padded = np.full(expected.size + 200, np.nan, np.float32)
        out = padded[100:-100].reshape(expected.shape)
        compiled_multiply(left, right, out)
        assert abs(out - expected).max() < 1e-4
        assert np.isnan(padded).sum() == 200
