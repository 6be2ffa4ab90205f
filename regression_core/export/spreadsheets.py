"""Tables as CSV and .xlsx, in which users' text stays text."""

import codecs
import io
from functools import partial

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from regression_core.arrays import sweep
from regression_core.errors import RegressionError
from regression_core.reading import Style

BLOCK = 50_000
XLSX_ROWS = 1_048_575
_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
# A signed number as people write them, or a dash for a gap, is no formula.
_DIGITS = r"[\d.,'’ \x{a0}\x{202f}]+([eE][+\-]?\d+)?"
_HARMLESS = rf"^\s*[+\-]+\s*$|^\s*[+\-]\s?\p{{Sc}}?\s?{_DIGITS}\s?[%\p{{Sc}}]?\s*$"


def to_csv(frame: pd.DataFrame, style: Style | None = None) -> bytes:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    style = style or Style()
    header = pd.DataFrame([frame.columns.map(str)])
    blocks = [frame.iloc[start : start + BLOCK] for start in range(0, len(frame), BLOCK)]
    lines = sweep(partial(_lines, style), [header, *blocks])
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
