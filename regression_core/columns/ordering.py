"""The order in which labels are shown, where sorting would put April first and <25 after 30-35."""

import re
from collections.abc import Sequence

from regression_core.columns.kinds import Label
from regression_core.reading.months import MONTHS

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
_BELOW = re.compile(r"[<≤]=?|\b(under|below|less than|fewer than|up to|or less|or fewer)\b", re.I)
_ABOVE = re.compile(r"[>≥]=?|\+|\b(over|above|more than|at least|or more)\b", re.I)
_ORNAMENT = re.compile(r"[\s$€£¥()\[\]]")
# A minus that starts neither the label nor the end of an interval is a hyphen.
_NUMBER = re.compile(r"((?:(?<![^;])-)?(?:\d+(?:,\d{3}(?!\d))*(?:\.\d+)?|\b[Ii]nf\b))")
# As R and pandas cut numbers, (100,200], where the comma is no mark of thousands.
_INTERVAL = re.compile(r"^([(\[][^,]*),")


def natural_order(labels: Sequence[Label]) -> list[int]:
    """The places of sorted labels: by the calendar, or else by the numbers in them."""
    places, names = range(len(labels)), [str(label).strip(" .").lower() for label in labels]
    for calendar in (MONTHS, _WEEKDAYS):
        if all(name in calendar for name in names):
            return sorted(places, key=lambda place: int(calendar[names[place]]))
    if not all(isinstance(label, str) for label in labels):
        return list(places)
    return sorted(places, key=lambda place: _by_its_numbers(str(labels[place])))


def _by_its_numbers(label: str) -> list[str | float]:
    """Text and numbers in turn. Which side of its first number a range lies on breaks ties."""
    if not re.search(r"\d", label):
        return [label]
    bare = _ORNAMENT.sub("", _ABOVE.sub("", _BELOW.sub("", _INTERVAL.sub(r"\1;", label))))
    start, *rest = _NUMBER.split(bare)
    parts = [part if place % 2 else float(part.replace(",", "")) for place, part in enumerate(rest)]
    side = bool(_ABOVE.search(label)) - bool(_BELOW.search(label))
    return [start, parts[0], side, *parts[1:]]
