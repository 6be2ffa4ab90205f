"""Tables as CSV, in which users' text stays text."""

import codecs
import io
from collections.abc import Iterator
from functools import partial

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from regression_core.arrays import streamed
from regression_core.reading import Style

BLOCK = 50_000
_SIGNS = pa.array(["", "-"])
_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
# A signed number as people write them, or a dash for a gap, is no formula.
_DIGITS = r"[\d.,'’ \x{a0}\x{202f}]+([eE][+\-]?\d+)?"
_HARMLESS = rf"^\s*[+\-]+\s*$|^\s*[+\-]\s?\p{{Sc}}?\s?{_DIGITS}\s?[%\p{{Sc}}]?\s*$"


def to_csv(frame: pd.DataFrame, style: Style | None = None) -> bytes:
    return b"".join(csv_pieces(frame, style or Style()))


def csv_pieces(frame: pd.DataFrame, style: Style) -> Iterator[bytes]:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    header = pd.DataFrame([frame.columns.map(str)])
    blocks = [frame.iloc[start : start + BLOCK] for start in range(0, len(frame), BLOCK)]
    lines = streamed(partial(_lines, style), [header, *blocks], share=0.95)
    return codecs.iterencode(lines, style.encoding, errors="backslashreplace")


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
    # Most cells are plain numbers, which are told from the rest far sooner than by a pattern.
    suspects = text.filter(pc.invert(pc.is_in(pc.ascii_rtrim(text, "0123456789.,"), _SIGNS)))
    suspects = suspects.filter(pc.match_substring_regex(suspects, _FORMULA))
    formulas = suspects.filter(pc.invert(pc.match_substring_regex(suspects, _HARMLESS)))
    if not len(formulas):
        return text
    return pc.if_else(
        pc.is_in(text, formulas.unique()), pc.binary_join_element_wise("'", text, ""), text
    )
