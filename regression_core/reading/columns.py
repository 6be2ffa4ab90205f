"""Whether each column holds numbers, dates or labels."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression_core.arrays import sweep
from regression_core.reading import dates, numbers
from regression_core.reading.cells import Values, as_text, blanked, matching, sample_of
from regression_core.reading.column import Column
from regression_core.reading.date_column import read_dates, serials_as_dates
from regression_core.reading.grid import Grid
from regression_core.reading.labels import read_labels
from regression_core.reading.number_column import read_numbers, without_codes
from regression_core.reading.options import Options

_DATE_NAME = re.compile(r"(?i:(?<![a-z])(date|datum|fecha|day)(?![a-z])|yyyymmdd)|Date")
_ROWS_WORTH_THREADS = 20_000


def read_columns(names: list[str], grid: Grid, options: Options) -> list[Column]:
    """Each column by itself, and then again where the others settle what it could not."""
    columns = [
        Column(
            name,
            cells,
            grid.lines,
            options,
            "." if place in grid.exact else options.decimal,
            separator=grid.separator,
        )
        for place, (name, cells) in enumerate(zip(names, grid.columns, strict=True))
    ]
    each = sweep if len(grid) > _ROWS_WORTH_THREADS else map
    columns = list(each(_read, columns))
    habits = frozenset(habit for column in columns for habit in column.proves)

    def again(column: Column) -> Column:
        return _read(replace(column, habits=habits)) if column.depends_on & habits else column

    return list(each(again, columns))


def _read(column: Column) -> Column:
    values = _stored(column) if column.cells.type != pa.string() else _parsed(column)
    if values is None:
        column.proves.clear()
        values = as_text(read_labels(column))
    elif values.dtype.kind in "if" and not column.log.questions:
        values = without_codes(column, values)
    if column.log.questions:
        typed = column.cells.cast(pa.string())
        values = as_text(blanked(typed, pc.equal(typed, "")))
    column.values = values
    return column


def _stored(column: Column) -> Values | None:
    """The values of a Parquet column that has a type, unless the user chose another."""
    if column.forced in (None, "date" if pa.types.is_timestamp(column.cells.type) else "number"):
        return np.array(column.cells)
    column.cells = column.cells.cast(pa.string()).fill_null("")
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
    unit = numbers.unit_of(sample)
    if column.forced == "number":
        return read_numbers(column, sample, unit)
    share = numbers.share_of_numbers(sample, unit)
    is_called_date = column.forced == "date" or _DATE_NAME.search(column.name)
    may_be_dates = is_called_date or share < 0.5 or dates.are_dotted_months(sample)
    if may_be_dates and (moments := read_dates(column, sample)) is not None:
        return moments
    values = read_numbers(column, sample, unit) if share >= 0.2 else None
    if is_called_date and values is not None:
        values = serials_as_dates(column, values)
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
