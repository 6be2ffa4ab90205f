"""Dates in their common spellings, with or without a time and a zone."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression_core.reading.cells import SPACE, Cells, Values, amounts, cast, matching, parts_of
from regression_core.reading.months import MONTHS as MONTHS
from regression_core.reading.months import month_numbers

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = "day-first", "month-first", "year-first"
ISO_ORDER, YEAR_MONTH, DIGITS_ONLY = "iso-order", "year-month", "digits-only"
DOTTED_MONTH, NAME_SHORT_YEAR = "dotted-month", "name-short-year"

# Hours ahead of UTC. A name with several meanings has its commonest: CST is American, IST Indian.
_OFFSETS = (
    "UTC 0,GMT 0,Z 0,WET 0,WEST 1,BST 1,CET 1,MEZ 1,WAT 1,CEST 2,MESZ 2,EET 2,SAST 2,CAT 2,EEST 3,"
    "MSK 3,EAT 3,PKT 5,IST 5.5,ICT 7,SGT 8,HKT 8,AWST 8,JST 9,KST 9,ACST 9.5,AEST 10,ACDT 10.5,"
    "AEDT 11,NZST 12,NZDT 13,NDT -2.5,BRT -3,ART -3,ADT -3,NST -3.5,AST -4,EDT -4,EST -5,CDT -5,"
    "CST -6,MDT -6,MST -7,PDT -7,PST -8,AKDT -8,AKST -9,HST -10"
)
ZONES = {name: float(hours) for name, hours in map(str.split, _OFFSETS.split(","))}
ZONE = "UTC|[A-Z]{1,3}T|MSK|MES?Z|Z"

# A bound on the length would make the patterns too large for the fast engine of RE2.
NAME = "[A-Za-zÀ-\u1fff]{2,}"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|º)?"
_MONTH = rf"(?P<month>\d\d?|{NAME})"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_FULL_YEAR = r"(?P<year>[12]\d{3})"
_GAP = r"(?:\.?[-/]|\.? (?:del?|of|m\.|tháng|năm) | d[’']|[.,]? +|\.|[年月년월] ?)"
_END = rf"(?:[日일月월]|{SPACE}?(?:г|р|d|r)\.?|\.)?"
_WEEKDAY = rf"(?:{NAME}(?:-feira)?\.?,? )?"
_TIME = (
    rf"{_END}(?:(?:T|,? +|[:_]| (?:at|à|um|-) )(?P<hour>\d\d?)(?:[:.h](?P<minute>[0-5]\d)"
    rf"(?:[:.](?P<second>[0-5]\d(?:[.,]\d+)?))?)?{SPACE}?(?P<half>[AaPp]\.? ?[Mm]\.?)?"
    rf" ?(?P<zone>{ZONE})? ?(?:(?P<ahead>[-+]\d\d?):?(?P<and_minutes>[0-5]\d)?(?: \(.+\))?)?)?"
)
# Where several fit equally, the first wins; only a tie of the three orders is a doubt.
SPELLINGS = {
    ISO_ORDER: rf"(?P<year>\d{{4}}){_GAP}{_MONTH}{_GAP}{_DAY}{_TIME}",
    DAY_FIRST: rf"{_WEEKDAY}{_DAY}{_GAP}{_MONTH}{_GAP}{_YEAR}{_TIME}",
    MONTH_FIRST: rf"{_WEEKDAY}{_MONTH}{_GAP}{_DAY}{_GAP}{_YEAR}{_TIME}",
    YEAR_FIRST: rf"(?P<year>\d\d){_GAP}{_MONTH}{_GAP}{_DAY}{_TIME}",
    "day-name-year": rf"{_DAY}(?P<month>[A-Za-z]{{3}}){_YEAR}{_TIME}",
    YEAR_MONTH: rf"{_FULL_YEAR}(?:[-/]|\.? |\.?\b|)(?P<month>[MQ]\d\d?|\b\d\d|{NAME})\.?",
    "year-month-signs": r"(?P<year>\d{4})[年년] ?(?P<month>\d\d?)[月월]",
    "month-year": rf"(?P<month>\d\d?|Q\d|{NAME})(?:\.?[-/]|[.,]? | de ){_FULL_YEAR}{_END}",
    DOTTED_MONTH: r"(?P<month>0[1-9]|1[0-2])\.(?P<year>(?:19|20)\d\d)",
    NAME_SHORT_YEAR: rf"(?P<month>{NAME})\.?[-/ ]'?(?P<year>\d\d)",
    DIGITS_ONLY: (
        r"(?P<year>(?:1[89]|2[01])\d\d)(?P<month>0[1-9]|1[0-2])(?:(?P<day>[0-3]\d)"
        r"(?:[T _-]?(?P<hour>[0-2]\d)(?::?(?P<minute>[0-5]\d)(?::?(?P<second>[0-5]\d))?)?Z?)?)?"
    ),
}


def likely_spellings(sample: list[str], share: float) -> list[str]:
    """Those that more than this share of the sample has."""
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
        fits = {name: {*np.flatnonzero(~np.isnat(parse(tried, name)))} for name in spellings}
        beaten = {name for name in spellings if any(fits[name] < other for other in fits.values())}
    nothing = np.full(len(cells), np.datetime64("NaT", "us"))
    return {name: nothing if name in beaten else parse(cells, name) for name in spellings}


def parse(cells: Cells, spelling: str, first_year: int = 1969) -> Values:
    """Moments, in UTC if they have an offset, with NaT for each cell not in this spelling.

    Two-digit years fall in the hundred from `first_year`.
    """
    for zone in (None, "UTC") if spelling == ISO_ORDER else ():
        # Plain ISO 8601 needs no taking apart.
        if moments := cast(cells, pa.timestamp("us", zone)):
            return np.array(moments)
    coded = cells.combine_chunks().dictionary_encode(null_encoding="encode")
    parts = parts_of(coded.dictionary, SPELLINGS[spelling])
    year, names = amounts(parts["year"]), pc.utf8_lower(parts["month"]).dictionary_encode()
    year = np.where(year < 100, first_year + (year - first_year) % 100, year)
    month = pa.array(month_numbers(names.dictionary.to_pylist()), "float64").take(names.indices)
    months = ((year - 1970) * 12 + np.asarray(month) - 1).astype("datetime64[M]")
    day = amounts(pc.ascii_lpad(parts["day"], 1, "1")) if "day" in parts else np.ones(len(year))
    days = months + (day - 1).astype("timedelta64[D]")
    days[days.astype(months.dtype) != months] = np.datetime64("NaT", "D")
    micros = np.round(_seconds(parts) * 1e6) if "hour" in parts else np.zeros(len(year))
    return np.asarray((days + micros.astype("timedelta64[us]"))[np.asarray(coded.indices)])


def _seconds(parts: dict[str, Cells]) -> Values:
    """Since midnight. Loggers that count hours from 1 write the day's end as 24."""
    hour, minute, second = (amounts(parts[name]) for name in ("hour", "minute", "second"))
    hour = np.where(hour > 24, np.nan, hour)
    if "half" in parts:
        hour = np.where(matching(parts["half"], "[Aa].*") & (hour == 12), 0, hour)
        hour += 12 * (matching(parts["half"], "[Pp].*") & (hour < 12))
        ahead = amounts(parts["ahead"])
        hour, minute = hour - ahead, minute - np.copysign(amounts(parts["and_minutes"]), ahead)
    return np.asarray((hour * 60 + minute) * 60 + second)
