"""From an .xlsx, .xls or .ods workbook to a Grid for each sheet."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import timedelta
from functools import reduce
from typing import Any
from xml.etree.ElementTree import fromstring

import numpy as np
import pandas as pd

from regression_core import progress
from regression_core.errors import RegressionError
from regression_core.phrases import counted
from regression_core.reading import limits
from regression_core.reading.cells import NUMBER, Places, kind_of
from regression_core.reading.grid import Grid
from regression_core.reading.log import Log

ZIP, COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>/]*><[^/]')
_FORMULA = re.compile(rb'<c r="([A-Z]+)(\d+)"([^>/]*)><f(?:[^>]*/>|[^<]*</f>)(?:<v>([^<]*))?')
_HIDDEN_ROW = re.compile(rb'<row r="(\d+)"[^>]* hidden="(?:1|true)"')


class Workbook:
    def __init__(self, raw: bytes) -> None:
        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

        with _unless_damaged():
            self._archive = zipfile.ZipFile(io.BytesIO(raw)) if raw.startswith(ZIP) else None
            parts = self._archive.infolist() if self._archive else []
            limits.require_unpacked(sum(part.file_size for part in parts), len(raw))
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        self._size = len(raw)
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        hidden_last = sorted(sheets, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        self.sheets = tuple(sheet.name for sheet in hidden_last)

    def named(self, sheet: str | int) -> str:
        by_place = {str(place): name for place, name in enumerate(self.sheets, 1)}
        name = str(sheet) if str(sheet) in self.sheets else by_place.get(str(sheet))
        if name is None:
            raise RegressionError(
                f"There is no sheet “{sheet}”. Choose one of: {', '.join(self.sheets)}."
            )
        return name

    def values(self, name: str) -> pd.DataFrame:
        """The cells with their own types, by line, and an error such as #N/A as its text."""
        rows, lines, _ = self._rows(name, Log({}), with_errors=True)
        cells = [[_plain(getattr(cell, "value", cell)) for cell in row] for row in rows]
        return pd.DataFrame(cells, lines, dtype=object)

    def grid(self, name: str, log: Log) -> Grid:
        rows, lines, hidden = self._rows(name, log, with_errors=False)
        texts = []
        for start in progress.steps(range(0, len(rows), 5000), 0.5):
            texts += [list(map(_text, row)) for row in rows[start : start + 5000]]
        exact = (
            place
            for place, column in enumerate(zip(*rows, strict=True))
            if any(isinstance(cell, float) and cell % 1 for cell in column)
        )
        grid = replace(Grid.of(texts, lines, len(rows[0]) if rows else 1), exact=frozenset(exact))
        places = [
            i for i in np.flatnonzero(np.isin(lines, hidden)) if NUMBER in map(kind_of, texts[i])
        ]
        if places:
            text = f"The sheet hides {counted(len(places))}, the first on line {lines[places[0]]}."
            outcomes = {"all": "hidden rows are read too", "visible": "hidden rows are left out"}
            if log.ask("hidden", None, f"{text} Which rows are meant?", outcomes) == "visible":
                log.leave_out_rows("Hidden rows", grid, np.array(places))
                return grid.take(np.delete(np.arange(len(grid)), places))
        return grid

    def _rows(
        self, name: str, log: Log, with_errors: bool
    ) -> tuple[list[list[Any]], Places, list[int]]:
        """The cells as the sheet shows them, each row's line, and the lines that are hidden."""
        with _unless_damaged():
            hidden, unsaved, is_merged = list[int](), list[tuple[int, int]](), self._archive is None
            with suppress(KeyError, StopIteration):
                if self._archive:
                    hidden, unsaved, is_merged = _marks(self._archive, name, self._size)
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=is_merged)
            limits.require_shape(sheet.height, sheet.width, self._size, limits.MAX_SHEET_CELLS)
            rows: list[list[Any]] = sheet.to_python(preserve_errors=with_errors)
        top, left = sheet.start or (0, 0)
        for line, column in unsaved:
            if 0 < line - top <= len(rows) and 0 < column - left <= sheet.width:
                rows[line - top - 1][column - left - 1] = ""
        if unsaved:
            log.notices.append(
                f"Read as missing: {counted(len(unsaved), 'formula')} with no saved value, from "
                f"line {unsaved[0][0]} on. Recalculate the workbook in a spreadsheet and save it."
            )
        for (first, column), (last, _) in sheet.merged_cell_ranges if is_merged else []:
            for row in rows[first - top + 1 : last - top + 1]:
                if first >= top and 0 <= column - left < sheet.width:
                    row[column - left] = rows[first - top][column - left]
        return rows, np.arange(len(rows)) + top + 1, hidden


def _marks(
    archive: zipfile.ZipFile, name: str, size: int
) -> tuple[list[int], list[tuple[int, int]], bool]:
    """An .xlsx sheet's hidden lines, its formulas with no value, and whether it merges cells.

    Any other kind of archive lacks one of these parts.
    """
    book = archive.read("xl/workbook.xml")
    own = next(s.attrib for s in fromstring(book).iterfind(".//{*}sheet") if s.get("name") == name)
    link = next(value for key, value in own.items() if key.endswith("}id"))
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(found.attrib["Target"] for found in links if found.get("Id") == link)
    rows, letters, formulas, hidden, is_merged, rest = set(), set(), [], list[int](), False, b""
    with archive.open("xl/" + target.lstrip("/").removeprefix("xl/")) as part:
        while block := rest + (more := part.read(2**22)):
            end = block.rfind(b"<row ") if more else 0
            block, rest = (block[:end], block[end:]) if end > 0 else (block, b"")
            cells = _FILLED_CELL.findall(block)
            letters |= {letter for letter, _ in cells}
            rows |= {int(row) for _, row in cells[:1] + cells[-1:]}
            formulas += _FORMULA.findall(block) if b"</f>" in block else []
            hidden += map(int, _HIDDEN_ROW.findall(block) if b"hidden=" in block else [])
            is_merged |= b"mergeCell " in block
    # calamine sets aside memory for the whole span, before it tells how large that is.
    if columns := list(map(_column, letters)):
        span = max(rows) - min(rows) + 1, max(columns) - min(columns) + 1
        limits.require_shape(*span, size, limits.MAX_SHEET_CELLS)
    # Some programs save 0 for every formula, and ask the spreadsheet to work them out.
    is_blind = b'fullCalcOnLoad="1"' in book and all(f[3] in (b"", b"0") for f in formulas)
    unsaved = [f for f in formulas if is_blind or not (f[3] or b'"str"' in f[2])]
    return hidden, [(int(line), _column(letter)) for letter, line, *_ in unsaved], is_merged


def _column(letters: bytes) -> int:
    return reduce(lambda number, code: 26 * number + code - 64, letters, 0)


def _text(cell: object) -> str:
    """A duration is written with its days, or 9:00:00 would pass for a time of day."""
    if isinstance(cell, str):
        return cell
    return str(pd.Timedelta(cell) if isinstance(cell, timedelta) else _plain(cell))


def _plain(cell: object) -> object:
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e16 else cell


@contextmanager
def _unless_damaged() -> Iterator[None]:
    try:
        yield
    except (RegressionError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    # A panic in calamine's Rust code is no Exception.
    except BaseException as error:
        if "Cell limit" in str(error):
            raise RegressionError(
                "A sheet spans more cells than the limit, empty ones included. "
                "Clear any cells far from the table, or save it as CSV."
            ) from None
        raise RegressionError(
            "The file cannot be opened as a workbook: it is damaged, has a password, or is an "
            "archive or document of another kind. Save its table as .xlsx or CSV."
        ) from None
