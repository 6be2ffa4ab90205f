"""From a Grid to the names and the data rows of one table."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from regression_core.errors import RegressionError
from regression_core.phrases import counted
from regression_core.reading.body import Body
from regression_core.reading.cells import Flags, Places, matching
from regression_core.reading.grid import Grid
from regression_core.reading.header import Header, find_header
from regression_core.reading.log import Log, quoted
from regression_core.reading.names import last_named
from regression_core.reading.options import Options

_MOST_TABLES = 20


class NoTableError(RegressionError):
    def __init__(self) -> None:
        super().__init__("There are no rows of data. Give a table with at least one row.")


@dataclass(frozen=True, eq=False)
class Layout:
    names: list[str]
    # Every row under the names, but for the footnotes that a gap sets apart.
    body: Grid
    data: Places
    has_figures: bool = True
    # Where each column stands in the grid, once those with no name and no content are gone.
    places: tuple[int, ...] = ()


def lay_out(grid: Grid, options: Options, log: Log) -> Layout:
    header, body = _open(grid, options.header_row, options.types, log)
    repeats: list[int] = []
    if further := body.further_headers():
        choice = _ask_which(grid, header, body, further, log)
        if choice == "all":
            repeats = further
        else:
            edges = [0, *(header.start + place for place in further), len(grid)]
            start, stop = edges[int(choice) - 1 : int(choice) + 1]
            outside = np.r_[:start, stop : len(grid)]
            _leave_out("Lines outside the chosen table", grid, outside, log)
            grid = grid.take(slice(start, stop))
            grid = grid.widened(int(np.median(grid.widths)))
            header_row = int(grid.lines[0]) if start else options.header_row
            header, body = _open(grid, header_row, options.types, Log(log.answers))
    _report_header(grid, header, log)

    rows, other = body.grid, body.other_rows()
    other["notes"] = np.union1d(other["notes"], repeats).astype(np.int64)
    is_data = np.ones(len(rows), bool)
    for what, why in (("blank", "Empty rows"), ("notes", "Notes"), ("totals", "Summary rows")):
        _leave_out(why, rows, other[what], log)
        is_data[other[what]] = False
    if not is_data.any():
        raise NoTableError
    last = max(np.flatnonzero(is_data)[-1], other["totals"].max(initial=0))
    gaps = other["blank"][other["blank"] > last]
    stop = gaps[0] if len(gaps) and other["notes"].max(initial=0) > gaps[0] else len(rows)
    is_data &= ~_uneven(rows, header, is_data, log)
    if not is_data.any():
        raise RegressionError(
            f"No row has a cell for each of the {counted(len(header.names), 'name')} in the "
            "header. Put names with spaces in quotes, or choose the separator or the header row."
        )
    names = _fitted_names(header.names, rows, is_data, log)
    has_figures = bool(header.anchors.any() and (header.names or is_data.sum() > 5))
    whole = grid.take(slice(header.bottom, header.start + stop)).widened(len(rows.columns))
    return Layout(names, whole, np.flatnonzero(is_data) + header.start - header.bottom, has_figures)


def _open(
    grid: Grid, header_row: int | None, expected: Collection[str], log: Log
) -> tuple[Header, Body]:
    if not len(grid):
        raise NoTableError
    header = find_header(grid, header_row, expected, log)
    rows = grid.take(slice(header.start, None))
    if not len(rows):
        raise NoTableError
    rows = rows.widened(last_named(header.names))
    anchors = np.pad(header.anchors, (0, len(rows.columns) - len(header.anchors)))
    header = replace(header, anchors=anchors)
    return header, Body.of(rows, header)


def _ask_which(grid: Grid, header: Header, body: Body, further: list[int], log: Log) -> str:
    starts = [header.top, *(header.start + place for place in further)]
    ends = [*(grid.lines[starts[1:]] - 1), grid.lines[-1]]
    outcomes = {
        str(number): f"lines {grid.lines[start]} to {end}, from {quoted([grid.text(start)])}"
        for number, (start, end) in enumerate(zip(starts[:_MOST_TABLES], ends, strict=False), 1)
    }
    if all(map(body.repeats_header, further)):
        outcomes["all"] = "the rows of every table together"
    text = (
        f"The file holds {len(starts):,} tables: the second starts on line "
        f"{grid.lines[starts[1]]} with {quoted([grid.text(starts[1])])}. Which one is meant?"
    )
    return log.ask("table", None, text, outcomes) or "1"


def _report_header(grid: Grid, header: Header, log: Log) -> None:
    log.decisions.append(
        f"The names are on line {grid.lines[header.bottom - 1]}."
        if header.names
        else "There is no header, so the columns are named by their place."
    )
    for why, start, stop in (
        ("Lines above the table", 0, header.top),
        ("Units or other lines under the names", header.bottom, header.start),
    ):
        _leave_out(why, grid, np.arange(start, stop), log)


def _leave_out(why: str, grid: Grid, places: Places, log: Log) -> None:
    log.leave_out(why, grid.lines[places], lambda i: grid.text(int(places[i])))


def _uneven(rows: Grid, header: Header, is_data: Flags, log: Log) -> Flags:
    """Rows whose cells cannot be matched with the columns."""
    names = header.names
    named = last_named(names)
    width = len(rows.columns)
    usual = max(named, int(np.median(rows.widths[:1000][is_data[:1000]].tolist() or [0])))
    long = is_data & (rows.widths > usual)
    for place in np.flatnonzero(long).tolist():
        extra = rows.overflow.get(int(rows.lines[place]), [])
        known = named if len(names) >= usual else usual
        inside = [rows.columns[column][place].as_py() for column in range(known, width)]
        long[place] = bool("".join(inside + extra).strip())
    short = is_data & (rows.widths < usual)
    if rows.separator != " ":
        if short.any():
            log.decisions.append(
                f"{counted(short.sum(), 'row')} had too few cells, the first on line "
                f"{rows.lines[short][0]}. The last cells count as missing."
            )
        short[:] = False
    for how, found in (("many", long), ("few", short)):
        if found.any():
            _leave_out(f"Rows with too {how} cells", rows, np.flatnonzero(found), log)
            log.notices.append(
                f"Left out for having too {how} cells: {counted(found.sum(), 'row')}, the first "
                f"on line {rows.lines[found][0]}."
            )
    return long | short


def _fitted_names(names: list[str], rows: Grid, is_data: Flags, log: Log) -> list[str]:
    """One name for each column. R leaves out the name of its column of row names."""
    width = len(rows.columns)
    if 0 < len(names) < width:
        first, last = (rows.columns[place].filter(is_data) for place in (0, -1))
        is_long = ~matching(last, r"\s*")
        is_figures = matching(first, r"[-\d]+").all() and matching(last, r"\d+").all()
        is_split = rows.separator == "," and not rows.has_quotes and is_figures
        if is_long.any() and (is_split or (rows.widths[is_data] <= len(names)).any()):
            raise RegressionError(
                f"The header has {counted(len(names), 'name')}, but line "
                f"{rows.lines[is_data][is_long][0]} has {width} cells. If its numbers hold commas, "
                "save the file with semicolons or quotes; otherwise name every column."
            )
        is_unique = pc.count_distinct(first).as_py() == len(first)
        if len(names) == width - 1 and is_unique and is_long.any():
            log.decisions.append("The header is one name short: the first column names the rows.")
            return ["row name", *names]
    return (names + [""] * width)[:width]
