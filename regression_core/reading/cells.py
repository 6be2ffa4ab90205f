"""The vocabulary of cells, and the few operations on columns of text that every rule needs."""

import re
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

# A column as Arrow holds it: chunked or not, and text unless it comes from Parquet.
Cells: TypeAlias = Any
Flags = NDArray[np.bool_]
Places = NDArray[np.int64]
Values = NDArray[Any]

SAMPLE_SIZE = 64
# Steps of the golden ratio never fall in with a pattern that repeats down the rows.
_SPREAD = np.sort(np.arange(SAMPLE_SIZE) * 0.6180339887 % 1)

_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#NV", "#WERT!")
_NULLS = ("NaN", "nan", "NULL", "null", "<NA>", r"\N")
# Missing in any column, spelled exactly so: Na and Nan are names.
LABEL_MARKERS = ("", "NA", "N/A", "n/a", "n.a.", "?", *_NULLS, *_ERRORS)
SIGN_MARKERS = ("-", "--", "---", "–", "—", ".", "..", "...", "…", ":", "*", "**", "***", "****")
# Missing among numbers and dates, in any case.
MARKERS = frozenset(
    spelling
    for marker in (*LABEL_MARKERS, *SIGN_MARKERS, "None", "NaT", "missing", "n.a", "*****")
    for spelling in (marker, marker.lower(), marker.upper(), marker.title())
) | {f": {flag}" for flag in "bcdenpuz"}

# These patterns run in both Python's re and Arrow's RE2.
SPACE = "[ \u00a0\u202f\u2009]"
CURRENCY = (
    r"(?:US|[RCA])?\$|[€£¥₹₩₽₺₪฿円元원]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|kr\.?|zł|Kč|Rs\.?"
)
MEASURE = (
    r"[kcmµμn]?(?:m[23²³]?|g|s)|[mµμd]?[lL]|[kMGm]?(?:Wh?|Hz)|[km][NVAJ]|[khMG]?Pa|[kKMGT]B|°[CF]?"
    r"|bar|psi|ppm|ppb|min|hr?s?|sec|lbs?|oz|ft|sq ?ft|mi|mph|mpg|hp|rpm|cc|kcal|mol|dB|mmHg"
    r"|(?:year|yr|month|week|day|hour|minute|second|mile)s?"
)
UNIT = f"%|{CURRENCY}|(?:{MEASURE})(?:/(?:{MEASURE}))?"
# What statistical offices put after a figure: 103 p, 74.0#, 5 (e), 12[3].
_LETTERS = " [bcdefnpruz][bdenpsu]{0,2}| ?[eprE]"
FLAG = rf" ?(?:[*#†‡ᵃᵇᵉᵖʳ]+|\([a-zA-Z]{{1,2}}\)|\[\w{{1,3}}\])|{_LETTERS}"

TOTAL = r"(?i:(?:grand |sub-? ?)?totals?|sum|summe|gesamt|insgesamt|totaal|totale)"

BLANK, MARKER, WORD, NUMBER, DATE = range(5)

_ONE_DIGIT = str.maketrans("023456789", "1" * 9)

_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DATE = re.compile(
    rf"(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|\d{{4}}[-/ ]?[MQ]\d\d?|\d{{4}}[-/]\d\d|\d\d?/\d{{4}}"
    rf"|(?:\d{{1,4}}[-/. ]*)?{_MONTH}[-/ ]\d+(?:,? \d{{4}})?|\d\d?:\d\d)"
    r"(?:(?:T|,? +|:)\d\d?(?::\d\d|\.\d\d\.\d\d)|:\d\d)?(?:[:.]\d+){0,2}"
    r"(?: ?[AaPp][Mm])?(?: ?(?:Z|UTC|[A-Z]{1,3}T))?(?: ?[-+]\d\d?:?\d*)?\.?"
)
# 10K, 2E, 1# and 2020 p are more often names of columns than figures.
_NUMBER = re.compile(
    r"(?!(?:\d{4} |\d\d?)[a-zE#]$)"
    rf"[-+−–(]*(?:{CURRENCY})?{SPACE}?[-−(]?"
    rf"(?:(?:\d+|\d\d?(?:,\d\d)+(?=,\d{{3}}))(?:(?:[.,'’]|{SPACE})\d{{3}})*(?:[.,]\d*)?|[.,]\d+)"
    rf"(?:[eE][-+]?\d+)?{SPACE}?(?:%|{CURRENCY})?[-)]?(?:{FLAG})?|[-+]?(?i:inf|infinity)"
    rf"|(?:{CURRENCY})?\d+[.,]\d+ ?[kKMB]"
    rf"|(?:{CURRENCY}){SPACE}*[-–]|[-–]{SPACE}*(?:{CURRENCY})"
)
# A reading beyond a limit is no name. A whole number, as in <18, may head a column of ages.
_BOUND = re.compile(r"[<>≤≥]=? ?\d*[.,]\d+")


@lru_cache(maxsize=4096)
def _kind_of_form(form: str) -> int:
    if _BOUND.fullmatch(form):
        return MARKER
    return NUMBER if _NUMBER.fullmatch(form) else DATE if _DATE.fullmatch(form) else WORD


def kind_of(cell: str) -> int:
    """What one cell looks like, which is enough to tell rows of data from other rows."""
    cell = cell.strip()
    if cell in MARKERS:
        return MARKER if cell else BLANK
    return _kind_of_form(cell.translate(_ONE_DIGIT)) if len(cell) < 60 else WORD


def matching(cells: Cells | list[str], pattern: str) -> Flags:
    """Which cells match the pattern from end to end."""
    if isinstance(cells, list):
        matches = re.compile(pattern, re.ASCII).fullmatch
        return np.array([matches(cell) is not None for cell in cells], dtype=bool)
    return flags(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def flags(conditions: Cells) -> Flags:
    return np.asarray(conditions.fill_null(False) if conditions.null_count else conditions)


def parts_of(cells: Cells, pattern: str) -> dict[str, Cells]:
    """The pattern's named groups: empty where one is unused, and null where a cell does not fit."""
    found = pc.extract_regex(cells, f"^(?:{pattern})$")
    return dict(zip(found.type.names, found.flatten(), strict=True))


def amounts(part: Cells) -> Values:
    """A group of figures as floats: 0 if it is empty, and NaN if it is null."""
    return np.asarray(pc.ascii_lpad(pc.replace_substring(part, ",", "."), 1, "0").cast("float64"))


def as_text(cells: Cells) -> Any:
    return pd.array(cells.cast(pa.large_string()), dtype="str")


def blanked(cells: Cells, where: Cells | Flags) -> Cells:
    return pc.if_else(where, pa.scalar(None, cells.type), cells)


def filled(cells: Cells, markers: frozenset[str]) -> Cells:
    """The cells without padding, and null where they stand for missing."""
    cells = pc.utf8_trim_whitespace(cells)
    return blanked(cells, pc.is_in(cells, pa.array(markers, pa.string())))


def sample_of(cells: Cells, markers: frozenset[str]) -> list[str]:
    """Filled cells from all over the column, without padding."""
    sample = [text for cell in _drawn(cells) if (text := cell.strip()) not in markers]
    if len(sample) < SAMPLE_SIZE / 4 and len(cells) > SAMPLE_SIZE:
        return _drawn(filled(cells, markers).drop_null())
    return sample


def holds(cells: Cells, characters: bytes) -> bool:
    """Whether any cell has one of these, found far sooner than by a pattern."""
    for part in filter(len, cells.chunks):
        _, offsets, text = part.buffers()
        start, stop = np.frombuffer(offsets, np.int32)[[part.offset, part.offset + len(part)]]
        content = text[start:stop].to_pybytes() if text else b""
        if any(character in content for character in characters):
            return True
    return False


def _drawn(cells: Cells) -> list[str]:
    if len(cells) <= SAMPLE_SIZE:
        return list(cells.to_pylist())
    places = (_SPREAD * len(cells)).astype(int)
    if cells.num_chunks == 1:
        return list(cells.take(places).to_pylist())
    # Arrow would copy all the chunks into one before it took from them.
    return [cells[place].as_py() for place in places.tolist()]
