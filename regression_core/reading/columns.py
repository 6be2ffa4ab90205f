"""From the cells of each column to numbers, dates or labels."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from regression_core.reading import dates, numbers
from regression_core.reading.cells import (
    MARKERS,
    SAMPLE_SIZE,
    Cells,
    Places,
    filled,
    flags,
    holds,
    matching,
    sample_of,
)
from regression_core.reading.codes import spelled, suspect_codes
from regression_core.reading.dates import DAY_FIRST, MONTH_FIRST
from regression_core.reading.grid import Grid
from regression_core.reading.labels import read_labels
from regression_core.reading.log import Log, counted, quoted
from regression_core.reading.numbers import NumberStyle
from regression_core.reading.options import Options

Values = NDArray[Any]

_DATE_NAME = re.compile(r"(?i)date|datum|fecha|\bday\b|yyyymmdd")


def read_columns(names: list[str], grid: Grid, options: Options) -> list["Column"]:
    """Each column by itself, and then again where the others settle what it could not."""
    columns = [
        Column(name, cells, grid.lines, options, "." if place in grid.exact else options.decimal)
        for place, (name, cells) in enumerate(zip(names, grid.columns, strict=True))
    ]
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        each = pool.map if len(grid) > 20_000 else map
        columns = list(each(Column.read, columns))
        proven = frozenset(habit for column in columns for habit in column.proves)
        return list(each(lambda column: column.in_view_of(proven), columns))


def as_text(cells: Cells) -> Any:
    return pd.array(cells.cast(pa.large_string()), dtype="str")


@dataclass
class Column:
    name: str
    cells: Cells
    lines: Places
    options: Options
    decimal: str | None
    # The decimal marks and date orders that other columns prove.
    habits: frozenset[str] = frozenset()

    values: Any = field(init=False)
    strays: Places = field(init=False)
    log: Log = field(init=False)
    proves: set[str] = field(init=False)
    # The habits that would change how this column is read.
    depends_on: set[str] = field(init=False)

    def __post_init__(self) -> None:
        self.log, self.strays = Log(self.options.answers), np.empty(0, np.int64)
        self.proves, self.depends_on = set(), set()
        self.forced = self.options.types.get(self.name)
        self.markers = MARKERS.union(self.options.missing)

    def in_view_of(self, habits: frozenset[str]) -> "Column":
        return replace(self, habits=habits).read() if self.depends_on & habits else self

    def read(self) -> "Column":
        values = self._stored() if self.cells.type != pa.string() else None
        if values is None:
            self.cells = self.cells.cast(pa.string())
            self.cells = self.cells.fill_null("") if self.cells.null_count else self.cells
            values = self._parsed()
        if values is None:
            self.proves.clear()
            values = as_text(read_labels(self.name, self.cells, self.options.missing, self.log))
        elif values.dtype.kind in "if" and not self.log.questions:
            values = self._without_codes(values)
        if self.log.questions:
            values = as_text(self.cells).copy()
            values[values == ""] = np.nan
        self.values = values
        return self

    def _note(self, decision: str) -> None:
        self.log.decisions.append(f"“{self.name}”: {decision}.")

    def _stored(self) -> Values | None:
        """The values of a Parquet column that has a type, unless the user chose another."""
        kind = "date" if pa.types.is_timestamp(self.cells.type) else "number"
        return np.array(self.cells) if self.forced in (None, kind) else None

    def _parsed(self) -> Values | None:
        """Numbers or dates, or None for text."""
        if self.forced == "text":
            return None
        sample = sample_of(self.cells, self.markers)
        if not sample:
            blank = np.datetime64("NaT", "us") if self.forced == "date" else np.nan
            return np.full(len(self.cells), blank)
        unit = numbers.unit_of(sample)
        share = numbers.share_of_numbers(sample, unit)
        may_be_date = self.forced == "date" or share < 0.5 or _DATE_NAME.search(self.name)
        if self.forced != "number" and may_be_date and (found := self._dates(sample)) is not None:
            return found
        return self._numbers(sample, unit) if self.forced or share >= 0.2 else None

    def _numbers(self, sample: list[str], unit: str) -> Values | None:
        is_whole = not any("." in cell or "," in cell for cell in sample)
        if is_whole and not self.forced and self._has_leading_zeros():
            self._note("kept as text, since it has codes with leading zeros")
            return None
        style = NumberStyle(self.decimal or self._decimal(sample, unit), unit)
        values = numbers.parse_numbers(self.cells, style, self.markers)
        if not self._accept(values, "number"):
            return None
        if style.decimal == ",":
            self._note("the comma is the decimal mark")
        if unit:
            self._note("12% is read as 0.12" if unit == "%" else f"the unit “{unit}” was dropped")
        if not is_whole or not np.isfinite(values).all() or (np.trunc(values) != values).any():
            return values
        if np.abs(values).max() < 2**53:
            return values.astype(np.int64)
        with suppress(pa.ArrowInvalid):
            return np.array(self.cells.cast(pa.int64()))
        return values

    def _has_leading_zeros(self) -> bool:
        cells = pc.ascii_trim_whitespace(self.cells) if holds(self.cells, b" ") else self.cells
        return bool(matching(cells.filter(pc.starts_with(cells, "0")), r"0\d+").any())

    def _decimal(self, sample: list[str], unit: str) -> str:
        """From the column, else from the other columns, else from the user."""
        shown = numbers.shown_decimal(sample, unit)
        if not shown and len(self.cells) > SAMPLE_SIZE and holds(self.cells, b".,"):
            marked = self.cells.filter(pc.match_substring_regex(self.cells, "[.,]"))
            shown = numbers.shown_decimal(pc.utf8_trim_whitespace(marked), unit)
            sample = sample_of(marked, self.markers)
        if shown:
            self.proves.add(shown)
            return shown
        habits = self.habits & {".", ","}
        for mark, other in (",.", ".,"):
            cells = [c for c, x in zip(sample, numbers.either_way(sample, mark), strict=True) if x]
            if not cells:
                continue
            self.depends_on |= {",", mark} if mark == "." else {",", "."}
            if len(habits) == 1:
                self._note(f"{quoted(cells, 1)} is read with the other columns' decimal mark")
                return next(iter(habits))
            if unit in ("$", "£") or (mark == "." and not habits):
                return "."
            figure = re.sub(r"[^\d.,]", "", cells[0])
            text = (
                f"In “{self.name}”, does the mark in {quoted(cells)} stand for thousands or "
                "for decimals?"
            )
            outcomes = {
                "thousands": f"{figure} is {figure.replace(mark, '')}",
                "decimal": f"{figure} is {figure.replace(mark, '.')}, a little over {figure[:-4]}",
            }
            return mark if self.log.ask("mark", self.name, text, outcomes) == "decimal" else other
        return "."

    def _dates(self, sample: list[str]) -> Values | None:
        spellings = dates.likely_spellings(sample) or [dates.YEAR_FIRST] * (self.forced == "date")
        if not spellings:
            return None
        cells = filled(self.cells, self.markers)
        readings = {spelling: dates.parse_dates(cells, spelling) for spelling in spellings}
        found = {spelling: int((~np.isnat(days)).sum()) for spelling, days in readings.items()}
        best = max(found, key=found.__getitem__)
        # Seasons such as 2019-20, and plain numbers, only pass for dates now and then.
        is_weak = best in ("year-month", dates.DIGITS_ONLY) and not self.forced
        if is_weak and found[best] < matching(cells, dates.SPELLINGS[best]).sum():
            return None
        if best in (DAY_FIRST, MONTH_FIRST) and {DAY_FIRST, MONTH_FIRST} <= set(readings):
            best = self._date_order(readings[DAY_FIRST], readings[MONTH_FIRST], best)
        values = readings[best]
        if not self._accept(values, "date"):
            return None
        if found[best]:
            place = int(np.argmax(~np.isnat(values)))
            self._note(f"dates, with {quoted([cells[place]])} as {_spelled_out(values[place])}")
        if matching(sample, r".*:\d\d(?:[.,]\d+)? ?[-+]\d\d.*").any():
            self._note("times with an offset were moved to UTC")
        return values

    def _date_order(self, day_first: Values, month_first: Values, best: str) -> str:
        """From the column, else from the other columns, else from the user."""
        as_day, as_month = ~np.isnat(day_first), ~np.isnat(month_first)
        if (as_day & ~as_month).any() != (as_month & ~as_day).any():
            self.proves.add(best)
            return best
        differing = np.flatnonzero(as_day & as_month & (day_first != month_first))
        if not len(differing):
            return best
        self.depends_on |= {DAY_FIRST, MONTH_FIRST}
        if len(habits := self.habits & self.depends_on) == 1 and (as_day == as_month).all():
            return next(iter(habits))
        cells, place = self.cells.take(differing[:50]).to_pylist(), differing[0]
        text = f"In “{self.name}”, does the day or the month come first in {quoted(cells)}?"
        outcomes = {
            order: f"{cells[0].strip()} is {_spelled_out(values[place])}"
            for order, values in ((DAY_FIRST, day_first), (MONTH_FIRST, month_first))
        }
        return self.log.ask("order", self.name, text, outcomes) or best

    def _accept(self, values: Values, kind: str) -> bool:
        """Whether the column is of this kind; if so, its other cells are reported."""
        gaps = np.flatnonzero(np.isnan(values))
        if not len(gaps):
            return True
        cells = pc.utf8_trim_whitespace(self.cells.take(gaps))
        is_stray = flags(filled(cells, self.markers).is_valid())
        strays, words = gaps[is_stray], cells.filter(is_stray)
        if len(strays) and not self.forced and not self._is_mostly(values, words, kind):
            return False
        if markers := [cell for cell in cells.filter(~is_stray).unique().to_pylist() if cell]:
            self._note(f"read as missing: {quoted(markers, 8)}")
        if len(strays) and not self.log.questions:
            self.strays = strays
            why = f"Cells of “{self.name}” that are not {kind}s"
            self.log.leave_out(why, self.lines[strays], lambda i: words[i].as_py())
            self.log.notices.append(
                f"Read as missing in “{self.name}”: {counted(len(strays), 'cell')} with no {kind}, "
                f"such as {quoted([words[0]])} on line {self.lines[strays[0]]}."
            )
        return True

    def _is_mostly(self, values: Values, words: Cells, kind: str) -> bool:
        """A few words are slips, many make it text, and in between the user knows."""
        read = values[~np.isnan(values)]
        levels, labels = len(pd.unique(read[:10_000])), len(words.unique())
        # A word that keeps coming among a few numbers is one more level: 0, 1, 2, 3+.
        is_level = levels <= 10 and len(words) >= 5 * labels
        if len(read) > len(words) and len(words) <= max(2, len(read) / 9) and not is_level:
            return True
        if len(read) < len(words) and levels <= 3 * labels:
            self.log.questions.clear()
            return False
        shown = quoted(words[:1000].to_pylist())
        text = (
            f"“{self.name}” has {counted(len(read), kind)} and "
            f"{counted(len(words), 'other cell')}, such as {shown}. What does it hold?"
        )
        outcomes = {kind: f"{shown} count as missing", "text": "every cell is a label"}
        choice = self.log.ask(f"{kind}-or-text", self.name, text, outcomes)
        if choice == "text":
            self.log.questions.clear()
        return choice != "text"

    def _without_codes(self, values: Values) -> Values:
        for marker in self.options.missing:
            with suppress(ValueError):
                values = self._without(values, float(marker.replace(",", ".")))
        for code in suspect_codes(values):
            shown, count = spelled(code), int((values == code).sum())
            others = values[np.isfinite(values) & (values != code)]
            text = (
                f"“{self.name}” holds “{shown}” in {counted(count, 'row')}, while its other "
                f"values run from {others.min():g} to {others.max():g}. "
                f"Does {shown} stand for missing?"
            )
            outcomes = {"missing": f"{shown} counts as missing", "number": f"{shown} is a value"}
            if self.log.ask(shown, self.name, text, outcomes) == "missing":
                values = self._without(values, code)
        return values

    def _without(self, values: Values, code: float) -> Values:
        if not (found := values == code).any():
            return values
        self._note(f"{spelled(code)} is read as missing in {counted(int(found.sum()), 'row')}")
        return np.where(found, np.nan, values)


def _spelled_out(moment: np.datetime64) -> str:
    day = pd.Timestamp(moment)
    return f"{day.day} {day.month_name()} {day.year}"
