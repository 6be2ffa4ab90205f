"""From an .xlsx, .xls or .ods workbook to a Grid for each sheet."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import reduce
from typing import Any
from xml.etree.ElementTree import fromstring

import numpy as np
import pandas as pd

from regression_core.errors import RegressionError
from regression_core.reading import limits
from regression_core.reading.cells import Places
from regression_core.reading.grid import Grid

ZIP, COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>/]*><[^/]')


class Workbook:
    def __init__(self, raw: bytes) -> None:
        from python_calamine import CalamineWorkbook, SheetVisibleEnum

        with _unless_damaged():
            self._archive = zipfile.ZipFile(io.BytesIO(raw)) if raw.startswith(ZIP) else None
            parts = self._archive.infolist() if self._archive else []
            limits.require_unpacked(sum(part.file_size for part in parts), len(raw))
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        self._size = len(raw)
        sheets = self._book.sheets_metadata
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

    def rows(self, name: str, with_errors: bool = False) -> tuple[list[list[Any]], Places]:
        """The cells as they are stored, and each row's number."""
        with _unless_damaged():
            # calamine sets aside memory for the whole span, before it tells how large that is.
            with suppress(KeyError, StopIteration):
                span = _span(self._archive, name) if self._archive else (0, 0)
                limits.require_shape(*span, self._size, limits.MAX_SHEET_CELLS)
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
            limits.require_shape(sheet.height, sheet.width, self._size, limits.MAX_SHEET_CELLS)
            rows = sheet.to_python(preserve_errors=with_errors)
        return rows, np.arange(len(rows)) + (sheet.start or (0, 0))[0] + 1

    def values(self, name: str) -> pd.DataFrame:
        """The cells with their own types, by line, and an error such as #N/A as its text."""
        rows, lines = self.rows(name, with_errors=True)
        cells = [[_plain(getattr(cell, "value", cell)) for cell in row] for row in rows]
        return pd.DataFrame(cells, lines, dtype=object)

    def grid(self, name: str) -> Grid:
        rows, lines = self.rows(name)
        texts = [[str(_plain(cell)) for cell in row] for row in rows]
        grid = Grid.of(texts, lines, len(rows[0]) if rows else 1)
        exact = (
            place
            for place, column in enumerate(zip(*rows, strict=True))
            if any(isinstance(cell, float) and cell % 1 for cell in column)
        )
        return replace(grid, exact=frozenset(exact))


def _span(archive: zipfile.ZipFile, name: str) -> tuple[int, int]:
    """The rows and columns of an .xlsx sheet, from its first filled cell to its last.

    Any other kind of archive lacks one of these parts.
    """
    sheets = fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    own = next(sheet.attrib for sheet in sheets if sheet.get("name") == name)
    link = next(value for key, value in own.items() if key.endswith("}id"))
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(found.attrib["Target"] for found in links if found.get("Id") == link)
    rows, letters = set(), set()
    with archive.open("xl/" + target.lstrip("/").removeprefix("xl/")) as part:
        while block := part.read(2**22):
            cells = _FILLED_CELL.findall(block)
            letters |= {letter for letter, _ in cells}
            rows |= {int(row) for _, row in cells[:1] + cells[-1:]}
    columns = [reduce(lambda n, code: 26 * n + code - 64, letter, 0) for letter in letters]
    return (max(rows) - min(rows) + 1, max(columns) - min(columns) + 1) if rows else (0, 0)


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
