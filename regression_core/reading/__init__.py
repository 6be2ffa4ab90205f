"""From the bytes of a file to a Table."""

from regression_core.reading.keep import Keep, keep_rows
from regression_core.reading.limits import MAX_BYTES
from regression_core.reading.read import read_table
from regression_core.reading.table import OpenQuestionError, Question, Receipt, Style, Table

__all__ = [
    "MAX_BYTES",
    "Keep",
    "OpenQuestionError",
    "Question",
    "Receipt",
    "Style",
    "Table",
    "keep_rows",
    "read_table",
]
