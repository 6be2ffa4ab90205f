"""Whether each column holds numbers, dates or labels."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression_core import progress
from regression_core.arrays import sweep
from regression_core.reading import dates, numbers
from regression_core.reading.cells import Values, as_strings, as_text, blanked, matching, sample_of
from regression_core.reading.column import Column
from regression_core.reading.date_column import numbers_as_dates, read_dates
from regression_core.reading.durations import in_kept_unit, read_durations
from regression_core.reading.grid import Grid
from regression_core.reading.labels import read_labels
from regression_core.reading.number_column import read_numbers, without_codes
from regression_core.reading.options import Options

_DATE_NAME = re.compile(
    r"(?i:(?<![a-z])(date|datum|fecha|day|^month$|timestamp|datetime)(?![a-z])|yyyymm)|Date"
)
_ROWS_WORTH_THREADS = 20_000


def read_columns(names: list[str], grid: Grid, options: Options) -> list[Column]:
    """Each column by itself, and then again where the others settle what it could not."""

    def first(place: int) -> Column:
        decimal, cells = "." if place in grid.exact else options.decimal, grid.columns[place]
        return _read(Column(names[place], cells, grid.lines, options, decimal, grid.separator))

    is_long = len(grid) > _ROWS_WORTH_THREADS
    places = range(len(names))
    columns = sweep(first, places, 0.8) if is_long else list(map(first, progress.steps(places)))
    habits = frozenset(habit for column in columns for habit in column.proves)
    unsettled = [place for place in places if columns[place].depends_on & habits]
    for place in progress.steps(unsettled, 0.5):
        columns[place] = _read(replace(columns[place], habits=habits))
    return columns


def _read(column: Column) -> Column:
    """A reading may tidy the cells. The labels, and a second reading, start from the file's own."""
    cells = column.cells
    values = _stored(column) if cells.type != pa.string() else _parsed(column)
    if values is None:
        column.cells = as_strings(cells)
        column.proves, column.unit = set(), ""
        values = as_text(read_labels(column))
    elif values.dtype.kind in "if" and not column.log.questions:
        values = in_kept_unit(column, without_codes(column, values))
    if column.log.questions:
        typed = cells.cast(pa.string())
        values = as_text(blanked(typed, pc.equal(typed, "")))
    column.cells, column.values = cells, values
    return column


def _stored(column: Column) -> Values | None:
    """The values of a column that has a type, unless the user chose another."""
    values = np.array(column.cells)
    kind = "date" if values.dtype.kind == "M" else "number"
    if not column.forced and kind == "number":
        return numbers_as_dates(column, values, bool(_DATE_NAME.search(column.name)))
    if column.forced in (None, kind):
        return values
    column.cells = as_strings(column.cells)
    return _parsed(column)


def _parsed(column: Column) -> Values | None:
    """Numbers or dates, or None for text."""
    if column.forced == "text":
        return None
    sample = sample_of(column.cells, column.markers)
    if not sample:
        # None stands for missing only among numbers and dates.
        is_label = not column.forced and matching(column.cells.unique(), r"\s*(?i:none)\s*").any()
        return None if is_label else _nothing(column)
    if not column.forced and not re.search(r"\d|(?i:inf)", "".join(sample)):
        return None
    if (plain := numbers.in_plain_digits(column.cells)) is not column.cells:
        column.cells, sample = plain, sample_of(plain, column.markers)
    share = numbers.share_of_numbers(sample, unit := numbers.unit_of(sample))
    is_called_date = column.forced == "date" or bool(_DATE_NAME.search(column.name))
    may_be_dates = is_called_date or share < 0.5 or dates.are_dotted_months(sample)
    values = read_dates(column, sample) if may_be_dates and column.forced != "number" else None
    if values is None and share < 1 and column.forced != "date":
        values = read_durations(column, sample)
    if values is not None:
        return values
    values = read_numbers(column, sample, unit, share)
    if values is not None and column.forced != "number":
        values = numbers_as_dates(column, values, is_called_date)
    if column.forced == "date" and (values is None or values.dtype.kind != "M"):
        return _nothing(column)
    return values


def _nothing(column: Column) -> Values:
    """No cell can be read. Those that are not blank are reported."""
    kind = column.forced or "number"
    values = np.full(len(column.cells), np.datetime64("NaT", "us") if kind == "date" else np.nan)
    column.start_over()
    column.accepts(values, kind)
    return values
