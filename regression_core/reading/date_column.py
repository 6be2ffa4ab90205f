"""A column as dates: its one spelling, the order of its parts, its century and its zones."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from regression_core.reading import dates
from regression_core.reading.cells import Cells, Values, blanked, filled, matching, sample_of
from regression_core.reading.codes import spelled
from regression_core.reading.column import Column
from regression_core.reading.dates import DAY_FIRST, ISO_ORDER, MONTH_FIRST, YEAR_FIRST
from regression_core.reading.log import quoted
from regression_core.reading.months import MONTHS

_ORDERS = (DAY_FIRST, MONTH_FIRST, YEAR_FIRST)
# In full, since 1.2.10 may be a version.
_DOTTED = r"\s*(?:\d\d\.\d\d\.\d\d|\d\d?\. ?\d\d?\. ?\d{4}).*"
_CENTURIES = {"1900-1999": 1900, "1930-2029": 1930, "1969-2068": 1969}
# The counts that stand for dates: their range, their start, and their unit in milliseconds.
_COUNTS = {
    "a spreadsheet counts days": (20_000, 60_000, "1899-12-30", 86_400_000),
    "a computer counts milliseconds": (3e11, 3e12, "1970-01-01", 1),
}


def read_dates(column: Column, sample: list[str]) -> Values | None:
    spellings = dates.likely_spellings(sample, 0 if column.forced else 0.4)
    # One word before every number, as in Room 12 or Set 2001, is no month of some other language.
    words = {re.sub(r"\W*\d+$", "", cell).lower() for cell in sample}
    is_numbered = len(words) == 1 and min(words).isalpha() and min(words) not in MONTHS
    if not spellings or (is_numbered and not column.forced):
        return None
    cells = filled(column.cells, column.markers)
    readings = dates.readings_of(cells, sample, spellings)
    found = {spelling: int((~np.isnat(days)).sum()) for spelling, days in readings.items()}
    best = max(found, key=found.__getitem__)
    # Seasons such as 2010-11, and plain numbers, pass for dates only now and then.
    is_weak = best in (dates.YEAR_MONTH, dates.DIGITS_ONLY) and not column.forced
    shape = r"\d+" if best == dates.DIGITS_ONLY else dates.SPELLINGS[best]
    if not found[best] or (is_weak and found[best] < matching(cells, shape).sum()):
        return None
    if best == dates.NAME_SHORT_YEAR and not column.forced and not _are_years(readings[best]):
        return None
    values = _settled(column, cells, readings)
    if best in (ISO_ORDER, DAY_FIRST, MONTH_FIRST):
        values = _with_other_spelling(column, cells, values, best)
    values = _in_one_zone(column, cells, sample, values)
    if not column.accepts(values, "date"):
        return None
    if not column.log.questions:
        place = int(np.argmax(~np.isnat(values)))
        column.note(f"dates, with {quoted([cells[place]])} as {_spelled_out(values[place])}")
    if matching(sample, r".*:\d\d[^-+]*[-+]\d.*").any():
        column.note("times with an offset were moved to UTC")
    return values


def _settled(column: Column, cells: Cells, readings: dict[str, Values]) -> Values:
    """The best reading. Programs disagree on the century of the years from 30 to 68."""
    best = min(readings, key=lambda spelling: np.isnat(readings[spelling]).sum())
    best = _order(column, readings, best) if best in _ORDERS else best
    values = readings[best]
    is_late = np.fmax.reduce(values) >= np.datetime64("2030")
    if column.log.questions or not (is_late or column.answer("century")):
        return values
    spans = {name: dates.parse(cells, best, first) for name, first in _CENTURIES.items()}
    if np.array_equal(spans["1900-1999"], values, equal_nan=True):
        return values
    if np.array_equal(spans["1900-1999"], spans["1930-2029"], equal_nan=True):
        del spans["1930-2029" if column.answer("century") == "1900-1999" else "1900-1999"]
    text = (
        f"In “{column.name}”, in which years do dates such as {quoted(cells.drop_null()[:9])} lie?"
    )
    outcomes = {
        name: f"they run from {pd.Series(days).min():%Y} to {pd.Series(days).max():%Y}"
        for name, days in spans.items()
    }
    return spans.get(column.ask("century", text, outcomes) or "", values)


def _in_one_zone(column: Column, cells: Cells, sample: list[str], values: Values) -> Values:
    """Under one name, such as EST, the clock will do. Under several it is the user's choice."""
    named = rf":\d\d.*?(?P<zone>{dates.ZONE})$"
    if not matching(sample, r".*:\d\d.*[A-Z][CKTZ]").any():
        return values
    zones = pd.Series(pc.struct_field(pc.extract_regex(cells, named), 0), dtype="str")
    if zones[~np.isnat(values)].nunique(dropna=False) < 2 and not column.answer("zones"):
        column.note(f"the clock times of {quoted(zones.dropna()[:1])} were kept")
        return values
    hours = zones.fillna("UTC").map(dates.ZONES)
    moved = values - np.asarray(hours * 60).astype("timedelta64[m]")
    place = hours.abs().fillna(0).argmax()
    text = f"“{column.name}” has times in {quoted(zones.dropna(), 5)}. Are they to be moved to UTC?"
    outcomes = {
        choice: f"{cells[place]} is {str(times[place])[11:16]}{zone}"
        for choice, times, zone in (("utc", moved, " UTC"), ("clock", values, ", in any zone"))
    }
    return moved if column.ask("zones", text, outcomes) == "utc" else values


def _with_other_spelling(column: Column, cells: Cells, values: Values, spelling: str) -> Values:
    """A sheet's real dates come year first, and may stand among dates that were typed as text."""
    if np.isnat(values).sum() == cells.null_count:
        return values
    rest = blanked(cells, ~np.isnat(values))
    others = [DAY_FIRST, MONTH_FIRST] if spelling == ISO_ORDER else [ISO_ORDER]
    sample = sample_of(rest.drop_null(), column.markers)
    more = _settled(column, rest, dates.readings_of(rest, sample, others))
    if np.isnat(more).all():
        return values
    real, typed = (values, more) if spelling == ISO_ORDER else (more, values)
    if pd.DatetimeIndex(real).day.max() <= 12 < pd.DatetimeIndex(typed).day.min():
        real = _unswapped(column, real)
    return np.where(np.isnat(real), typed, real)


def _unswapped(column: Column, real: Values) -> Values:
    """A spreadsheet of another land converts the days up to the 12th, and takes them for months."""
    moments = pd.DatetimeIndex(real)
    parts = pd.DataFrame({"year": moments.year, "month": moments.day, "day": moments.month})
    swapped = np.asarray(pd.to_datetime(parts) + (moments - moments.normalize()), real.dtype)
    if not len(differing := np.flatnonzero(~np.isnat(real) & (swapped != real))):
        return real
    own, other = (_spelled_out(values[differing[0]]) for values in (real, swapped))
    text = (
        f"In “{column.name}”, only the days after the 12th are written as text. Has a spreadsheet "
        "swapped day and month in the other dates?"
    )
    outcomes = {"swapped": f"{own} should be {other}", "right": f"{own} is right"}
    return swapped if column.ask("swap", text, outcomes) == "swapped" else real


def _are_years(values: Values) -> bool:
    """Whether the 20 of Jan-20 is a year: a number is no day, or the months run on."""
    months = pd.DatetimeIndex(values).dropna().unique()
    steps = np.abs(np.diff(months.year * 12 + months.month))
    is_run = len(steps) > 1 and np.median(steps) <= 3
    return bool(is_run or not np.isin(months.year % 100, range(1, 32)).all())


def _order(column: Column, readings: dict[str, Values], best: str) -> str:
    """From the column, else from the other columns, else from the user."""
    fits = {order: ~np.isnat(readings[order]) for order in _ORDERS if order in readings}
    # Another order is in the running if it reads as many cells, or some that the best cannot.
    orders = {
        order: readings[order]
        for order, fit in fits.items()
        if (fit == fits[best]).all() or ((fit & ~fits[best]).any() and order != YEAR_FIRST)
    }
    if best != YEAR_FIRST and not _may_be_year_first(column, orders):
        orders.pop(YEAR_FIRST, None)
    if len(orders) == 1:
        column.proves |= {best} if {DAY_FIRST, MONTH_FIRST} <= set(fits) else set()
        return best
    table = np.array(list(orders.values()))
    differing = np.flatnonzero((table != table[0]).any(axis=0) & ~np.isnat(table).any(axis=0))
    if not len(differing):
        return best
    cells = [cell.strip() for cell in column.cells.take(differing[:1000]).to_pylist()]
    if all((fits[order] == fits[best]).all() for order in orders) and not column.answer("order"):
        column.depends_on |= set(orders)
        monthly = {order for order, values in orders.items() if _is_monthly(values[fits[best]])}
        if len(settled := column.habits & set(orders) or monthly) == 1:
            return min(settled)
        if YEAR_FIRST not in orders and matching(cells, _DOTTED).all():
            return DAY_FIRST
    parts = " or ".join(f"the {order.removesuffix('-first')}" for order in orders)
    text = f"In “{column.name}”, does {parts} come first in {quoted(cells)}?"
    outcomes = {
        order: f"{cells[0]} is {_spelled_out(values[differing[0]])}"
        for order, values in orders.items()
    }
    return column.ask("order", text, outcomes) or best


def _may_be_year_first(column: Column, orders: dict[str, Values]) -> bool:
    """Read the wrong way round, the days of a month become years, and the dates fly apart."""
    spans = {order: np.fmax.reduce(days) - np.fmin.reduce(days) for order, days in orders.items()}
    if YEAR_FIRST not in spans or column.answer("order") == YEAR_FIRST:
        return YEAR_FIRST in spans
    is_named = matching(column.cells[:100], r"\s*\d+\W+[^\d\W].*").any()
    return bool(not is_named and spans.pop(YEAR_FIRST) <= 2 * min(spans.values()))


def _is_monthly(values: Values) -> bool:
    """Over a year of firsts of the month. Read the other way, all would be early January."""
    months = values.astype("datetime64[M]")
    return bool((months == values).all() and len(np.unique(months)) > 12)


def numbers_as_dates(column: Column, values: Values, is_called_date: bool) -> Values:
    """A date may pass for a number: 2024043022, or a count from some first day."""
    if not is_called_date and values[0] < 1e7:
        return values
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    shown, moments, how = spelled(low), None, ""
    for counting, (least, most, start, unit) in _COUNTS.items():
        if is_called_date and least <= low <= high <= most:
            steps = np.round(values * (unit / 1000)).astype("timedelta64[s]")
            moments, how = np.datetime64(start, "us") + steps, f", as {counting},"
    if low > 1e7 and matching([shown, spelled(high)], dates.SPELLINGS[dates.DIGITS_ONLY]).all():
        digits = pa.array(values, mask=values % 1 != 0).cast("int64").cast("string")
        moments = dates.parse(pa.chunked_array([digits]), dates.DIGITS_ONLY)
    if moments is None or (np.isnat(moments) != np.isnan(values)).any():
        return values
    text = f"Is “{shown}” in “{column.name}” a date{how} or a number?"
    day = _spelled_out(np.fmin.reduce(moments))
    outcomes = {"date": f"{shown} is {day}", "number": f"{shown} stays a number"}
    return moments if (column.forced or column.ask("serial", text, outcomes)) == "date" else values


def _spelled_out(moment: np.datetime64) -> str:
    day = pd.Timestamp(moment)
    return f"{day.day} {day.month_name()} {day.year}" + f", {day:%H:%M}" * (day != day.normalize())
