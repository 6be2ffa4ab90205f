"""From an .xlsx, .xls or .ods workbook to a Grid for each sheet."""

import io
import re
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from functools import reduce
from typing import Any
from xml.etree.ElementTree import fromstring, iterparse

import numpy as np
import pandas as pd
import pyarrow as pa

from regression_core import progress
from regression_core.errors import RegressionError
from regression_core.phrases import counted
from regression_core.reading import limits
from regression_core.reading.cells import Cells, Places
from regression_core.reading.formats import ZIP, unless_damaged
from regression_core.reading.grid import Grid
from regression_core.reading.log import Log
from regression_core.reading.shapes import NUMBER, kind_of

# Of filled cells: the letters of each, and the line of the first and of the last.
_FILLED = rb'<c r="%b"[^>/]*><[^/]'
_LETTERS = re.compile(_FILLED % rb"([A-Z]+)\d+")
_END_LINES = [re.compile(start + _FILLED % rb"[A-Z]+(\d+)") for start in (b"", rb"(?s)\A.*")]
_FORMULA = re.compile(rb'<c r="([A-Z]+)(\d+)"([^>/]*)><f(?:[^>]*/>|[^<]*</f>)(?:<v>([^<]*))?')
_HIDDEN_ROW = re.compile(rb'<row r="(\d+)"[^>]* hidden="(?:1|true)"')
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass
class _Marks:
    """What calamine does not tell of a sheet. Rows and columns count from 0."""

    hidden: list[int] = field(default_factory=list)
    unsaved: list[tuple[int, int]] = field(default_factory=list)
    # The corners of merged cells, or None where calamine is to find them.
    merged: list[Any] | None = None


class Workbook:
    def __init__(self, raw: bytes) -> None:
        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

        with unless_damaged("a workbook"):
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
        rows, lines, _ = self._rows(name, Log({}), errors=True)
        cells = [[_plain(getattr(cell, "value", cell)) for cell in row] for row in rows]
        return pd.DataFrame(cells, lines, dtype=object)

    def grid(self, name: str, log: Log) -> Grid:
        rows, lines, hidden = self._rows(name, log, errors=False)
        by_column = list(zip(*rows, strict=True)) or [()]
        columns = [pa.chunked_array([_texts(cells)]) for cells in progress.steps(by_column, 0.5)]
        exact = (
            place
            for place, cells in enumerate(by_column)
            if float in map(type, cells) and any(type(c) is float and c % 1 for c in cells)
        )
        grid = Grid(columns, lines, np.full(len(lines), len(columns)), exact=frozenset(exact))
        unseen = np.flatnonzero(np.isin(lines - 1, hidden)).tolist()
        if places := [place for place in unseen if NUMBER in map(kind_of, grid.row(place))]:
            text = f"The sheet hides {counted(len(places))}, the first on line {lines[places[0]]}."
            outcomes = {"all": "hidden rows are read too", "visible": "hidden rows are left out"}
            if log.ask("hidden", None, f"{text} Which rows are meant?", outcomes) == "visible":
                log.leave_out_rows("Hidden rows", grid, np.array(places))
                return grid.take(np.delete(np.arange(len(grid)), places))
        return grid

    def _rows(self, name: str, log: Log, errors: bool) -> tuple[list[Any], Places, list[int]]:
        """The cells as the sheet shows them, each row's line, and the rows that are hidden."""
        with unless_damaged("a workbook"), progress.part(0.5):
            marks = _Marks()
            # An archive of another kind lacks some of the parts.
            for find in (_xlsx_marks, _ods_marks):
                with suppress(KeyError, StopIteration):
                    marks = find(self._archive, name, self._size) if self._archive else marks
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=marks.merged is None)
            limits.require_shape(sheet.height, sheet.width, self._size, limits.MAX_SHEET_CELLS)
            rows: list[list[Any]] = sheet.to_python(preserve_errors=errors)
            merged = sheet.merged_cell_ranges if marks.merged is None else marks.merged
        top, left = sheet.start or (0, 0)
        for row, column in marks.unsaved:
            if 0 <= row - top < len(rows) and 0 <= column - left < sheet.width:
                rows[row - top][column - left] = ""
        if marks.unsaved:
            log.notices.append(
                f"Read as missing: {counted(len(marks.unsaved), 'formula')} with no saved value, "
                f"from line {marks.unsaved[0][0] + 1} on. Recalculate the workbook in a "
                "spreadsheet and save it."
            )
        for (first, column), (last, _) in merged:
            for cells in rows[first - top + 1 : last - top + 1]:
                if first >= top and 0 <= column - left < sheet.width:
                    cells[column - left] = rows[first - top][column - left]
        return rows, np.arange(len(rows)) + top + 1, marks.hidden


def _xlsx_marks(archive: zipfile.ZipFile, name: str, size: int) -> _Marks:
    book = archive.read("xl/workbook.xml")
    own = next(s.attrib for s in fromstring(book).iterfind(".//{*}sheet") if s.get("name") == name)
    link = next(value for key, value in own.items() if key.endswith("}id"))
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(found.attrib["Target"] for found in links if found.get("Id") == link)
    entry = archive.getinfo("xl/" + target.lstrip("/").removeprefix("xl/"))
    marks, rows, letters, formulas, rest = _Marks(merged=[]), set[int](), set[bytes](), [], b""
    with archive.open(entry) as part:
        for left in progress.steps(range(entry.file_size // 2**22, -1, -1), 0.5):
            block = rest + part.read(2**22)
            end = block.rfind(b"<row ") if left else 0
            block, rest = (block[:end], block[end:]) if end > 0 else (block, b"")
            letters.update(_LETTERS.findall(block))
            rows.update(int(cell[1]) for own in _END_LINES if (cell := own.search(block)))
            formulas += _FORMULA.findall(block) if b"</f>" in block else []
            marks.hidden += [int(line) - 1 for line in _HIDDEN_ROW.findall(block)]
            marks.merged = None if b"mergeCell " in block else marks.merged
    # calamine sets aside memory for the whole span, before it tells how large that is.
    if columns := list(map(_column, letters)):
        span = max(rows) - min(rows) + 1, max(columns) - min(columns) + 1
        limits.require_shape(*span, size, limits.MAX_SHEET_CELLS)
    # Some programs save 0 for every formula, and ask the spreadsheet to work them out.
    is_blind = b'fullCalcOnLoad="1"' in book and all(f[3] in (b"", b"0") for f in formulas)
    unsaved = [f for f in formulas if is_blind or not (f[3] or b'"str"' in f[2])]
    marks.unsaved = [(int(line) - 1, _column(letter) - 1) for letter, line, *_ in unsaved]
    return marks


def _ods_marks(archive: zipfile.ZipFile, name: str, size: int) -> _Marks:
    content, hidden, merged, row = archive.read("content.xml"), list[int](), list[Any](), 0
    is_marked = re.search(rb'spanned="(?!1")|visibility="[cf]', content)
    for _, element in iterparse(io.BytesIO(content)) if is_marked else ():
        if element.tag == f"{_TABLE}table":
            if element.get(f"{_TABLE}name") == name:
                break
            hidden, merged, row = [], [], 0
        elif element.tag == f"{_TABLE}table-row":
            column, repeats = 0, int(element.get(f"{_TABLE}number-rows-repeated", 1))
            for cell in element:
                if (span := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                    merged.append(((row, column), (row + span - 1, column)))
                column += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            if element.get(f"{_TABLE}visibility", "visible") != "visible":
                hidden += range(row, min(row + repeats, 2**20))
            row += repeats
            element.clear()
            progress.tick()
    return _Marks(hidden, [], merged)


def _column(letters: bytes) -> int:
    return reduce(lambda number, code: 26 * number + code - 64, letters, 0)


def _texts(cells: Sequence[object]) -> Cells:
    """A duration is written with its days, or 9:00:00 would pass for a time of day."""
    if timedelta in map(type, cells):
        cells = [pd.Timedelta(cell) if type(cell) is timedelta else cell for cell in cells]
    # Adding zero turns -0 into 0.
    texts = [str(c + 0).removesuffix(".0") if type(c) is float else str(c) for c in cells]
    return pa.array(texts, pa.string())


def _plain(cell: object) -> object:
    return int(cell) if type(cell) is float and cell.is_integer() and abs(cell) < 1e16 else cell
