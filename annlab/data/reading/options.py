"""The settings that `read_table` hands to its parts, and the notes that they hand back."""

from collections.abc import Collection
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Options:
    """See `read_table` for the meaning of each."""

    separator: str | None = None
    decimal: str | None = None
    header_line: int | None = None
    first_line: int | None = None
    last_line: int | None = None
    ragged: str | None = None
    row_names: bool = False
    day_first: bool | None = None
    text_columns: Collection[str] = ()
    missing: Collection[str] | None = None
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        choices = {"decimal": (".", ","), "ragged": ("pad", "skip"), "day_first": (True, False)}
        for name, allowed in choices.items():
            if (value := getattr(self, name)) is not None and value not in allowed:
                raise ValueError(f"{name} must be {allowed[0]!r} or {allowed[1]!r}, not {value!r}.")
        for name, least in {"header_line": 0, "first_line": 1, "last_line": 1}.items():
            value = getattr(self, name)
            if value is not None and not (hasattr(value, "__index__") and value >= least):
                raise ValueError(f"{name} must be a whole number from {least} up, not {value!r}.")
        mark = self.separator
        if mark is not None and (len(mark) != 1 or not mark.isascii() or mark in '"\r\n'):
            raise ValueError(f"separator must be one character, such as ';', not {mark!r}.")
