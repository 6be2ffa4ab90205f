"""Tables as CSV and .xlsx, in which users' text stays text."""

import io
import re

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from regression_core.errors import RegressionError
from regression_core.reading import Style

XLSX_ROWS = 1_048_575
_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
# A signed number as people write them, or a dash for a gap, is no formula.
_DIGITS = r"[\d.,'’ \x{a0}\x{202f}]+([eE][+\-]?\d+)?"
_HARMLESS = rf"^\s*[+\-]+\s*$|^\s*[+\-]\s?\p{{Sc}}?\s?{_DIGITS}\s?[%\p{{Sc}}]?\s*$"


def to_csv(frame: pd.DataFrame, style: Style | None = None) -> bytes:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    style = style or Style()
    # Between spaces, an empty cell could not be seen.
    separator = style.separator.replace(" ", "\t")
    cells = [_as_text(column, style.decimal) for _, column in frame.items()]
    names = _as_text(pd.Series(frame.columns), style.decimal)
    sink = io.BytesIO()
    for part in ([names[i : i + 1] for i in range(len(names))], cells):
        special = "[" + re.escape(separator) + '"\r\n]'
        needs_quotes = any(pc.any(pc.match_substring_regex(c, special)).as_py() for c in part)
        options = csv.WriteOptions(
            include_header=False,
            delimiter=separator,
            quoting_style="needed" if needs_quotes else "none",
        )
        csv.write_csv(pa.table(part, names=[""] * len(part)), sink, options)
    return sink.getvalue().decode().encode(style.encoding, errors="backslashreplace")


def _as_text(column: pd.Series, decimal: str) -> pa.Array:
    if column.dtype.kind in "iuf":
        text = pa.array(column).cast(pa.string())
        return text if decimal == "." else pc.replace_substring(text, ".", decimal)
    text = pa.array(column.astype("str")).cast(pa.string())
    runs = pc.and_not(
        pc.match_substring_regex(text, _FORMULA), pc.match_substring_regex(text, _HARMLESS)
    )
    return (
        pc.if_else(runs, pc.binary_join_element_wise("'", text, ""), text)
        if pc.any(runs).as_py()
        else text
    )


def to_xlsx(frame: pd.DataFrame) -> bytes:
    """A workbook in which no text becomes a formula, a link or a number."""
    import xlsxwriter

    if len(frame) > XLSX_ROWS:
        raise RegressionError(f"A workbook holds at most {XLSX_ROWS:,} rows. Download a CSV.")
    sink = io.BytesIO()
    options = {
        "constant_memory": True,
        "nan_inf_to_errors": True,
        "remove_timezone": True,
        "default_date_format": "yyyy-mm-dd hh:mm:ss",
    }
    with xlsxwriter.Workbook(sink, options) as workbook:
        sheet = workbook.add_worksheet()
        sheet.add_write_handler(str, lambda own, *cell: own.write_string(*cell) if cell[2] else 0)
        sheet.write_row(0, 0, frame.columns)
        cells = frame.astype(object).where(frame.notna(), None)
        for line, row in enumerate(cells.itertuples(index=False, name=None), 1):
            sheet.write_row(line, 0, row)
    return sink.getvalue()
