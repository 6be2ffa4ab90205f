"""Dates in their common spellings, with or without a time and a zone."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from regression_core.reading.cells import Cells, Values, matching

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = "day-first", "month-first", "year-first"
YEAR_MONTH, DIGITS_ONLY = "year-month", "digits-only"
DOTTED_MONTH, NAME_SHORT_YEAR = "dotted-month", "name-short-year"

# From 1954 to 2064, in the days that spreadsheets count.
LOWEST_SERIAL, HIGHEST_SERIAL = 20_000, 60_000

_NAMES = (
    "jan january januar, feb february februar, mar march mär märz mrz, apr april, may mai, "
    "jun june juni, jul july juli, aug august, sep sept september, oct october okt oktober, "
    "nov november, dec december dez dezember"
)
MONTHS = {
    name: f"{number:02}"
    for number, names in enumerate(_NAMES.split(","), 1)
    for name in (*names.split(), str(number), f"{number:02}", f"m{number:02}", f"m{number}")
} | {f"q{quarter}": f"{3 * quarter - 2:02}" for quarter in range(1, 5)}

_NAME = "[A-Za-zä]{3,9}"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_MONTH = rf"(?P<month>\d\d?|{_NAME})"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_GAP = r"(?:[-/]|[.,]? +|\.)"
_WEEKDAY = r"(?:(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_TIME = (
    r"(?:(?:T|,? +|:| at )(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d)"
    r"(?:[:.](?P<second>\d\d(?:[.,]\d+)?))?)? ?(?P<half>[AaPp]\.?[Mm]\.?)?"
    r" ?(?:Z|UTC|GMT|[A-Z]{1,3}T)? ?(?P<zone>[-+]\d\d(?::?\d\d)?)?)?"
)
# Where several fit equally, the first wins; only a tie of day and month first is a doubt.
SPELLINGS = {
    YEAR_FIRST: rf"(?P<year>\d{{4}}){_GAP}{_MONTH}{_GAP}{_DAY}{_TIME}",
    DAY_FIRST: rf"{_WEEKDAY}{_DAY}{_GAP}{_MONTH}{_GAP}{_YEAR}{_TIME}",
    MONTH_FIRST: rf"{_WEEKDAY}{_MONTH}{_GAP}{_DAY}{_GAP}{_YEAR}{_TIME}",
    "short-year-first": rf"(?P<year>\d\d)[-/]{_MONTH}[-/]{_DAY}{_TIME}",
    "day-name-year": rf"{_DAY}(?P<month>[A-Za-z]{{3}}){_YEAR}{_TIME}",
    YEAR_MONTH: rf"(?P<year>[12]\d{{3}})(?:[-/]| ?\b|)(?P<month>[MQ]\d\d?|\b\d\d|{_NAME})",
    "month-year": rf"(?P<month>\d\d?|Q\d|{_NAME})(?:[-/]|[.,]? )(?P<year>[12]\d{{3}})",
    DOTTED_MONTH: r"(?P<month>0[1-9]|1[0-2])\.(?P<year>(?:19|20)\d\d)",
    NAME_SHORT_YEAR: rf"(?P<month>{_NAME})[-/ ]'?(?P<year>\d\d)",
    DIGITS_ONLY: rf"(?P<year>[12]\d{{3}})(?P<month>\d\d)(?P<day>\d\d){_TIME}",
}


def likely_spellings(sample: list[str], share: float) -> list[str]:
    """Those that more than this share of the sample has."""
    if not re.search(r"\d", "".join(sample)):
        return []
    return [name for name, pattern in SPELLINGS.items() if matching(sample, pattern).mean() > share]


def are_dotted_months(sample: list[str]) -> bool:
    """01.2020 passes for a number, but for its leading zero."""
    is_month = matching(sample, SPELLINGS[DOTTED_MONTH])
    return bool(is_month.mean() > 0.8 and matching(sample, r"0\d.*").any())


def readings_of(cells: Cells, sample: list[str], spellings: list[str]) -> dict[str, Values]:
    """The column in each spelling. One that the sample already shows to be worse is not tried."""
    beaten: set[str] = set()
    if len(spellings) > 1 and len(cells) > 10_000:
        tried = pa.chunked_array([sample])
        fits = {name: {*np.flatnonzero(~np.isnat(_parse(tried, name)))} for name in spellings}
        beaten = {name for name in spellings if any(fits[name] < other for other in fits.values())}
    nothing = np.full(len(cells), np.datetime64("NaT", "us"))
    return {name: nothing if name in beaten else _parse(cells, name) for name in spellings}


def from_serials(days: Values) -> Values:
    seconds = np.round(days * 86_400.0).astype("timedelta64[s]")
    return np.asarray(np.datetime64("1899-12-30", "us") + seconds)


def _parse(cells: Cells, spelling: str) -> Values:
    """Moments in UTC, with NaT for each cell that is not a date in this spelling."""
    for zone in (None, "UTC") if spelling == YEAR_FIRST else ():
        with suppress(pa.ArrowInvalid):
            # Plain ISO 8601 needs no rewriting. A failed cast is slow, so few cells go first.
            cells[:100].cast(pa.timestamp("us", zone))
            return np.array(cells.cast(pa.timestamp("us", zone)))
    coded = cells.combine_chunks().dictionary_encode(null_encoding="encode")
    iso = pd.Series(_as_iso(coded.dictionary, spelling), dtype="str")
    moments = pd.to_datetime(iso, format="ISO8601", errors="coerce", utc=True, cache=False)
    return np.asarray(moments.dt.tz_localize(None).dt.as_unit("us").iloc[np.asarray(coded.indices)])


def _as_iso(cells: Cells, spelling: str) -> Cells:
    found = pc.extract_regex(cells, f"^(?:{SPELLINGS[spelling]})$")
    parts = dict(zip(found.type.names, found.flatten(), strict=True))

    def part(name: str, absent: str) -> Cells:
        cells = parts.get(name, pa.repeat("", len(found)))
        return pc.if_else(pc.equal(cells, ""), absent, cells)

    year = parts["year"]
    century = pc.if_else(pc.less(year, "69"), "20", "19")
    century = pc.if_else(pc.equal(pc.binary_length(year), 2), century, "")
    known = pc.index_in(pc.utf8_lower(parts["month"]), pa.array(list(MONTHS)))
    month = pa.array(list(MONTHS.values())).take(known)
    hour, half = part("hour", "0").cast(pa.int64()), pc.utf8_lower(part("half", ""))
    hour = pc.if_else(pc.and_(pc.starts_with(half, "a"), pc.equal(hour, 12)), 0, hour)
    hour = pc.if_else(pc.and_(pc.starts_with(half, "p"), pc.less(hour, 12)), pc.add(hour, 12), hour)
    day, hour = (pc.ascii_lpad(x.cast(pa.string()), 2, "0") for x in (part("day", "1"), hour))
    second = pc.replace_substring(pc.utf8_slice_codeunits(part("second", "00"), 0, 9), ",", ".")
    date = (century, year, "-", month, "-", day)
    time = (hour, ":", part("minute", "00"), ":", second, part("zone", ""))
    return pc.binary_join_element_wise(*date, "T", *time, "")
