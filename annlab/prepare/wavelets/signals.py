"""Checking a signal: one value for each of some evenly spaced times or wavelengths."""

from typing import Any

import numpy as np
import pandas as pd

from annlab.data.tables import numbers


def read_signal(signal: Any) -> np.ndarray:
    """The signal as an array of its own, or an error that says what is wrong with it."""
    if np.ndim(signal) != 1:
        raise ValueError(f"A signal is one row or column of numbers, not shape {np.shape(signal)}.")
    series = pd.Series(signal)
    if len(series) < 2:
        raise ValueError(f"A signal needs at least 2 values, but this one has {len(series)}.")
    if series.isna().any():
        raise ValueError(
            f"The signal is missing (NaN) at {series.isna().sum()} of {len(series)} points. "
            "Fill them first, for example with signal.interpolate()."
        )
    if isinstance(series.index, pd.DatetimeIndex):
        _require_even_steps(series.index)
    return numbers(series.to_frame(series.name or "signal"))[:, 0].copy()


def like_signal(signal: Any, values: np.ndarray) -> Any:
    """Give `values` the index and name of `signal`, if that is a Series."""
    if isinstance(signal, pd.Series):
        return pd.Series(values, index=signal.index, name=signal.name)
    return values


def _require_even_steps(times: pd.DatetimeIndex) -> None:
    steps = (times[1:] - times[:-1]).total_seconds().to_numpy()
    usual = np.median(steps)
    odd = np.flatnonzero(~(abs(steps - usual) < 0.15 * abs(usual)))  # months differ by a tenth
    if len(odd):
        raise ValueError(
            f"The times are not evenly spaced: {times[odd[0]]} is followed by {times[odd[0] + 1]}. "
            "Put them on a regular grid first, as in signal.resample('h').mean().interpolate()."
        )
