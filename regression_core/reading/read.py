"""The way from a file to a Table: open it, find its layout, read its columns."""

import io
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from regression_core import progress
from regression_core.errors import RegressionError
from regression_core.phrases import counted, listed
from regression_core.reading import formats, stored
from regression_core.reading.cells import Cells, as_strings
from regression_core.reading.column import Column
from regression_core.reading.grid import Grid
from regression_core.reading.layout import Layout, NoTableError, lay_out
from regression_core.reading.limits import MAX_BYTES, require_within
from regression_core.reading.log import Log, quoted
from regression_core.reading.names import unique_names
from regression_core.reading.options import SEPARATORS, Options
from regression_core.reading.separator import NO_SEPARATOR
from regression_core.reading.summaries import read_without_summaries
from regression_core.reading.table import Receipt, Style, Table
from regression_core.reading.text import as_utf8, split_text
from regression_core.reading.workbook import Workbook

Source = str | os.PathLike[str] | bytes | BinaryIO
_ABOUT = re.compile(
    r"(?i)(table of )?contents?|toc|inhalt\w*|read ?me|cover|about|notes|summary|overview"
    r"|description|title|sheet|tab(le)?|page|variable"
)
_MOST_IN_CONTENTS = 150


@dataclass(frozen=True)
class Opened:
    """A file's rows as they stand, and where the table is among them."""

    grid: Grid
    layout: Layout
    options: Options
    log: Log
    origin: str
    style: Style = field(default_factory=Style)
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    # For a sheet, its cells with their own types.
    values: Callable[[], pd.DataFrame] | None = None

    def typed(self) -> pd.DataFrame:
        body, names = self.layout.body, self.layout.names
        columns = body.joined_from(len(names) - 1).columns
        # pandas' own type for text would copy the cells.
        texts = [pd.arrays.ArrowExtensionArray(as_strings(cells)) for cells in columns]
        index = pd.Index(body.lines, name="line", copy=False)
        values: Any = self.values().loc[index] if self.values else {}
        cells = map(values.get, self.layout.places, texts)
        return pd.DataFrame(dict(zip(names, cells, strict=True)), index, copy=False)


def read_table(
    source: Source,
    *,
    answers: Mapping[str, str] | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header_row: int | None = None,
    first_row: int | None = None,
    last_row: int | None = None,
    names: Mapping[str, str] | None = None,
    sheet: str | int | None = None,
    missing: Sequence[str | float] | None = None,
    types: Mapping[str, str] | None = None,
) -> Table:
    """Read text, a workbook or Parquet from a path, bytes or a binary file.

    Whatever is not given is detected, and what the file cannot settle is in `Table.questions`.

    Parameters
    ----------
    source : path, bytes or binary file
    answers : dict
        A choice for each question's key.
    separator, decimal, encoding : str
    header_row : int
        Counted from 1; 0 means that there is no header.
    first_row, last_row : int
        The lines on which the data begins and ends.
    names : dict
        New names for columns, by their names in the file, such as "column 1".
    sheet : str or int
        A sheet's name, or its place from 1.
    missing : list
        Further cells that stand for missing.
    types : dict
        By column: "number", "date" or "text".

    Examples
    --------
    >>> rc.read_table(b"dose;response\\n1;2,1\\n2;3,9\\n").frame["response"].tolist()
    [2.1, 3.9]
    """
    options = Options.checked(**locals())
    try:
        raw = bytes_of(source)
        table = table_of(open_table(raw, options))
    except MemoryError:
        raise RegressionError(
            "The file does not fit in memory. Save only the rows and columns that you need."
        ) from None
    # The bytes take less room than the cells, and are soon split again.
    return replace(table, typed=lambda: open_table(raw, options).typed())


def table_of(opened: Opened) -> Table:
    """It holds on to the cells as they were typed, and not to the file's bytes."""
    layout, log, options = opened.layout, opened.log, opened.options
    rows, columns = read_without_summaries(
        layout.names, layout.body.take(layout.data), options, log
    )
    for column in columns:
        log.extend(column.log)
    # A model keeps the answers, and so the files that it scores are read in these units.
    units = {f"{column.name}:unit": column.unit for column in columns if column.unit}
    frame = pd.DataFrame({column.name: column.values for column in columns}, copy=False)
    size = f"{counted(len(frame), 'row')} and {counted(len(columns), 'column')}"
    return Table(
        frame=frame,
        lines=rows.lines,
        receipt=Receipt(f"{size}, from {opened.origin}.", log.decided(), (*log.left_out,)),
        questions=tuple(log.questions),
        strays={column.name: column.strays for column in columns},
        style=opened.style if opened.values else _with_decimal(opened.style, columns, options),
        sheets=opened.sheets,
        sheet=opened.sheet,
        typed=opened.typed,
        options=replace(options, answers={**units, **options.answers}),
        notices=tuple(log.notices),
        answered=tuple(log.answered),
    )


def _with_decimal(style: Style, columns: list[Column], options: Options) -> Style:
    """Where no number shows the mark, semicolons stand for a land of decimal commas."""
    marks = {column.mark for column in columns}
    has_commas = "," in marks or (style.separator == ";" and "." not in marks)
    return replace(style, decimal=options.decimal or ("," if has_commas else "."))


def bytes_of(source: Source) -> bytes:
    try:
        if isinstance(source, str | os.PathLike):
            require_within(MAX_BYTES, Path(source).stat().st_size, "bytes")
            with Path(source).open("rb") as file:
                raw = file.read(MAX_BYTES + 1)
        elif hasattr(source, "read"):
            if isinstance(source, io.IOBase) and source.seekable():
                source.seek(0)
            raw = source.read(MAX_BYTES + 1)
        else:
            raw = source
    except (OSError, ValueError) as error:
        if isinstance(error, RegressionError):
            raise
        reason = getattr(error, "strerror", None) or error
        raise RegressionError(f"“{str(source)[:200]}” cannot be read: {reason}.") from None
    if not isinstance(raw, bytes | bytearray | memoryview):
        raise RegressionError("Give a path, bytes, or a file that is open in binary mode.")
    require_within(MAX_BYTES, len(raw), "bytes")
    if not raw:
        raise RegressionError("The input is empty. Give a table with at least one row.")
    return bytes(raw)


@progress.part(0.6)
def open_table(raw: bytes, options: Options) -> Opened:
    found = Log(options.answers)
    raw = formats.unpacked(raw, found)
    if stated := formats.stated_format(raw):
        origin, kind = stated
        with formats.unless_damaged(origin):
            names, grid = stored.read(raw, kind, found, options.types)
        end = grid.place_of(options.last_row + 1) if options.last_row else len(grid)
        data = np.arange(grid.place_of(options.first_row or 0), end)
        if not names or not len(data):
            raise NoTableError
        found.leave_out("Rows outside those chosen", np.delete(grid.lines, data), lambda _: "")
        opened = Opened(grid, Layout(names, grid, data), options, Log(options.answers), origin)
    elif raw.startswith((formats.ZIP, formats.COMPOUND_FILE)):
        opened = _open_workbook(raw, options)
    else:
        opened = _open_text(raw, options)
    opened.log.extend(found)
    return replace(opened, layout=_named(opened.layout, options.names, opened.log))


def _open_text(raw: bytes, options: Options) -> Opened:
    text, encoding = as_utf8(raw, options.encoding)
    grid, log = split_text(text, options.separator, options.types), Log(options.answers)
    separator = "," if grid.separator in (None, NO_SEPARATOR) else grid.separator
    spoken = {mark: f"{name}s" for name, mark in SEPARATORS.items()}
    is_assumed = encoding == "cp1252" and not options.encoding
    origin = "text" if is_assumed else f"{encoding} text"
    if grid.separator != NO_SEPARATOR:
        origin += f" separated by {spoken.get(separator, f'“{separator}”')}"
    origin += ", assumed to be Western European (Windows-1252)" * is_assumed
    layout = lay_out(grid, options, log)
    if grid.rejoined:
        lines = np.intersect1d(grid.lines[grid.rejoined], layout.body.lines[layout.data])
        log.notices += [
            f"A comma with a space after it was read as part of its cell in "
            f"{counted(len(lines), 'row')}, the first on line {first}."
            for first in lines[:1]
        ]
    return Opened(grid, layout, options, log, origin, Style(separator, encoding=encoding))


def _open_workbook(raw: bytes, options: Options) -> Opened:
    """The chosen sheet, or the first with data. A cover or contents is the last resort."""
    book, found, refusal = Workbook(raw), list[Opened](), RegressionError(NoTableError())
    for name in book.sheets if options.sheet is None else [book.named(options.sheet)]:
        log, others = Log(options.answers), [other for other in book.sheets if other != name]
        try:
            layout = lay_out(grid := book.grid(name, log), options, log)
        except RegressionError as error:
            if not isinstance(error, NoTableError) and not any(map(_figures, found)):
                raise
            refusal = RegressionError(" ".join([str(error), *log.notices]))
            continue
        origin = f"the sheet “{name}”" + f" (there is also {listed(others, 4)})" * bool(others)
        # Excel takes a CSV for UTF-8 only by its byte-order mark.
        style, values = Style(encoding="utf-8-sig"), partial(book.values, name)
        found.append(Opened(grid, layout, options, log, origin, style, book.sheets, name, values))
        if _figures(found[-1]) > (0 if all(layout.anchors) else _MOST_IN_CONTENTS):
            break
    if not found:
        raise refusal
    # A short list of labelled figures, before a far larger table, only tells about that table.
    most = max(map(_figures, found))
    tables = (opened for opened in found if _figures(opened) > most / 10)
    return next(tables, max(found, key=lambda o: len(o.layout.data) * len(o.layout.names)))


def _figures(opened: Opened) -> float:
    """How many figures a sheet has to offer. They count for less where it is about the others."""
    layout, others = opened.layout, {*opened.sheets} - {opened.sheet}
    cells = {cell for cells in opened.grid.columns[:3] for cell in cells[:100].to_pylist()}
    figures = len(layout.data) * sum(layout.anchors)
    if len(layout.data) < (2 if layout.header_lines else 6) or len(cells & others) > max(
        1, len(others) / 2
    ):
        return 0
    is_about = any(map(_ABOUT.fullmatch, [str(opened.sheet), *layout.names]))
    return figures / 10 if is_about and figures < 10 * _MOST_IN_CONTENTS else figures


def _named(layout: Layout, given: Mapping[str, str], log: Log) -> Layout:
    """With unique names, and without the columns that have neither name nor content."""
    body, names = layout.body, unique_names(layout.names)
    kept = [
        place
        for place, name in enumerate(layout.names)
        if name.strip() or not _is_empty(body.columns[place].take(layout.data))
    ]
    if not kept:
        raise NoTableError
    if len(kept) < len(names):
        log.left_out.append(f"Empty columns with no name ({len(names) - len(kept):,}).")
    if any(map(str.strip, layout.names)):
        renamed = [names[i] for i in kept if names[i] != " ".join(layout.names[i].split())]
        if renamed:
            log.decisions.append(f"Blank or repeated names became {quoted(renamed, 8)}.")
    if changed := [name for name in names if given.get(name, name) != name]:
        names = unique_names([given.get(name, name) for name in names])
        log.decisions.append(f"You gave new names to {listed(changed)}.")
    exact = frozenset(new for new, old in enumerate(kept) if old in body.exact)
    body = replace(body, columns=[body.columns[place] for place in kept], exact=exact)
    return replace(layout, names=[names[place] for place in kept], body=body, places=(*kept,))


def _is_empty(cells: Cells) -> bool:
    return not pc.any(pc.not_equal(pc.utf8_trim_whitespace(cells.cast(pa.string())), "")).as_py()
