"""Units of measurement: converting them, reading them from column names and noticing a mix-up."""

import re
import unicodedata
from difflib import get_close_matches
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from annlab.data.tables import numbers

# The size of each unit in its quantity's base unit. Spellings of one unit are parted by "|".
# Case matters, as it does between mg and Mg.
_SIZES: dict[str, dict[str, float]] = {
    "temperature": {"°C|C|degC|deg C|Celsius": 1, "°F|F|degF|deg F|Fahrenheit": 5 / 9, "K": 1},
    "length": {"mm": 1e-3, "cm": 0.01, "m": 1, "km": 1e3, "μm|um": 1e-6, "nm": 1e-9}
    | {"in|inch|inches": 0.0254, "ft|feet": 0.3048, "mi|mile|miles": 1609.344},
    "speed": {"m/s|m s-1": 1, "km/h|kph": 1 / 3.6, "mph": 0.44704, "kn|kt|knot|knots": 1852 / 3600},
    "mass": {"g": 1, "kg": 1e3, "mg": 1e-3, "μg|ug": 1e-6, "t|Mg": 1e6}
    | {"lb": 453.59237, "oz": 28.349523125},
    "pressure": {"hPa|mbar|mb": 100, "Pa": 1, "kPa": 1e3, "bar": 1e5, "atm": 101_325}
    | {"mmHg": 133.322387415, "inHg": 3386.388640341, "psi": 6894.757293168},
    "area": {"m2": 1, "cm2": 1e-4, "mm2": 1e-6, "ha": 1e4, "km2": 1e6, "acre|acres": 4046.8564224},
    "volume": {"L|l": 1, "mL|ml|cm3": 1e-3, "μL|μl|uL|ul": 1e-6, "m3": 1e3},
    "flow": {"m3/s": 1, "L/s|l/s": 1e-3, "ft3/s|cfs": 0.3048**3},
    "duration": {"s": 1, "min": 60, "h|hours": 3600, "d|days": 86_400},
    "mass per volume": {"mg/L|mg/l|g/m3": 1, "μg/L|μg/l|ug/L|ug/l|mg/m3": 1e-3, "g/L|g/l": 1e3}
    | {"ng/L|ng/l|μg/m3|ug/m3": 1e-6},
    "amount per volume": {
        "mol/L|mol/l|M": 1,
        "mmol/L|mmol/l|mM": 1e-3,
        "μmol/L|umol/L|μM|uM": 1e-6,
    },
    "conductivity": {"μS/cm|uS/cm": 1, "mS/cm|dS/m": 1e3, "mS/m": 10},
    "share": {"%": 0.01, "‰|o/oo": 1e-3, "ppm": 1e-6, "ppb": 1e-9, "fraction": 1},
}
_FREEZING = {"°F": 32.0, "K": 273.15}  # what each scale reads at 0 °C
_NAME_AND_UNIT = re.compile(r"(?P<stem>.*?\S)(?P<gap>\s*)[(\[](?P<unit>[^()\[\]]+)[)\]]\s*")

# Pairs of units that get confused, and whose ratio no honest disagreement would explain.
_MIX_UPS = "°F °C K, in mm, in cm, ft m, mph m/s km/h, kn m/s, lb kg"


class Unit(NamedTuple):
    """A unit: `size` times (reading - `zero`) is the value in the quantity's base unit."""

    symbol: str
    quantity: str
    size: float
    zero: float


_UNITS = {
    spelling: Unit(symbol, quantity, size, _FREEZING.get(symbol, 0.0))
    for quantity, sizes in _SIZES.items()
    for spellings, size in sizes.items()
    for symbol in spellings.split("|")[:1]
    for spelling in spellings.split("|")
}


def convert(values: Any, source: str, target: str, *, difference: bool = False) -> Any:
    """Numbers in the unit `source`, expressed in the unit `target`. Missing values stay missing.

    Set `difference=True` for a range, a rise or a standard deviation of temperature, which
    changes in size only: a rise of 9 °F is a rise of 5 °C.

    Examples
    --------
    >>> convert([32, 212], "°F", "°C")
    array([  0., 100.])
    """
    name = getattr(values, "name", None)
    subject = "the values" if name is None else f"column {name!r}"
    old, new = _known(source, subject), _known(target, subject)
    if old.quantity != new.quantity:
        raise ValueError(
            f"Cannot convert {subject} from {source} ({old.quantity}) to {target} ({new.quantity})."
        )
    checked = _as_numbers(values)
    if difference:
        return checked * (old.size / new.size)
    return (checked - old.zero) * (old.size / new.size) + new.zero


def split_name(name: object) -> tuple[object, str | None]:
    """A column's name without its unit, and the unit, which stands last in brackets.

    >>> split_name("Body Mass (g)"), split_name("temp[degF]"), split_name("SM1_Dz(Z)")
    (('Body Mass', 'g'), ('temp', '°F'), ('SM1_Dz(Z)', None))
    """
    match = _NAME_AND_UNIT.fullmatch(name) if isinstance(name, str) else None
    if match and (match["gap"] or _spelling(match["unit"]) in _UNITS):
        return match["stem"], symbol(match["unit"])
    return name, None


def symbol(unit: str) -> str:
    """The usual spelling of a unit. One that annlab does not know is returned as it is."""
    known = _UNITS.get(_spelling(unit))
    return known.symbol if known else unit.strip()


def is_known(unit: str | None) -> bool:
    """Whether `convert` knows this unit."""
    return unit is not None and _spelling(unit) in _UNITS


def likely_mix_up(first: ArrayLike, second: ArrayLike) -> str | None:
    """Say how two measurements of the same things seem to differ in unit, or return None.

    They do if a familiar conversion, or a power of ten, removes most of their disagreement.
    At least five pairs that are not zero are needed.

    >>> likely_mix_up([50, 59, 68, 77, 86], [10.2, 14.9, 20.0, 25.1, 29.8])
    '°F against °C'
    """
    a, b = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    usable = np.flatnonzero(np.isfinite(a) & np.isfinite(b) & (a != 0) & (b != 0))
    if len(usable) < 5:
        return None
    a, b = (values[usable[:: len(usable) // 1000 + 1]] for values in (a, b))

    def disagreement(values: np.ndarray) -> float:
        # Relative, to put large and small values on one footing; the median ignores a few faults.
        return float(np.median(np.abs(values - b) / (np.abs(values) + np.abs(b))))

    as_given = disagreement(a)
    if as_given < 0.1:  # closer than any of the mix-ups would leave them
        return None
    converted = {f"a factor of {10**power:,}": a / 10.0**power for power in (1, 2, 3, 6)}
    converted |= {f"a factor of 1/{10**power:,}": a * 10.0**power for power in (1, 2, 3, 6)}
    for old, new in (
        pair for group in _MIX_UPS.split(",") for pair in permutations(group.split(), 2)
    ):
        converted[f"{old} against {new}"] = convert(a, old, new)
    best = min(converted, key=lambda name: disagreement(converted[name]))
    return best if disagreement(converted[best]) < as_given / 4 else None


def _spelling(unit: str) -> str:
    """One spelling for the two micro signs, for m², m^2 and m2, and for look-alikes of °."""
    return unicodedata.normalize("NFKC", unit.replace("º", "°")).replace("^", "").strip()


def _known(unit: str, subject: str) -> Unit:
    if not is_known(unit):
        close = [known for known in _UNITS if known.lower() == _spelling(unit).lower()]
        close = close or get_close_matches(_spelling(unit), _UNITS, 1)
        advice = f"Did you mean {close[0]!r}?" if close else "Convert by hand."
        raise ValueError(f"Cannot convert {subject}: the unit {unit!r} is not known. {advice}")
    return _UNITS[_spelling(unit)]


def _as_numbers(values: Any) -> Any:
    if np.size(values) == 0:
        return values.astype(float) if hasattr(values, "astype") else np.empty(0)
    if isinstance(values, pd.DataFrame):
        return pd.DataFrame(numbers(values, allow_missing=True), values.index, values.columns)
    if isinstance(values, pd.Series):
        return _as_numbers(values.to_frame()).iloc[:, 0].rename(values.name)
    return np.asarray(values, dtype=float)
