"""What a study noticed in a table, and what it did about it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    """One observation or decision, with the name of the setting that would `override` it.

    `column` is None if it concerns whole rows.
    """

    kind: str
    column: str | None
    message: str
    override: str | None = None
