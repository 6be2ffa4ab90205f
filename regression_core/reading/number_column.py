"""A column as numbers: its one style, and the codes in it that stand for missing."""

import re
from contextlib import suppress
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression_core.phrases import counted
from regression_core.reading import numbers
from regression_core.reading.cells import Cells, Values, cast, filled, holds, matching, sample_of
from regression_core.reading.codes import spelled, suspect_codes
from regression_core.reading.column import Column
from regression_core.reading.log import quoted

_MULTIPLES = {"K": "thousand", "M": "million", "B": "billion", "T": "trillion"}
_OTHER_MARK = {".": ",", ",": "."}


def read_numbers(column: Column, sample: list[str], unit: str, share: float) -> Values | None:
    """`share` of the sample is plain numbers. Flags and abbreviations may explain the rest."""
    if share < 0.2 and not column.forced:
        bare = numbers.in_powers(numbers.without_flags(pa.array(sample))).to_pylist()
        if numbers.share_of_numbers(bare, numbers.unit_of(bare)) < 0.9:
            return None
    values = _parsed(column, sample, unit)
    if (is_unread := np.isnan(values)).any() and _undress(column, column.cells.filter(is_unread)):
        sample = sample_of(column.cells, column.markers)
        values = _parsed(column, sample, numbers.unit_of(sample))
    is_code = not column.forced and not _has_marks(sample) and _are_codes(column, values)
    if is_code or (not column.forced and column.answer("letter") == "text"):
        column.log.notes.clear()
        column.note("kept as text, since its cells are codes")
        return None
    return values if column.accepts(values, "number") else None


def _parsed(column: Column, sample: list[str], unit: str) -> Values:
    if not _has_marks(sample):
        if holds(column.cells, b" "):
            column.cells = pc.ascii_trim_whitespace(column.cells)
        # Plain whole numbers keep every digit, which floats would not.
        if integers := cast(column.cells, pa.int64()):
            return np.array(integers)
    if len(stem := unit.removesuffix("s")) > 2:  # 1 day, 2 days
        column.cells, unit = pc.replace_substring(column.cells, f"{stem}s", stem), stem
    mark = column.decimal or _decimal(column, sample, unit)
    if mark == "," or "." in column.proves or re.search(r"\.\d", " ".join(sample)):
        column.mark = mark
    if mark == "," and not column.log.questions:
        column.note("the comma is the decimal mark")
    if unit:
        column.unit = unit
        column.note("12% is read as 0.12" if unit == "%" else f"the unit “{unit}” was dropped")
    parts = [numbers.parse(part, mark, unit, column.markers) for part in column.cells.chunks]
    return np.concatenate(parts)


def _has_marks(sample: list[str]) -> bool:
    return bool(re.search("[.,]", "".join(sample)))


def _undress(column: Column, unread: Cells) -> bool:
    """Take off flags and abbreviations, if those are what most of the unread cells have."""
    unread = filled(unread, column.markers).drop_null().unique()
    unflagged = numbers.without_flags(unread)
    flagged = unread.filter(pc.not_equal(unread, unflagged))
    short = unflagged.filter(pc.not_equal(unflagged, plain := numbers.in_powers(unflagged)))
    if pc.not_equal(unread, plain).true_count <= len(unread) / 2:
        return False
    column.start_over()
    column.cells = numbers.without_flags(column.cells)
    if len(flagged):
        column.log.notices.append(f"In “{column.name}”, flags as in “{flagged[0]}” are ignored.")
    if len(short) and _letter(column, short) == "unit":
        column.cells = pc.utf8_rtrim(column.cells, f"{str(short[0])[-1]} ")
    elif len(short):
        column.cells = numbers.in_powers(column.cells)
        column.note(f"abbreviations such as “{short[0]}” were multiplied out")
    return True


def _letter(column: Column, short: Cells) -> str | None:
    """One letter may be a unit or part of a name: 300K, 0.5M, 12B. A K beside 950 is neither."""
    letter, *others = pc.utf8_ltrim(short, "-+0123456789., ").unique().to_pylist()
    is_sure = others or (letter == "K" and matching(column.cells, r"\s*\d+\s*").any())
    if letter not in _MULTIPLES or (is_sure and not column.answer("letter")):
        return None
    figure = str(short[0])[:-1].strip()
    outcomes = {"multiple": f"{short[0]} is {figure} {_MULTIPLES[letter]}"}
    outcomes |= {"unit": f"{short[0]} is {figure}", "text": "every cell is a label"}
    text = f"In “{column.name}”, what is the letter in {quoted(short[:3])}?"
    return column.ask("letter", text, outcomes)


def _are_codes(column: Column, values: Values) -> bool:
    """Whether cells have what a number would lose: leading zeros, or a 17th digit."""
    is_long = values.dtype.kind == "f" and np.fmax.reduce(values) > 2**53
    odd = column.cells if is_long else column.cells.filter(pc.starts_with(column.cells, "0"))
    if not len(odd := odd.filter(matching(odd, r"0\d+|\d{15,}[1-9]0*"))):
        return False
    count, first = np.isfinite(values).sum(), str(odd[0])
    if len(odd) > max(2, count / 20) or len(odd) >= count / 2:
        return True
    # Codes have one width. Among numbers of several widths, a few such cells are slips.
    if matching(column.cells, rf"\d{{{len(first)}}}").sum() < count:
        column.note(f"“{first}” is read as {float(first):.15g}")
        return False
    text = f"“{column.name}” has cells such as “{first}”. Does it hold numbers or codes?"
    outcomes = {"number": f"{first} is {float(first):.15g}", "text": "every cell is a label"}
    return column.ask("code", text, outcomes) == "text"


def _decimal(column: Column, sample: list[str], unit: str) -> str:
    """From the column, else from the other columns, else from the user."""
    shown = numbers.shown_decimal(sample, unit)
    if not shown and len(column.cells) > len(sample) and holds(column.cells, b".,"):
        marked = column.cells.filter(pc.match_substring_regex(column.cells, "[.,]"))
        shown = numbers.shown_decimal(pc.utf8_trim_whitespace(marked), unit)
        sample = sample_of(marked, column.markers)
    if shown:
        column.proves.add(shown)
        return shown
    for mark in ",.":
        if doubtful := list(compress(sample, numbers.either_way(sample, mark))):
            return _decimal_in_doubt(column, doubtful, mark, unit)
    return "."


def _decimal_in_doubt(column: Column, cells: list[str], mark: str, unit: str) -> str:
    # What writes 1.150 for its decimals does not write 980 without them.
    is_bare = matching(column.cells, r"[^\d.,]*[1-9]\d{0,2}[^\d.,]*").any()
    is_hinted = column.separator == ";" or re.search(r"€|\bEUR\b", f"{unit} {column.name}")
    is_round = len(set(cells)) > 2 and matching(cells, r".*\.\d\d0\D*").all()
    is_plain_point = mark == "." and not (is_bare or is_hinted or is_round or column.answer("mark"))
    column.depends_on |= {","} if is_plain_point else {",", "."}
    habits = column.habits & {".", ","}
    if len(habits) == 1 and not (is_bare and mark in habits) and not column.answer("mark"):
        column.note(f"{quoted(cells, 1)} is read with the other columns' decimal mark")
        return min(habits)
    if (unit in {*"$£¥円₩원"} and mark == ",") or (is_plain_point and not habits):
        return "."
    figure = re.sub(r"e\d+|[^\d.,]", "", cells[0])
    text = f"In “{column.name}”, is the mark in {quoted(cells)} for thousands or for decimals?"
    outcomes = {
        "thousands": f"{figure} is {figure.replace(mark, '')}",
        "decimal": f"{figure} is between {int(figure[:-4])} and {int(figure[:-4]) + 1}",
    }
    is_decimal = column.ask("mark", text, outcomes) == "decimal"
    return mark if is_decimal else _OTHER_MARK[mark]


def without_codes(column: Column, values: Values) -> Values:
    """With NaN for the numbers that the user says stand for missing, asking about suspects."""
    for marker in column.options.missing:
        with suppress(ValueError):
            code = float(marker.replace(",", "."))
            if (values == code).any():
                column.note(f"{spelled(code)} is read as missing")
                values = np.where(values == code, np.nan, values)
    for code in (codes := suspect_codes(values)):
        shown, count = spelled(code), int((values == code).sum())
        others = values[np.isfinite(values) & ~np.isin(values, codes)]
        text = (
            f"“{column.name}” holds “{shown}” in {counted(count, 'row')}, while its other values "
            f"run from {others.min():g} to {others.max():g}. Does {shown} stand for missing?"
        )
        outcomes = {"missing": f"{shown} counts as missing", "number": f"{shown} is a value"}
        if column.ask(shown, text, outcomes) == "missing":
            values = np.where(values == code, np.nan, values)
    return values
