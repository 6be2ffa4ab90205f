"""Lengths of time, as minutes: 1:02:10, 4:35, 1h 30m, PT45M, 2 days, 12:00:00."""

import re

import numpy as np
import pyarrow as pa

from regression_core.reading.cells import Cells, Values, amounts, filled, matching, parts_of
from regression_core.reading.column import Column

_AMOUNT = r"\d+(?:[.,]\d+)?"
_DURATION = (
    rf"(?P<sign>-)?\+?P?(?:(?P<days>{_AMOUNT}) ?(?:D|d|days?),? ?)?"
    r"(?:\+?(?:(?P<clock_hours>\d+):)?(?P<clock_minutes>\d+):(?P<clock_seconds>[0-5]\d(?:[.,]\d+)?)"
    rf"|T?(?:(?P<hours>{_AMOUNT}) ?(?:H|h|hrs?|hours?),? ?)?"
    rf"(?:(?P<minutes>{_AMOUNT}) ?(?:M|m|mins?|minutes?),? ?)?"
    rf"(?:(?P<seconds>{_AMOUNT}) ?(?:S|s|secs?|seconds?))?)"
)
_SECONDS_IN = {"s": 1, "sec": 1, "second": 1, "min": 60, "minute": 60, "ms": 0.001}
_SECONDS_IN |= {"h": 3600, "hr": 3600, "hrs": 3600, "hour": 3600, "day": 86_400, "week": 604_800}
# Without these, 3D, 5M and 10 m would be durations.
_TELLING = r".*(?::|\d ?[dhm][a-z]*,? ?\d).*|P\d*D?T.*"
_NAME = re.compile(r"(?i)dur[aeé]|dauer|elapsed|\blap|pace|length|split|run_?time|sleep|hours")


def read_durations(column: Column, sample: list[str]) -> Values | None:
    is_duration = matching(sample, _DURATION)
    has_two_units = len({re.sub(r"[\d., ]", "", cell)[:1] for cell in sample} & {*"dhms"}) > 1
    if is_duration.mean() <= 0.5 or not (has_two_units or matching(sample, _TELLING).any()):
        return None
    cells = filled(column.cells, column.markers).combine_chunks()
    if not column.forced and not _NAME.search(column.name) and _are_times_of_day(cells):
        column.note("times of day are labels, unless you choose the type “number”")
        return None
    parts = parts_of(cells, _DURATION)
    minutes = sum(
        (amounts(parts[f"{unit}s"]) + amounts(parts[f"clock_{unit}s"])) * (_SECONDS_IN[unit] / 60)
        for unit in ("hour", "minute", "second")
    )
    days, sign = amounts(parts["days"]), np.where(matching(cells, "-.*"), -1, 1)
    # Python writes an hour less than nothing as -1 day, 23:00:00.
    values = np.where(days > 0, sign * days * 1440 + minutes, sign * minutes)
    if not column.accepts(values, "number"):
        return None
    place = int(np.nanargmax(values))
    # 7:30 is seven and a half, whether of hours or of minutes.
    unit = "their first unit" if matching(sample, r"\d+:\d\d").all() else "minutes"
    column.unit = "min" if unit == "minutes" else "hours or minutes"
    column.log.notices.append(
        f"The durations in “{column.name}” count in {unit}: “{cells[place]}” is {values[place]:g}."
    )
    return values


def in_kept_unit(column: Column, values: Values) -> Values:
    """A model's unit holds for later files. Times are converted, and any other is a question."""
    own, kept = column.unit, column.answer("unit") or column.unit
    if own in ("", kept):
        return values
    if own in _SECONDS_IN and kept in _SECONDS_IN:
        column.log.notices.append(f"“{column.name}” was converted from “{own}” to “{kept}”.")
        return values * _SECONDS_IN[own] / _SECONDS_IN[kept]
    text = f"“{column.name}” is in “{own}” here, and was in “{kept}” before. Is that the same?"
    outcomes = {"same": "the numbers stay as they are", "different": "they count as missing"}
    return values * np.nan if column.ask("units", text, outcomes) == "different" else values


def _are_times_of_day(cells: Cells) -> bool:
    """Each fits on a clock, and some are in the daytime, as races and songs are not."""
    clocks = cells.filter(pa.array(matching(cells, r"\d+:.*|.*\d ?[a-z].*")))
    fits = matching(clocks, r"(?:[01]?\d|2[0-3]):\d\d(?::\d\d(?:[.,]\d+)?)?|24:00(?::00)?")
    return bool(fits.all() and matching(clocks, r"(?:0?[7-9]|[12]\d):.*").any())
