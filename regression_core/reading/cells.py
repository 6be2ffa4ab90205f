"""The vocabulary of cells, and the few operations on columns of text that every rule needs."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from regression_core import progress
from regression_core.progress import Item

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

# Patterns for cells run in both Python's re and Arrow's RE2.
SPACE = "[ \u00a0\u202f\u2009]"
TOTAL = r"(?i:(?:grand |sub-? ?)?totals?|sum|summe|gesamt|insgesamt|totaal|totale)"


def in_steps(rows: Sequence[Item], share: float = 0.3) -> Iterator[Item]:
    """For a loop over many rows, which tells its progress now and then."""
    for start in progress.steps(range(0, len(rows), 5000), share):
        yield from rows[start : start + 5000]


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


def cast(cells: Cells, kind: pa.DataType) -> Cells | None:
    """None unless every cell is of this kind. Each that fails is slow, so a few are tried first."""
    with suppress(pa.ArrowInvalid):
        cells[:: len(cells) // 64 + 1].cast(kind)
        return cells.cast(kind)
    return None


def as_strings(cells: Cells) -> Cells:
    """As a text file would have them, with no nulls."""
    return cells.cast(pa.string()).fill_null("") if cells.type != pa.string() else cells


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
    # Arrow's `take` would first copy all the chunks into one.
    places = range(len(cells)) if len(cells) <= SAMPLE_SIZE else _SPREAD * len(cells)
    return [cells[int(place)].as_py() for place in places]
