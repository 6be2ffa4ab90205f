"""A file as it stands, with what reading made of each line, and its words in each encoding."""

import codecs
import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
import pandas as pd

from regression_core.errors import RegressionError
from regression_core.reading import Table
from regression_core.reading.formats import COMPOUND_FILE, ZIP, unpacked
from regression_core.reading.grid import Grid
from regression_core.reading.log import Log
from regression_core.reading.options import Options
from regression_core.reading.read import open_table
from regression_core.reading.workbook import Workbook

NAMES, DATA, LEFT_OUT = "Names", "Data", "Left out"
ENCODINGS = {
    "utf-8": "Unicode",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "iso8859-2": "Central European",
    "koi8-r": "Russian",
    "cp866": "Cyrillic, DOS",
    "cp850": "Western European, DOS",
    "mac-roman": "Western European, Mac",
}
_EDGE, _MOST_COLUMNS, _LONGEST_CELL = 100, 30, 200
_BEYOND_ASCII = re.compile(rb"[^\n\r,;\t]{0,30}[\x80-\xff][^\n\r,;\t]*")
_WORD = re.compile(r"[A-Za-z]*[^\x00-\x7f](?:[A-Za-z]|[^\x00-\x7f])*")


@dataclass(frozen=True, eq=False)
class FileLines:
    """`cells` and `roles` are indexed by line. Of a long file they hold the telling stretches."""

    cells: pd.DataFrame
    roles: pd.Series
    names: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    sheet: str | None = None


def lines_read(raw: bytes, table: Table) -> FileLines:
    opened = open_table(raw, table.options)
    grid, layout = opened.grid, opened.layout
    roles = pd.Series(np.isin(grid.lines, table.lines), grid.lines)
    changes = np.flatnonzero(np.diff(roles))[: 2 * _EDGE]
    cells = _cells(grid, np.add.outer(changes, np.arange(-2, 4)).ravel())
    roles = roles[cells.index].map({True: DATA, False: LEFT_OUT})
    roles[roles.index.isin(layout.header_lines)] = NAMES
    return FileLines(cells, roles, tuple(layout.names), opened.sheets, opened.sheet)


def lines_refused(raw: bytes, options: Options) -> FileLines | None:
    """A sheet's cells, or a text's first lines unsplit. None where no option could help."""
    with suppress(RegressionError):
        raw = unpacked(raw, Log(options.answers))
        if raw.startswith((ZIP, COMPOUND_FILE)):
            book, cells = Workbook(raw), pd.DataFrame()
            sheet = book.named(options.sheet or 1)
            with suppress(RegressionError):
                cells = _cells(book.grid(sheet, Log({})), np.arange(0))
            return FileLines(cells, pd.Series("", cells.index), (), book.sheets, sheet)
        is_wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = raw[: 2**18].decode(
            options.encoding or ("utf-16" if is_wide else "utf-8"), "replace"
        )
        if text.strip() and "\0" not in text:
            lines = re.split("\r\n?|\n", text.rstrip())[: 3 * _EDGE]
            index = pd.RangeIndex(1, len(lines) + 1)
            cells = pd.DataFrame({"Text": [line[:_LONGEST_CELL] for line in lines]}, index)
            return FileLines(cells, pd.Series("", index))
    return None


def _cells(grid: Grid, wanted: np.ndarray) -> pd.DataFrame:
    """The head, the foot and the wanted places, under a spreadsheet's letters."""
    places = np.unique(np.r_[:_EDGE, wanted, len(grid) - _EDGE : len(grid)])
    shown = grid.take(places[(places >= 0) & (places < len(grid))])
    rows = [
        ["" if cell is None else str(cell)[:_LONGEST_CELL] for cell in row[:_MOST_COLUMNS]]
        for row in shown.rows()
    ]
    cells = pd.DataFrame(dict(enumerate(zip_longest(*rows, fillvalue=""))), shown.lines)
    return cells.rename(columns=lambda place: "A" * (place // 26) + chr(ord("A") + place % 26))


def words_by_encoding(raw: bytes, options: Options) -> dict[str, str]:
    """The first words beyond ASCII, as each common encoding that can read them has them."""
    raw = unpacked(raw, Log(options.answers))
    start = max(next((found.start() for found in re.finditer(rb"[\x80-\xff]", raw)), 0) - 30, 0)
    cells = b"\n".join(_BEYOND_ASCII.findall(raw[start : start + 2**16])[:200])
    labels = {"utf-16": "Unicode (utf-16)"} if b"\0" in raw[:1000] else {}
    for encoding, region in ENCODINGS.items():
        with suppress(UnicodeError):
            words = dict.fromkeys(_WORD.findall(cells.decode(encoding)))
            sample = " ".join(list(words)[:4])[:32]
            labels[encoding] = f"{sample} · " * bool(sample) + f"{region} ({encoding})"
    return labels
