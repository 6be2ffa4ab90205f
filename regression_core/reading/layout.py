"""From a Grid to the names and the data rows of one table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression_core.errors import RegressionError
from regression_core.phrases import counted, joined
from regression_core.reading.body import Body
from regression_core.reading.cells import TOTAL, Flags, Places, matching
from regression_core.reading.grid import Grid
from regression_core.reading.header import Header, find_header
from regression_core.reading.log import Log, quoted
from regression_core.reading.names import distinct, last_named, names_in
from regression_core.reading.options import Options
from regression_core.reading.separator import NO_SEPARATOR
from regression_core.reading.shapes import BLANK, NUMBER, WORD, YEAR, Shapes, kind_of

_MOST_TABLES = 20
_REMARK = r"(?s)\s*[^-+.,;\d\s].*"


class NoTableError(RegressionError):
    def __init__(self) -> None:
        super().__init__("There are no rows of data. Give a table with at least one row.")


@dataclass(frozen=True, eq=False)
class Layout:
    names: list[str]
    # Every row under the names, but for the footnotes that a gap sets apart.
    body: Grid
    data: Places
    # The lines of the names, and which columns hold figures.
    header_lines: Sequence[int] = ()
    anchors: Sequence[bool] = ()
    # Where each column stands in the grid, once those with no name and no content are gone.
    places: tuple[int, ...] = ()


def lay_out(grid: Grid, options: Options, log: Log) -> Layout:
    if options.last_row and (end := grid.place_of(options.last_row + 1)) < len(grid):
        log.leave_out_rows("Lines after the last row", grid, np.arange(end, len(grid)))
        log.notices.append(f"The file is read up to line {options.last_row}, as you chose.")
        grid = grid.take(slice(0, end))
    header, body = _open(grid, options, log)
    repeats = body.further_headers()
    if repeats and (choice := _ask_which(grid, header, body, repeats, log)) != "all":
        edges = [0, *(header.start + place for place in repeats), len(grid)]
        start, stop = edges[int(choice) - 1 : int(choice) + 1]
        log.leave_out_rows("Lines outside the chosen table", grid, np.r_[:start, stop : len(grid)])
        grid, repeats = grid.take(slice(start, stop)), []
        grid = grid.widened(int(np.median(grid.widths)))
        if start:
            options = replace(options, header_row=int(grid.lines[0]), first_row=None)
        header, body = _open(grid, options, Log(log.answers))
    _report_header(grid, header, log)
    repeats = list(filter(body.repeats_header, repeats))

    rows, blank = body.grid, body.places[body.shapes.blank]
    notes = np.union1d(body.notes(not options.last_row), repeats).astype(np.int64)
    is_data = np.ones(len(rows), bool)
    is_data[blank] = is_data[notes] = False
    # Where each section repeats the names, the first heading stands above them.
    above = next((grid.row(i) for i in range(header.top)[::-1][:3] if grid.text(i)), [""])
    title = above[0] if repeats and distinct(above) == 1 else ""
    headings = body.headings(is_data, bool(title))
    is_data[headings] = False
    log.leave_out_rows("Empty rows", rows, blank)
    log.leave_out_rows("Notes", rows, np.setdiff1d(notes, headings))
    log.leave_out_rows("Headings of sections", rows, headings)
    is_guided = options.types or options.first_row or options.header_row is not None
    if not is_data.any() or (not is_guided and _is_only_names(grid, header, is_data)):
        raise NoTableError
    gaps = blank[blank >= len(rows) - is_data[::-1].argmax()]
    stop = gaps[0] if len(gaps) and notes.max(initial=0) > gaps[0] else len(rows)
    whole = grid.take(slice(header.bottom, header.start + stop)).widened(len(rows.columns))

    is_data, remarks = _even(rows, header, is_data, log)
    if remarks:
        whole, names = whole.joined_from(remarks), [*(header.names + [""] * remarks)[:remarks], ""]
    else:
        names = _fitted_names(header.names, rows, is_data, log)
    if len(headings):
        titles = pa.array([title, *rows.columns[0].take(headings).to_pylist()])
        section = titles.take(np.searchsorted(rows.lines[headings], whole.lines, "right"))
        whole = whole.joined_from(len(names) - 1)
        whole = replace(whole, columns=[*whole.columns, pa.chunked_array([section])])
        names = [*names, "section"]
        log.notices.append(f"Headings such as {quoted([section[-1]])} became the column “section”.")
    data = np.flatnonzero(is_data) + header.start - header.bottom
    lines = grid.lines[header.top : header.bottom].tolist()
    return Layout(names, whole, data, lines, header.anchors.tolist())


def _open(grid: Grid, options: Options, log: Log) -> tuple[Header, Body]:
    if not len(grid):
        raise NoTableError
    # A chosen first row settles every doubt about the rows above it.
    asked = Log(log.answers) if options.first_row else log
    header = find_header(grid, options.header_row, options.types, asked)
    if options.first_row:
        start = grid.place_of(options.first_row)
        if header.top >= start and options.header_row:
            raise RegressionError("The first row of data must be below the header. Move either.")
        top, bottom = min(header.top, start), min(header.bottom, start)
        names = header.names if bottom == header.bottom else names_in(grid, top) * (top < start)
        header = Header(names, top, bottom, start, header.anchors)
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
    elif not np.isin(np.subtract(further, 1), body.places[~body.shapes.data]).any():
        outcomes["all"] = "there is one table, and those words stand in its rows"
    text = (
        f"The file holds {len(starts):,} tables: the second starts on line "
        f"{grid.lines[starts[1]]} with {quoted([grid.text(starts[1])])}. Which one is meant?"
    )
    return log.ask("table", None, text, outcomes) or "1"


def _report_header(grid: Grid, header: Header, log: Log) -> None:
    lines = joined(map(str, grid.lines[header.top : header.bottom]))
    log.decisions.append(
        f"The names are on line{'s' * (header.bottom - header.top > 1)} {lines}."
        if header.names
        else "There is no header, so the columns are named by their place."
    )
    for why, start, stop in (
        ("Lines above the table", 0, header.top),
        ("Units or other lines under the names", header.bottom, header.start),
    ):
        log.leave_out_rows(why, grid, np.arange(start, stop))


def _is_only_names(grid: Grid, header: Header, is_data: Flags) -> bool:
    """Whether the widest line of a short file is names, with neither figure nor row below it."""
    is_named, is_few = header.names and header.anchors.any(), is_data.sum() < 3
    if len(grid) > 40 or (is_named and not is_few):
        return False
    # Where only spaces could part them, a few lines of words are titles and names.
    last = header.start + int(np.flatnonzero(is_data)[-1])
    is_prose = grid.separator in (" ", NO_SEPARATOR) and " " in grid.text(last)
    if is_prose and is_few and not is_named and max(map(kind_of, grid.row(last))) == WORD:
        return True
    lines = [grid.text(i) if grid.separator else "\t".join(grid.row(i)) for i in range(len(grid))]
    lines = ["" if re.match(rf"#\s|{TOTAL}[\W0]*$", line) else line for line in lines]
    cells = [[cell for cell in re.split(r"[,;|\t](?! )", line) if cell] for line in lines]
    widths = list(map(len, cells))
    widest = int(np.argmax(widths))
    below = [kind_of(cell) for row in cells[widest + 1 :] for cell in row]
    is_names = all(kind_of(cell) == WORD or YEAR.fullmatch(cell) for cell in cells[widest])
    is_last = not below or below == [WORD]
    return is_names and is_last and widths.count(widths[widest]) == 1 < widths[widest]


def _even(rows: Grid, header: Header, is_data: Flags, log: Log) -> tuple[Flags, int]:
    """The rows whose cells can be matched with the columns, and the place of any remarks."""
    count, widths = len(header.names), rows.widths[:1000][is_data[:1000]].tolist() or [0]
    usual = max(last_named(header.names), int(np.median(widths)))
    if min(widths) <= count < usual and not header.anchors[count:].any():
        usual = count
    long, remarks = is_data & (rows.widths > usual), 0
    if long.any():
        known = last_named(header.names) if count >= usual else usual
        wide = rows.take(np.flatnonzero(long)).joined_from(known)
        anchors = np.pad(header.anchors, (0, known))[:known]
        kinds = Shapes.of(wide, anchors).kinds
        # A separator too many would have pushed words among the figures, or figures among words.
        is_shifted = np.where(anchors, kinds[:, :-1] == WORD, kinds[:, :-1] >= NUMBER).any(1)
        is_remark = (kinds[:, -1] == WORD) | matching(wide.columns[-1], r"\s*\*+")
        is_remark &= matching(wide.columns[-1], _REMARK) & ~is_shifted
        if remarks := known * bool(is_remark.any()):
            log.decisions.append(f"Remarks after the last cell are in column {known + 1}.")
        # Among two columns of words, either may be the one that holds a separator.
        if remarks and not anchors[-2:].any():
            log.notices.append(
                f"Words after the last cell were read as remarks, from line "
                f"{wide.lines[is_remark][0]} on. Check that the labels before them are whole."
            )
        long[long] = (kinds[:, -1] != BLANK) & ~is_remark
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
            log.leave_out_rows(f"Rows with too {how} cells", rows, np.flatnonzero(found))
            log.notices.append(
                f"Left out for having too {how} cells: {counted(found.sum(), 'row')}, the first "
                f"on line {rows.lines[found][0]}."
            )
    if not (is_even := is_data & ~long & ~short).any():
        raise RegressionError(
            f"No row has a cell for each of the {counted(count, 'name')} in the header. "
            "Put names with spaces in quotes, or choose the separator or the header row."
        )
    return is_even, remarks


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
