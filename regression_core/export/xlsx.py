"""A table as .xlsx, in which no text becomes a formula, a link or a number.

XlsxWriter makes the workbook. It would write the cells one by one, so Arrow spells those out.
"""

import io
import re
from datetime import date, time, timedelta
from numbers import Number
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name

from regression_core.arrays import streamed
from regression_core.errors import RegressionError
from regression_core.reading.cells import matching

XLSX_ROWS, XLSX_CHARACTERS = 1_048_575, 32_767
CELLS_IN_A_BLOCK = 300_000
# A workbook numbers its styles from 1, in the order of their first use.
_STYLES = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "hh:mm:ss", "[h]:mm:ss"
_DAY, _MOMENT, _TIME, _DURATION = range(1, 5)
# What XML cannot hold, and what would be taken for the escape of that.
_UNWRITABLE = "[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})"
_NUMBER = r"\s*-?(0|[1-9]\d{0,14})([.,]\d+)?([eE][-+]?\d+)?\s*"
# A month, a quarter or a time in a named zone would not come back as it was typed.
_DATE = r"\s*\d{1,4}[-/.]\d\d?[-/.]\d{1,4}([T ]\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[AP]M)?)?\s*"
_PLAINLY_WRITTEN = {"i": _NUMBER, "f": _NUMBER, "M": _DATE}
_SHEET, _ONE_DAY = "xl/worksheets/sheet1.xml", np.timedelta64(1, "D")


def xlsx_obstacle(frame: pd.DataFrame) -> str | None:
    """Why a workbook cannot hold this table, if so."""
    if len(frame) > XLSX_ROWS:
        return f"A workbook holds at most {XLSX_ROWS:,} rows. Choose CSV."
    for name, column in frame.items():
        if column.dtype == object:
            column = column[[type(cell) is str for cell in column]].astype("str")
        # Excel counts a character such as an emoji twice.
        suspects = [str(name), *_longer_than(XLSX_CHARACTERS // 2, column)]
        if any(len(text.encode("utf-16-le")) // 2 > XLSX_CHARACTERS for text in suspects):
            return (
                f"A workbook's cell holds at most {XLSX_CHARACTERS:,} characters, and one in "
                f"“{str(name)[:60]}” has more. Choose CSV."
            )
    return None


def _longer_than(length: int, column: pd.Series) -> list[str]:
    cells = pa.chunked_array(pa.array(column) if _is_text(column) else [[""]])
    return list(cells.filter(pc.greater(pc.binary_length(cells), length)).to_pylist())


def to_xlsx(frame: pd.DataFrame, read: pd.DataFrame | None = None) -> bytes:
    """`read` has, row by row, what the reader made of some of the columns of text."""
    if obstacle := xlsx_obstacle(frame):
        raise RegressionError(obstacle)
    size = 1 + CELLS_IN_A_BLOCK // frame.shape[1]
    read = pd.DataFrame() if read is None else read
    starts = range(0, len(frame), size)
    blocks = [(at + 2, frame.iloc[at : at + size], read.iloc[at : at + size]) for at in starts]
    blocks.insert(0, (1, pd.DataFrame([frame.columns]), pd.DataFrame()))
    sink, empty = io.BytesIO(), _empty_workbook(frame, read)
    before, _, after = re.split(b"</?sheetData>", empty.read(_SHEET))
    extent = f'<dimension ref="A1:{xl_col_to_name(frame.shape[1] - 1)}{len(frame) + 1}"'.encode()
    with ZipFile(sink, "w", ZIP_DEFLATED, compresslevel=1) as book:
        for name in filter(_SHEET.__ne__, empty.namelist()):
            book.writestr(name, empty.read(name))
        with book.open(_SHEET, "w", force_zip64=frame.size > 10**7) as sheet:
            sheet.write(re.sub(b'<dimension ref="[^"]*"', extent, before) + b"<sheetData>")
            sheet.writelines(streamed(lambda block: _rows(*block), blocks, share=0.95))
            sheet.write(b"</sheetData>" + after)
    return sink.getvalue()


def _empty_workbook(frame: pd.DataFrame, read: pd.DataFrame) -> ZipFile:
    with Workbook(sink := io.BytesIO(), {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        for row, pattern in enumerate(_STYLES):
            sheet.write_blank(row, 0, None, workbook.add_format({"num_format": pattern}))
        # In too narrow a column, Excel shows a date as ####.
        for place, (name, column) in enumerate(frame.head(100).items()):
            widest = max(len(str(cell)) for cell in (name, *column, *read[:100].get(name, ())))
            sheet.set_column(place, place, min(max(widest, 10), 19) + 1)
    return ZipFile(sink)


def _rows(first: int, rows: pd.DataFrame, read: pd.DataFrame) -> bytes:
    lines = _spelled(np.arange(first, first + len(rows)))
    contents = (
        _as_read(column, read[name]) if name in read and _is_text(column) else _cells(column)
        for name, column in rows.items()
    )
    cells = [
        _joined(f'<c r="{xl_col_to_name(place)}', lines, '"', content, "</c>").fill_null("")
        for place, content in enumerate(contents)
    ]
    return "".join(_joined('<row r="', lines, '">', *cells, "</row>").to_pylist()).encode()


def _is_text(column: pd.Series) -> bool:
    return column.dtype != object and pd.api.types.is_string_dtype(column.dtype)


def _as_read(texts: pd.Series, values: pd.Series) -> pa.Array:
    """Text that is plainly a number, a date or a truth value becomes one; 007 and 12% stay."""
    if (pattern := _PLAINLY_WRITTEN.get(values.dtype.kind)) is None:
        pattern, values = "(?i:true|false)", texts.str.lower().eq("true").astype("boolean")
    is_plain = matching(_spelled(texts), pattern) & values.notna().to_numpy()
    return pc.coalesce(_cells(values.where(is_plain)), _cells(texts.mask(is_plain)))


def _cells(column: pd.Series) -> pa.Array:
    """Each cell's XML between its address and its closing tag. Null for a gap."""
    if column.dtype != object:
        return _of_one_type(column)
    types = pd.factorize(column.map(type))[0]
    parts = [_of_one_type(own.infer_objects()) for _, own in column.groupby(types)]
    return pa.concat_arrays(parts).take(np.argsort(np.argsort(types, kind="stable")))


def _of_one_type(column: pd.Series) -> pa.Array:
    match next(iter(column.dropna().head(1)), None):
        case None:
            return pa.nulls(len(column), pa.string())
        case bool() | np.bool_():
            return _joined(' t="b"><v>', _spelled(column.astype("Int8")), "</v>")
        case Number():
            numbers = column.astype(float)
            is_infinite = np.isinf(numbers.to_numpy())
            return pc.if_else(is_infinite, ' t="e"><v>#DIV/0!</v>', _numbers(numbers, 0))
        case date():
            return _moments(column)
        case time():
            return _numbers(pd.to_timedelta(column.astype("str")) / _ONE_DAY, _TIME)
        case timedelta():
            return _numbers(pd.to_timedelta(column) / _ONE_DAY, _DURATION)
        case _:
            return _texts(column)


def _moments(column: pd.Series) -> pa.Array:
    if column.dtype == object:  # dates, or times of several zones
        column = column.map(lambda moment: pd.Timestamp(moment).tz_localize(None))
    moments = pd.DatetimeIndex(column).tz_localize(None).to_numpy("datetime64[us]")
    days = (moments - np.datetime64("1899-12-31")) / _ONE_DAY
    # Excel's calendar starts in 1900, and gives that year a 29 February.
    found = _numbers(pd.Series(days + (days >= 60)), np.where(days % 1, _MOMENT, _DAY))
    early = pd.Series(moments).where(days < 1).astype("str").str.removesuffix(" 00:00:00")
    return pc.coalesce(_texts(early), found)


def _numbers(column: pd.Series, style: Any) -> pa.Array:
    return _joined(
        ' s="', _spelled(np.broadcast_to(style, len(column))), '"><v>', _spelled(column), "</v>"
    )


def _texts(column: pd.Series) -> pa.Array:
    texts = column.astype("str")
    if texts.str.contains(_UNWRITABLE.replace("(?=", "(?:")).any():
        texts = texts.str.replace(_UNWRITABLE, lambda odd: f"_x{ord(odd[0]):04X}_", regex=True)
    escaped = _spelled(texts.mask(texts == ""))
    for sign, entity in ("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"):
        escaped = pc.replace_substring(escaped, sign, entity)
    return _joined(' t="inlineStr"><is><t xml:space="preserve">', escaped, "</t></is>")


def _spelled(values: Any) -> pa.Array:
    return pa.chunked_array(pa.array(values)).cast(pa.string()).combine_chunks()


def _joined(*parts: str | pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")
