"""A date's quarter, month, week, weekday or hour, as 0/1 columns against the first of them.

One that the rows never had, such as a Saturday among working days, counts as the one before it.
"""

import calendar
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

import numpy as np

from regression_core.arrays import Floats, Integers
from regression_core.columns.kinds import dates_of
from regression_core.errors import RegressionError
from regression_core.modelling.rows import Rows, Values
from regression_core.modelling.sheet import Sheet
from regression_core.modelling.spec import SeasonName, Spec
from regression_core.modelling.terms.base import BaseTerm
from regression_core.modelling.variables import Number, Variable

# Weeks of the year are for the forecasting model, which shrinks them.
Cycle = Literal[SeasonName, "week"]
_WEEKS = [date(2001, 1, 1) + timedelta(weeks=week) for week in range(52)]
LABELS: dict[Cycle, list[str]] = {
    "quarter": [f"Q{quarter}" for quarter in range(1, 5)],
    "month": calendar.month_name[1:],
    "week": [f"the week of {day.day} {day:%B}" for day in _WEEKS],
    "weekday": list(calendar.day_name),
    "hour": [f"{hour:02}:00" for hour in range(24)],
}
_IN_A_SHEET: dict[Cycle, str] = {
    "quarter": "INT((MONTH({0})-1)/3)",
    "month": "MONTH({0})-1",
    "week": "INT(({0}-DATE(YEAR({0}),1,1))/7)",
    "weekday": "WEEKDAY({0},3)",
    "hour": "HOUR({0})",
}


def codes_of(cycle: Cycle, days: Floats) -> Integers:
    """Each date's place among the cycle's LABELS."""
    dates = dates_of(np.nan_to_num(days).clip(-1e7, 1e7))
    match cycle:
        case "quarter":
            codes = dates.quarter - 1
        case "month":
            codes = dates.month - 1
        case "week":
            codes = (dates.day_of_year - 1) // 7
        case "weekday":
            codes = dates.day_of_week
        case "hour":
            codes = dates.hour
    return np.minimum(np.asarray(codes, np.int64), len(LABELS[cycle]) - 1)


@dataclass(frozen=True)
class Season(BaseTerm):
    column: Number
    cycle: Cycle
    seen: tuple[int, ...]
    kind: Literal["season"] = "season"

    follows_time = True

    @classmethod
    def of(cls, column: Number, cycle: Cycle, days: Floats) -> "Season":
        seen = np.flatnonzero(np.bincount(codes_of(cycle, days)))
        return cls(column, cycle, tuple(seen.tolist()))

    @property
    def variables(self) -> tuple[Number]:
        return (self.column,)

    @property
    def width(self) -> int:
        return len(self.seen) - 1

    @property
    def labels(self) -> list[str]:
        return [LABELS[self.cycle][code] for code in self.seen]

    @property
    def is_sound(self) -> bool:
        are_rising = np.all(np.diff([*self.seen, len(LABELS[self.cycle])]) > 0)
        return self.column.kind == "date" and self.width > 0 and bool(are_rising)

    def places(self, days: Floats) -> Integers:
        """Among those that were seen."""
        return np.searchsorted(self.seen[1:], codes_of(self.cycle, days), side="right")

    def write(self, x: Values, out: Floats) -> None:
        places = self.places(x[self.column.name])
        np.equal(places, np.arange(1, len(self.seen))[:, None], out=out, casting="unsafe")

    def names(self) -> list[str]:
        return [f"{self.column.name}[{label}]" for label in self.labels[1:]]

    def factors(self) -> list[str]:
        return [f"[{label}]" for label in self.labels[1:]]

    def expressions(self, sheet: Sheet) -> list[str]:
        code = _IN_A_SHEET[self.cycle].format(sheet.cells[self.column.name])
        ends = zip(self.seen[1:], [*self.seen[2:], 99], strict=True)
        return [f"({code}>={first})*({code}<{after})" for first, after in ends]


def seasons_of(x: list[Variable], spec: Spec, rows: Rows) -> Iterator[Season]:
    """Those that the spec asks for."""
    dates = [v for v in x if isinstance(v, Number) and v.kind == "date"]
    for cycle in spec.season:
        if not dates:
            raise RegressionError("A season needs a date among the x. Add one, or drop the season.")
        if not (season := Season.of(dates[0], cycle, rows.x[dates[0].name])).width:
            raise RegressionError(
                f"Every “{dates[0].name}” has the same {cycle}, so that is no season. Drop it."
            )
        yield season
