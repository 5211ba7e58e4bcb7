"""How the engine's inner loops are compiled."""

from numba import njit

# These flags let sums be reordered, so that loops use vector instructions. The flags that assume
# away NaN and infinity are left out, since divergence is detected by them.
compiled = njit(  # type: ignore[call-overload]
    cache=True,
    nogil=True,
    fastmath={"contract", "reassoc", "nsz", "arcp"},
    error_model="numpy",
    no_cfunc_wrapper=True,
)
