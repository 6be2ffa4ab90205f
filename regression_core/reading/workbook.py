"""From an .xlsx, .xls or .ods workbook to a Grid for each sheet."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from regression_core.errors import RegressionError
from regression_core.reading import limits
from regression_core.reading.grid import Grid

ZIP, COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class Workbook:
    def __init__(self, raw: bytes) -> None:
        from python_calamine import CalamineWorkbook, SheetVisibleEnum

        with _unless_damaged():
            if raw.startswith(ZIP):
                _require_small(zipfile.ZipFile(io.BytesIO(raw)))
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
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

    def grid(self, name: str) -> Grid:
        with _unless_damaged():
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
            limits.require_shape(sheet.height, sheet.width, limits.MAX_SHEET_CELLS)
            rows = sheet.to_python()
        lines = np.arange(len(rows)) + (sheet.start or (0, 0))[0] + 1
        grid = Grid.of([[_text(cell) for cell in row] for row in rows], lines, max(sheet.width, 1))
        exact = (
            place
            for place, column in enumerate(zip(*rows, strict=True))
            if any(isinstance(cell, float) and cell % 1 for cell in column)
        )
        return replace(grid, exact=frozenset(exact))


def _text(cell: object) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _require_small(archive: zipfile.ZipFile) -> None:
    unpacked = sum(part.file_size for part in archive.infolist())
    limits.require_within(limits.MAX_UNPACKED_BYTES, unpacked, "bytes when unpacked")


@contextmanager
def _unless_damaged() -> Iterator[None]:
    try:
        yield
    except (RegressionError, KeyboardInterrupt, SystemExit):
        raise
    # A panic in calamine's Rust code is no Exception.
    except BaseException as error:
        if "Cell limit" in str(error):
            raise RegressionError(
                f"A sheet spans more than {limits.MAX_SHEET_CELLS:,} cells, which is the limit. "
                "Clear any cells far from the table, or save it as CSV."
            ) from None
        raise RegressionError(
            "The file cannot be opened as a workbook: it is damaged, has a password, or is an "
            "archive or document of another kind. Save its table as .xlsx or CSV."
        ) from None
