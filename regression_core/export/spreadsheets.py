"""Tables as CSV and .xlsx, in which users' text stays text."""

import codecs
import io
from datetime import date, datetime, time, timedelta
from functools import cache, partial
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from regression_core import progress
from regression_core.arrays import sweep
from regression_core.errors import RegressionError
from regression_core.reading import Style

BLOCK = 50_000
XLSX_ROWS, XLSX_CHARACTERS = 1_048_575, 32_767
_MOMENT_FORMATS = {
    date: "yyyy-mm-dd",
    datetime: "yyyy-mm-dd hh:mm:ss",
    pd.Timestamp: "yyyy-mm-dd hh:mm:ss",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}
_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
# A signed number as people write them, or a dash for a gap, is no formula.
_DIGITS = r"[\d.,'’ \x{a0}\x{202f}]+([eE][+\-]?\d+)?"
_HARMLESS = rf"^\s*[+\-]+\s*$|^\s*[+\-]\s?\p{{Sc}}?\s?{_DIGITS}\s?[%\p{{Sc}}]?\s*$"


def to_csv(frame: pd.DataFrame, style: Style | None = None) -> bytes:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    style = style or Style()
    header = pd.DataFrame([frame.columns.map(str)])
    blocks = [frame.iloc[start : start + BLOCK] for start in range(0, len(frame), BLOCK)]
    lines = sweep(partial(_lines, style), [header, *blocks], share=0.9)
    return b"".join(codecs.iterencode(lines, style.encoding, errors="backslashreplace"))


def _lines(style: Style, rows: pd.DataFrame) -> str:
    cells = pa.table([_as_text(c, style.decimal) for _, c in rows.items()], [""] * rows.shape[1])

    def written(quoting: str) -> str:
        sink = io.BytesIO()
        # Between spaces, an empty cell could not be seen.
        separator = style.separator.replace(" ", "\t")
        csv.write_csv(
            cells,
            sink,
            csv.WriteOptions(include_header=False, delimiter=separator, quoting_style=quoting),
        )
        return sink.getvalue().decode()

    # Arrow quotes all cells or none, and refuses to go without where a cell needs them.
    try:
        return written("none")
    except pa.ArrowInvalid:
        return written("needed")


def _as_text(column: pd.Series, decimal: str) -> pa.Array:
    if column.dtype.kind in "iuf":
        text = pa.array(column).cast(pa.string())
        return text if decimal == "." else pc.replace_substring(text, ".", decimal)
    text = pa.array(column.astype("str")).cast(pa.string())
    suspects = text.filter(pc.match_substring_regex(text, _FORMULA))
    formulas = suspects.filter(pc.invert(pc.match_substring_regex(suspects, _HARMLESS)))
    if not len(formulas):
        return text
    return pc.if_else(
        pc.is_in(text, formulas.unique()), pc.binary_join_element_wise("'", text, ""), text
    )


def xlsx_obstacle(frame: pd.DataFrame) -> str | None:
    """Why a workbook cannot hold this table, if so."""
    if len(frame) > XLSX_ROWS:
        return f"A workbook holds at most {XLSX_ROWS:,} rows. Choose CSV."
    for name, column in frame.select_dtypes(["str", object]).items():
        texts = column.astype("str")
        # Excel counts a character such as an emoji twice.
        suspects = [str(name), *texts[texts.str.len() > XLSX_CHARACTERS // 2]]
        if any(len(text.encode("utf-16-le")) // 2 > XLSX_CHARACTERS for text in suspects):
            return (
                f"A workbook's cell holds at most {XLSX_CHARACTERS:,} characters, and one in "
                f"“{str(name)[:60]}” has more. Choose CSV."
            )
    return None


def to_xlsx(frame: pd.DataFrame) -> bytes:
    """A workbook in which no text becomes a formula, a link or a number."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    if obstacle := xlsx_obstacle(frame):
        raise RegressionError(obstacle)
    sink = io.BytesIO()
    try:
        with Workbook(sink, {"constant_memory": True, "nan_inf_to_errors": True}) as workbook:
            _fill(workbook, frame)
    except (OSError, FileCreateError) as error:
        raise RegressionError(
            f"The workbook's temporary files cannot be written: {error}."
        ) from None
    return sink.getvalue()


def _fill(workbook: Any, frame: pd.DataFrame) -> None:
    sheet = workbook.add_worksheet()
    styled = cache(lambda pattern: workbook.add_format({"num_format": pattern}))

    def write_text(_sheet: Any, row: int, column: int, text: str, *_style: Any) -> Any:
        return sheet.write_string(row, column, text) if text else 0

    def write_moment(_sheet: Any, row: int, column: int, moment: Any, *_style: Any) -> Any:
        if isinstance(moment, datetime):
            moment = moment.date() if moment.time() == time() else moment.replace(tzinfo=None)
        # Excel's calendar starts in 1900.
        if isinstance(moment, date) and moment.year < 1900:
            return sheet.write_string(row, column, str(moment))
        return sheet.write_datetime(row, column, moment, styled(_MOMENT_FORMATS[type(moment)]))

    sheet.add_write_handler(str, write_text)
    for kind in _MOMENT_FORMATS:
        sheet.add_write_handler(kind, write_moment)
    # In too narrow a column, Excel shows a date as ####.
    for place, (name, column) in enumerate(frame.head(100).items()):
        widest = max(len(str(cell)) for cell in (name, *column))
        sheet.set_column(place, place, min(max(widest, 10), 19) + 1)
    sheet.write_row(0, 0, frame.columns)
    for start in progress.steps(range(0, len(frame), 1_000), 0.8):
        block = frame.iloc[start : start + 1_000]
        cells = block.astype(object).where(block.notna(), None)
        for line, row in enumerate(cells.itertuples(index=False, name=None), start + 1):
            sheet.write_row(line, 0, row)
