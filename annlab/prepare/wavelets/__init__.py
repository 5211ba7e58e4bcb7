"""Looking at a signal scale by scale with wavelets, and with Fourier's waves beside them."""

from annlab.prepare.wavelets.compression import FourierCompression, WaveletCompression
from annlab.prepare.wavelets.continuous import (
    Scalogram,
    continuous_transform,
    fourier_spectrum,
    wavelet_shape,
)
from annlab.prepare.wavelets.discrete import (
    Decomposition,
    denoise,
    discrete_transform,
    keep_largest,
)

__all__ = [
    "Decomposition",
    "FourierCompression",
    "Scalogram",
    "WaveletCompression",
    "continuous_transform",
    "denoise",
    "discrete_transform",
    "fourier_spectrum",
    "keep_largest",
    "wavelet_shape",
]
