"""Months and weekdays in their own order, where sorting would put April and Friday first."""

from collections.abc import Sequence

import numpy as np

from regression_core.arrays import Integers
from regression_core.columns.kinds import Label
from regression_core.reading.dates import MONTHS

_WEEKS = (
    "monday tuesday wednesday thursday friday saturday sunday",
    "montag dienstag mittwoch donnerstag freitag samstag sonntag",
)
_WEEKDAYS = {
    day[:letters]: place
    for week in _WEEKS
    for place, day in enumerate(week.split())
    for letters in range(2, len(day) + 1)
}


def calendar_order(labels: Sequence[Label]) -> Integers:
    """The places of the labels by the calendar if all are months or weekdays, else as they are."""
    names = [str(label).strip(" .").lower() for label in labels]
    for calendar in (MONTHS, _WEEKDAYS):
        if all(name in calendar for name in names):
            return np.argsort([int(calendar[name]) for name in names], kind="stable")
    return np.arange(len(names))
