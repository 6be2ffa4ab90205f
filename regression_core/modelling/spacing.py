"""How a column of dates or years is spaced, so that it can be carried on."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from regression_core.arrays import Floats, Integers, thinned

MONTH, YEAR, SECONDS = 365.25 / 12, 365.25, 86_400
# In days since 1970.
A_MONDAY, MONTH_END = 4, 31
LATEST_DATES, MOST_SLOTS = 2_000, 2_016


@dataclass(frozen=True)
class Spacing:
    """Periods are numbered from 0 at `last`, and are `step` days, months or years apart."""

    unit: Literal["day", "month", "year"]
    step: float
    last: float
    # By months: the day of the month, and whether it gives way to weekends.
    day: int = 1
    skips_weekends: bool = False
    # Where some weekdays or hours never occur: the periods of a week, in days from Monday.
    slots: tuple[float, ...] = ()

    @classmethod
    def of(cls, values: Floats, *, is_date: bool) -> "Spacing":
        """Going by the latest values, of which at least two differ."""
        some = np.unique(np.append(thinned(values, 50_000), values.min()))
        times = np.sort(pd.unique(values[values >= some[-LATEST_DATES:][0]]))
        gaps, last = np.diff(times), float(times[-1])
        # The shorter gaps show the step, as the longer ones may be missing periods.
        short = np.quantile(gaps, 0.25, method="lower")
        step = float(gaps[np.abs(gaps / short - 1) < 0.25].mean())
        if not is_date:
            return cls("year", step, last)
        months, is_even = round(step / MONTH), np.mean(np.isclose(gaps, short)) > 0.9
        if months and abs(step / MONTH - months) < 0.12 and not (is_even and short % 7 == 0):
            return cls("month", months, last, *_day_of_month(times))
        if is_even:
            step = float(np.median(gaps))
        elif np.all(gaps % 1 == 0):
            step = round(step) if step > 6 else 1
        step = round(step * SECONDS) / SECONDS or step
        return cls("day", step, last, slots=_slots(times, step))

    @property
    def days(self) -> float:
        """In a period, on average."""
        whole = self.step * {"day": 1, "month": MONTH, "year": YEAR}[self.unit]
        return 7 / len(self.slots) if self.slots else whole

    @property
    def following(self) -> float:
        """The time of the next period."""
        return float(self.times(np.array([1]))[0])

    @property
    def is_sound(self) -> bool:
        is_whole = self.unit != "month" or (self.step % 1 == 0 and abs(self.last) < 1e7)
        return is_whole and bool(np.all(np.diff([-1, *self.slots, 7]) > 0))

    def periods(self, times: Any) -> Integers:
        """The period of each time."""
        return np.asarray(np.rint(self._counted(times) - self._counted(self.last)), np.int64)

    def _counted(self, times: Any) -> Any:
        if self.unit == "month":
            return _months(times).astype(np.int64) / self.step
        if not self.slots:
            return times / self.step
        weeks, within = np.divmod(times - A_MONDAY + self.step / 2, 7)
        return weeks * len(self.slots) + np.searchsorted(self.slots, within)

    def times(self, periods: Integers) -> Floats:
        """The time of each period."""
        if self.unit == "month":
            months = _months(self.last) + periods * int(self.step)
            first, after = (m.astype("datetime64[D]") for m in (months, months + 1))
            days = np.minimum(first + (self.day - 1), after - 1)
            if self.skips_weekends:
                days = np.busday_offset(days, 0, "forward" if self.day < 15 else "backward")
            return np.asarray(days.astype(float) + self.last % 1)
        if not self.slots:
            return self.last + periods * self.step
        weeks, slots = np.divmod(periods + int(self._counted(self.last)) - 1, len(self.slots))
        return np.asarray(A_MONDAY + 7 * weeks + np.array(self.slots)[slots])

    def between(self, first: float, last: float, most: int = 10_000) -> Floats:
        start, stop = self.periods(np.array([first, last]))
        return self.times(np.unique(np.linspace(start, stop, most).round().astype(np.int64)))


def _months(days: Any) -> Any:
    return np.floor(days).astype("datetime64[D]").astype("datetime64[M]")


def _day_of_month(times: Floats) -> tuple[int, bool]:
    dates = pd.DatetimeIndex(np.floor(times).astype("datetime64[D]"))
    is_end = dates.is_month_end
    day = MONTH_END if is_end.mean() > 0.5 else int(np.bincount(dates.day).argmax())
    has_moved = ~is_end if day == MONTH_END else dates.day != day
    return day, bool(has_moved.any() and dates.day_of_week.max() < 5)


def _slots(times: Floats, step: float) -> tuple[float, ...]:
    """Each usual time of day, on each usual weekday."""
    if not 7 / MOST_SLOTS <= step <= 1:
        return ()
    days, seconds = np.divmod(np.rint((times - A_MONDAY) * SECONDS), SECONDS)

    def usual(values: Floats) -> Floats:
        found, counts = np.unique(values, return_counts=True)
        return np.asarray(found[counts > counts.max() / 5])

    weekdays, clock = usual(days % 7) if np.ptp(days) >= 7 else np.arange(7), usual(seconds)
    slots = (weekdays[:, None] + clock / SECONDS).ravel()
    has_recurred = len(times) >= 2 * len(clock)
    return tuple(slots.tolist()) if has_recurred and len(slots) < round(7 / step) else ()
