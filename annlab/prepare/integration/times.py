"""Putting times on one clock, and readings on one time step."""

import re
from collections.abc import Hashable, Iterable, Mapping
from datetime import timedelta, timezone, tzinfo
from difflib import get_close_matches
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

import numpy as np
import pandas as pd

from annlab.data.checks import one_of, require_columns
from annlab.data.dates import DateError, parse_dates
from annlab.data.tables import numbers
from annlab.prepare.integration.schema import as_list

CALENDAR_STEPS = {"day": "D", "week": "W", "month": "M", "year": "Y"}
SUMMARIES = ("mean", "median", "min", "max", "sum", "std", "first", "last")
_OFFSET = re.compile(r"(UTC|GMT)? ?(?P<sign>[-+−]) ?(?P<hours>[01]?\d)(:?(?P<minutes>[0-5]\d))?")


def parse_times(
    values: Iterable,
    zone: str | None = None,
    *,
    day_first: bool | None = None,
    repeated: str | None = None,
) -> pd.Series:
    """Read dates and times in any usual spelling, and put them on the clock of `zone`.

    Parameters
    ----------
    zone : str, optional
        Such as "UTC", "Europe/London", or "-05:00" for a logger that ignores summer time. Times
        that state their zone are converted to it. The others are taken to be read from its clock.
    day_first : bool, optional
        Whether 01/02/2024 is 1 February. Needed only if no other date in the column tells.
    repeated : {"in order", "summer", "winter"}, optional
        How to read the hour that occurs twice when summer time ends. By default it is an error.
    """
    if repeated not in (None, "in order", "summer", "winter"):
        raise ValueError(f"repeated must be 'in order', 'summer' or 'winter', not {repeated!r}.")
    name = getattr(values, "name", None)
    called = "Among the times" if name is None else f"In column {name!r}"
    try:
        times = parse_dates(values, day_first)
    except DateError as error:
        raise ValueError(f"{called}, {error}") from None
    if zone is None:
        return times
    if times.dt.tz is not None:
        return times.dt.tz_convert(_zone(zone))
    summer, winter = (
        times.dt.tz_localize(_zone(zone), np.full(len(times), in_summer), nonexistent="NaT")
        for in_summer in (True, False)
    )
    for time in times[(summer.isna() & times.notna()).to_numpy()]:
        raise ValueError(
            f"{called}, clocks in {zone} skipped {time}. If the instrument ignores summer time, "
            "give its fixed offset as the zone, such as '-05:00'."
        )
    if repeated == "in order":
        return times.dt.tz_localize(_zone(zone), ambiguous="infer")
    for time in times[((summer != winter) & times.notna()).to_numpy() & (repeated is None)]:
        raise ValueError(
            f"{called}, clocks in {zone} showed {time} twice. "
            "Pass repeated='in order', 'summer' or 'winter'."
        )
    return winter if repeated == "winter" else summer


def resample(
    table: pd.DataFrame,
    time: Hashable,
    step: str,
    summaries: Mapping[Any, str | tuple[Hashable, str]],
    *,
    by: Hashable | list | None = None,
    zone: str | None = None,
    min_readings: int = 1,
) -> pd.DataFrame:
    """Summarise readings over a longer time step, with one row for each step that has readings.

    Parameters
    ----------
    time
        The column of times. In the result it holds the start of each step.
    step : str
        "hour", "day", "week" (from Monday), "month", "year", or a length such as "15min" or "6h".
    summaries : {column: summary} or {new name: (column, summary)}
        A summary is "mean", "median", "min", "max", "sum", "std", "first" or "last".
    by
        Columns, such as the station, whose groups are summarised apart.
    zone : str, optional
        Whose midnight begins a day. It must be given for times in UTC. Steps longer than an hour
        are labelled by that zone's clock, without a zone, as a table of dates is.
    min_readings : int
        A summary of fewer values than this is missing. A total of no values is never 0.

    Returns
    -------
    DataFrame
        The groups, the time, the summaries and `readings`, the number of rows in the step.
    """
    groups = as_list(by)
    wanted = {new: (new, how) if isinstance(how, str) else how for new, how in summaries.items()}
    require_columns(table, time, *groups, *(column for column, _ in wanted.values()))
    for name in {"readings", time, *groups} & set(wanted):
        raise ValueError(f"The result already has a column {name!r}. Give that summary a new name.")
    times = parse_times(table[time]).reset_index(drop=True)
    if times.isna().any():
        raise ValueError(
            f"Column {time!r} is missing in {times.isna().sum()} rows. Fill or drop them."
        )

    labels = table[groups].reset_index(drop=True)
    labels[time] = times
    values = pd.DataFrame(index=times.index)
    for new, (column, how) in wanted.items():
        one_of(f"The summary of {column!r}", how, SUMMARIES)
        if how == "sum" and (again := labels.duplicated()).any():
            raise ValueError(
                f"Column {time!r} repeats {times[again].iloc[0]}, so a total of {column!r} would "
                "count that time twice. Pass by= to keep stations apart, or drop repeated rows."
            )
        as_it_is = how in ("first", "last") or table.empty
        values[new] = (
            table[column].array if as_it_is else numbers(table[[column]], allow_missing=True)[:, 0]
        )

    labels[time] = _starts(times, step, zone)
    if {"first", "last"} & {how for _, how in wanted.values()}:
        values = values.iloc[times.argsort(kind="stable")]
    grouped = values.groupby([labels[name] for name in labels], dropna=False, observed=True)
    result = grouped.size().to_frame("readings")
    for place, (new, (_, how)) in enumerate(wanted.items()):
        enough = grouped[new].count().to_numpy() >= max(min_readings, 1)
        result.insert(place, new, grouped[new].agg(how).where(enough).array)
    return result.reset_index()


def _starts(times: pd.Series, step: str, zone: str | None) -> pd.Series:
    """The start of the step in which each time lies."""
    length = _length(step)
    short = length is not None and length <= pd.Timedelta(hours=1)
    if zone is not None and times.dt.tz is None:
        raise ValueError(
            f"Column {times.name!r} does not say which clock it was read from, so it cannot be "
            f"converted to {zone}. Use parse_times with its zone first, or leave zone out."
        )
    if zone is None and str(times.dt.tz) == "UTC" and not short:
        raise ValueError(
            f"Column {times.name!r} is in UTC, so say whose midnight begins a day: "
            "zone='UTC', or the place's own, such as zone='America/New_York'."
        )
    times = times if zone is None else times.dt.tz_convert(_zone(zone))
    clock = times.dt.tz_localize(None)
    if step in ("week", "month", "year"):
        return clock.dt.to_period(CALENDAR_STEPS[step]).dt.start_time
    starts = clock.dt.floor(length or "D")
    return times - (clock - starts) if short else starts  # a repeated hour stays two hours


def _length(step: str) -> pd.Timedelta | None:
    if step in CALENDAR_STEPS:
        return None
    length = pd.to_timedelta("1h" if step == "hour" else step, errors="coerce")
    # pandas would read "1M" as a minute, and a bare number as nanoseconds.
    if not length >= pd.Timedelta(milliseconds=1) or str(step)[-1] in "Mm":
        raise ValueError(
            f"step must be 'hour', {str(list(CALENDAR_STEPS))[1:-1]} or a length such as '15min', "
            f"not {step!r}."
        )
    return length


def _zone(zone: str) -> tzinfo:
    if offset := _OFFSET.fullmatch(zone.strip()):  # pandas would read "+0530" as five hours
        size = timedelta(hours=int(offset["hours"]), minutes=int(offset["minutes"] or 0))
        return timezone(size if offset["sign"] == "+" else -size)
    try:
        return ZoneInfo(zone)
    except (KeyError, ValueError, OSError):
        names = available_timezones()
        close = [name for name in names if name.endswith("/" + zone.replace(" ", "_"))]
        example = min(close or get_close_matches(zone, names, 1) or ["Europe/London"])
        raise ValueError(
            f"There is no time zone {zone!r}. Give one such as {example!r}, or an offset "
            "from UTC such as '-05:00'."
        ) from None
