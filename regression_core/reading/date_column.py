"""A column as dates: its one spelling, and whether the day or the month comes first."""

import numpy as np
import pandas as pd

from regression_core.reading import dates
from regression_core.reading.cells import Cells, Values, blanked, filled, matching, sample_of
from regression_core.reading.codes import spelled
from regression_core.reading.column import Column
from regression_core.reading.dates import DAY_FIRST, MONTH_FIRST, YEAR_FIRST
from regression_core.reading.log import quoted

# In full, since 1.2.10 may be a version.
_DOTTED = r"\s*(?:\d\d\.\d\d\.\d\d|\d\d?\.\d\d?\.\d{4}).*"


def read_dates(column: Column, sample: list[str]) -> Values | None:
    spellings = dates.likely_spellings(sample, 0 if column.forced else 0.4)
    if not spellings:
        return None
    cells = filled(column.cells, column.markers)
    readings = dates.readings_of(cells, sample, spellings)
    found = {spelling: int((~np.isnat(days)).sum()) for spelling, days in readings.items()}
    best = max(found, key=found.__getitem__)
    # Seasons such as 2010-11, and plain numbers, pass for dates only now and then.
    is_weak = best in (dates.YEAR_MONTH, dates.DIGITS_ONLY) and not column.forced
    if not found[best] or (is_weak and found[best] < matching(cells, dates.SPELLINGS[best]).sum()):
        return None
    if best == dates.NAME_SHORT_YEAR and not column.forced and not _are_years(readings[best]):
        return None
    values = _in_order(column, readings)
    if best in (YEAR_FIRST, DAY_FIRST, MONTH_FIRST):
        values = _with_other_spelling(column, cells, values, best)
    if not column.accepts(values, "date"):
        return None
    if not column.log.questions:
        place = int(np.argmax(~np.isnat(values)))
        column.note(f"dates, with {quoted([cells[place]])} as {_spelled_out(values[place])}")
    if matching(sample, r".*:\d\d(?:[.,]\d+)? ?[-+]\d\d.*").any():
        column.note("times with an offset were moved to UTC")
    return values


def _in_order(column: Column, readings: dict[str, Values]) -> Values:
    best = min(readings, key=lambda spelling: np.isnat(readings[spelling]).sum())
    if best in (DAY_FIRST, MONTH_FIRST) and {DAY_FIRST, MONTH_FIRST} <= set(readings):
        best = _order(column, readings, best)
    return readings[best]


def _with_other_spelling(column: Column, cells: Cells, values: Values, spelling: str) -> Values:
    """A sheet's real dates come year first, and may stand among dates that were typed as text."""
    if np.isnat(values).sum() == cells.null_count:
        return values
    rest = blanked(cells, ~np.isnat(values))
    others = [DAY_FIRST, MONTH_FIRST] if spelling == YEAR_FIRST else [YEAR_FIRST]
    sample = sample_of(rest.drop_null(), column.markers)
    more = _in_order(column, dates.readings_of(rest, sample, others))
    if np.isnat(more).all():
        return values
    real, typed = (values, more) if spelling == YEAR_FIRST else (more, values)
    if pd.DatetimeIndex(real).day.max() <= 12 < pd.DatetimeIndex(typed).day.min():
        column.log.notices.append(
            f"In “{column.name}”, only the days after the 12th are written as text. A spreadsheet "
            "may have swapped day and month in the other dates: check them."
        )
    return np.where(np.isnat(values), more, values)


def _are_years(values: Values) -> bool:
    """Whether the 20 of Jan-20 is a year: a number is no day, or the months run on."""
    months = pd.DatetimeIndex(values).dropna().unique()
    steps = np.abs(np.diff(months.year * 12 + months.month))
    is_run = len(steps) > 1 and np.median(steps) <= 3
    return bool(is_run or not np.isin(months.year % 100, range(1, 32)).all())


def _order(column: Column, readings: dict[str, Values], best: str) -> str:
    """From the column, else from the other columns, else from the user."""
    orders = {order: readings[order] for order in (DAY_FIRST, MONTH_FIRST)}
    as_day, as_month = (~np.isnat(values) for values in orders.values())
    if (as_day & ~as_month).any() != (as_month & ~as_day).any():
        column.proves.add(best)
        return best
    differing = np.flatnonzero(as_day & as_month & (orders[DAY_FIRST] != orders[MONTH_FIRST]))
    if not len(differing):
        return best
    if (as_day == as_month).all():
        column.depends_on |= set(orders)
        monthly = {order for order, values in orders.items() if _is_monthly(values[as_day])}
        if len(settled := column.habits & set(orders) or monthly) == 1:
            return min(settled)
        if matching(column.cells.take(differing[:1000]), _DOTTED).all():
            return DAY_FIRST
    cells = column.cells.take(differing[:1000]).to_pylist()
    text = f"In “{column.name}”, does the day or the month come first in {quoted(cells)}?"
    outcomes = {
        order: f"{cells[0].strip()} is {_spelled_out(values[differing[0]])}"
        for order, values in orders.items()
    }
    return column.log.ask("order", column.name, text, outcomes) or best


def _is_monthly(values: Values) -> bool:
    """Over a year of firsts of the month. Read the other way, all would be early January."""
    months = values.astype("datetime64[M]")
    return bool((months == values).all() and len(np.unique(months)) > 12)


def serials_as_dates(column: Column, values: Values) -> Values:
    """A spreadsheet shows a date as a count of days once its format is lost."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if not dates.LOWEST_SERIAL <= low <= high <= dates.HIGHEST_SERIAL:
        return values
    moments, shown = dates.from_serials(values), spelled(low)
    text = f"Is “{shown}” in “{column.name}” a date, as a spreadsheet counts days, or a number?"
    day = _spelled_out(np.fmin.reduce(moments))
    outcomes = {"date": f"{shown} is {day}", "number": f"{shown} stays a number"}
    choice = column.forced or column.log.ask("serial", column.name, text, outcomes)
    return moments if choice == "date" else values


def _spelled_out(moment: np.datetime64) -> str:
    day = pd.Timestamp(moment)
    return f"{day.day} {day.month_name()} {day.year}"
