"""A column as numbers: its one style, and the codes in it that stand for missing."""

import re
from contextlib import suppress
from itertools import compress

import numpy as np
import pyarrow.compute as pc

from regression_core.phrases import counted
from regression_core.reading import numbers
from regression_core.reading.cells import SAMPLE_SIZE, Cells, Values, holds, matching, sample_of
from regression_core.reading.codes import spelled, suspect_codes
from regression_core.reading.column import Column
from regression_core.reading.log import quoted

_OTHER_MARK = {".": ",", ",": "."}


def read_numbers(column: Column, sample: list[str], unit: str) -> Values | None:
    if not re.search("[.,]", "".join(sample)):
        cells = column.cells
        cells = pc.ascii_trim_whitespace(cells) if holds(cells, b" ") else cells
        if not column.forced and _has_leading_zeros(cells):
            column.note("kept as text, since it has codes with leading zeros")
            return None
        if (integers := numbers.parse_integers(cells)) is not None:
            return integers
    style = numbers.NumberStyle(column.decimal or _decimal(column, sample, unit), unit)
    values = numbers.parse_numbers(column.cells, style, column.markers)
    if not column.accepts(values, "number"):
        return None
    column.has_decimal_comma = style.decimal == ","
    column.has_decimal_point = style.decimal == "." and (
        "." in column.proves or bool(re.search(r"\.\d", " ".join(sample)))
    )
    if column.has_decimal_comma and not column.log.questions:
        column.note("the comma is the decimal mark")
    if unit:
        column.note("12% is read as 0.12" if unit == "%" else f"the unit “{unit}” was dropped")
    return values


def _has_leading_zeros(cells: Cells) -> bool:
    return bool(matching(cells.filter(pc.starts_with(cells, "0")).unique(), r"0\d+").any())


def _decimal(column: Column, sample: list[str], unit: str) -> str:
    """From the column, else from the other columns, else from the user."""
    shown = numbers.shown_decimal(sample, unit)
    if not shown and len(column.cells) > SAMPLE_SIZE and holds(column.cells, b".,"):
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
    is_plain_point = mark == "." and not _may_group_by_points(column, unit)
    column.depends_on |= {","} if is_plain_point else {",", "."}
    habits = column.habits & {".", ","}
    if len(habits) == 1:
        column.note(f"{quoted(cells, 1)} is read with the other columns' decimal mark")
        return min(habits)
    if unit in ("$", "£") or (is_plain_point and not habits):
        return "."
    figure = re.sub(r"[^\d.,]", "", cells[0])
    text = f"In “{column.name}”, is the mark in {quoted(cells)} for thousands or for decimals?"
    outcomes = {
        "thousands": f"{figure} is {figure.replace(mark, '')}",
        "decimal": f"{figure} is between {int(figure[:-4])} and {int(figure[:-4]) + 1}",
    }
    is_decimal = column.log.ask("mark", column.name, text, outcomes) == "decimal"
    return mark if is_decimal else _OTHER_MARK[mark]


def _may_group_by_points(column: Column, unit: str) -> bool:
    """1.250 beside a bare 980, with the semicolons or euros of a land of decimal commas."""
    is_hinted = column.separator == ";" or re.search(r"€|\bEUR\b", f"{unit} {column.name}")
    return bool(is_hinted and matching(column.cells, r"[^\d.]*\d{1,3}[^\d.]*").any())


def without_codes(column: Column, values: Values) -> Values:
    """With NaN for the numbers that the user says stand for missing, asking about suspects."""
    for marker in column.options.missing:
        with suppress(ValueError):
            code = float(marker.replace(",", "."))
            if (values == code).any():
                column.note(f"{spelled(code)} is read as missing")
                values = np.where(values == code, np.nan, values)
    for code in suspect_codes(values):
        shown, count = spelled(code), int((values == code).sum())
        others = values[np.isfinite(values) & (values != code)]
        text = (
            f"“{column.name}” holds “{shown}” in {counted(count, 'row')}, while its other values "
            f"run from {others.min():g} to {others.max():g}. Does {shown} stand for missing?"
        )
        outcomes = {"missing": f"{shown} counts as missing", "number": f"{shown} is a value"}
        if column.log.ask(shown, column.name, text, outcomes) == "missing":
            values = np.where(values == code, np.nan, values)
    return values
