"""Where a table starts, and which row above it names the columns."""

import re
from dataclasses import dataclass

import numpy as np

from regression_core.errors import RegressionError
from regression_core.reading.cells import BLANK, UNIT, Flags
from regression_core.reading.grid import Grid
from regression_core.reading.log import Log, quoted
from regression_core.reading.names import names_in, spans, under_headings
from regression_core.reading.shapes import Shapes

_UNIT = re.compile(
    rf"[(\[].*[)\]]|{UNIT}|(?i:units?|deg ?\w*|[ymd/-]{{6,}})|[-NVAKJCF]|\S*[/°%]\S*"
)
_RULE = re.compile(r"[-=_+:|,;\s]*[-=_]{3}[-=_+:|,;\s]*")


@dataclass(frozen=True)
class Header:
    """`names` stand in the rows from `top` to before `bottom`; the data begins at `start`."""

    names: list[str]
    top: int
    bottom: int
    start: int
    anchors: Flags


def find_header(grid: Grid, header_row: int | None, log: Log) -> Header:
    if header_row:
        return _header_on(grid, header_row)
    shapes = _head(grid)
    if header_row == 0:
        start = int(np.argmax(~shapes.comment & ~shapes.blank))
        return Header([], start, start, start, shapes.anchors)
    first = _first_sure_row(shapes)
    place = _names_above(shapes, first) if shapes.anchors.any() else first
    if place is None:
        while first and shapes.data[first - 1] and not shapes.too_long[first - 1]:
            first -= 1
        return Header([], first, first, first, shapes.anchors)
    while _is_under_names(shapes, place):
        place -= 1
    place = _past_stray_words(shapes, place, log)
    names, top = names_in(grid, place), place
    if place and not shapes.comment[place - 1] and spans(upper := grid.row(place - 1), names):
        names, top = under_headings(upper, names), place - 1
    return Header(names, top, place + 1, _start_below(shapes, place), shapes.anchors)


def _header_on(grid: Grid, line: int) -> Header:
    place = int(np.searchsorted(grid.lines, min(line, 2**62)))
    if place == len(grid) or grid.lines[place] != line or not grid.text(place):
        raise RegressionError(f"Line {line} holds no names. Choose another header row.")
    shapes = _head(grid.take(slice(place, None)))
    start = place + _start_below(shapes, 0)
    return Header(names_in(grid, place), place, place + 1, start, shapes.anchors)


def _head(grid: Grid) -> Shapes:
    """Enough rows to get past the titles and comments."""
    enough = max(20, min(100, 5_000 // len(grid.columns)))
    while True:
        shapes = Shapes.of(grid.take(slice(0, enough)))
        usual = shapes.data if shapes.anchors.any() else shapes.filled >= len(grid.columns)
        if enough >= min(len(grid), 1500) or (usual & ~shapes.comment).sum() > min(enough / 2, 100):
            return shapes
        enough *= 4


def _first_sure_row(shapes: Shapes) -> int:
    """The first of two neighbours that can only be data; in a table of text, the first full row."""
    rows = ~shapes.comment & ~shapes.blank
    if not shapes.anchors.any():
        return int(np.argmax(rows & (shapes.filled > shapes.filled[rows].max(initial=0) / 2)))
    places, sure = np.flatnonzero(rows), shapes.sure
    pairs = places[:-1][sure[places[:-1]] & sure[places[1:]]]
    return int(pairs[0] if len(pairs) else np.argmax(sure if sure.any() else shapes.data))


def _names_above(shapes: Shapes, first: int) -> int | None:
    """The nearest row of words, unless it is only a title above a header of years."""
    worded = next((i for i in range(first, -1, -1) if _is_names(shapes, i)), None)
    if worded is not None and _is_complete(shapes, worded) and not shapes.blank[worded:first].any():
        return worded
    for place in range(first, -1 if worded is None else worded, -1):
        if shapes.values[place] and shapes.has_figures_for_names(place):
            return place
    above = first - 1
    if worded is not None or not first or shapes.comment[above] or shapes.too_long[above]:
        return worded
    # With nothing better, one word above a column of figures makes a header: dose, 10, 20.
    return above if shapes.words[above] and shapes.filled[above] >= shapes.filled[first] else None


def _is_names(shapes: Shapes, place: int) -> bool:
    words, filled, grid = shapes.words[place], shapes.filled[place], shapes.grid
    if shapes.comment[place]:
        named = sum(bool(name.strip()) for name in names_in(grid, place))
        is_last = not (shapes.comment & (shapes.filled > 1))[place + 1 : place + 3].any()
        return bool(is_last and named == (shapes.kinds[shapes.data] != BLANK).any(0).sum())
    is_title = filled == 1 and shapes.width > 1 and shapes.kinds[place, 0] != BLANK
    covers = words + 1 >= shapes.anchors.sum() / 2 or words > 2
    return bool(words > shapes.values[place] and covers and not is_title)


def _is_complete(shapes: Shapes, place: int) -> bool:
    """Whether the row has a word of its own for each column of figures."""
    cells = np.array(shapes.grid.row(place)[: len(shapes.anchors)], object)[shapes.anchors]
    return bool(shapes.words[place] == len(cells) == len(set(cells)))


def _start_below(shapes: Shapes, place: int) -> int:
    start = place + 1
    while start < len(shapes.grid) - 1 and _is_under_names(shapes, start):
        start += 1
    return start


def _is_under_names(shapes: Shapes, place: int) -> bool:
    """Whether the row is a ruled line, or gives units for the names above it."""
    if not place or shapes.comment[place - 1] or shapes.filled[place - 1] < shapes.filled[place]:
        return False
    if _RULE.fullmatch(shapes.grid.text(place)) and shapes.filled[place] >= shapes.width:
        return True
    if shapes.values[place] or shapes.values[place - 1] or not shapes.words[place - 1]:
        return False
    if not shapes.words[place]:
        return shapes.width > 1 and {cell.strip() for cell in shapes.grid.row(place)} - {""} == {
            "-"
        }
    cells = np.array(shapes.grid.row(place)[: len(shapes.anchors)], object)[shapes.anchors]
    cells = np.array([cell.strip() for cell in cells if cell.strip()], object)
    if sum(bool(_UNIT.fullmatch(cell)) for cell in cells) >= len(cells) / 2:
        return True
    is_poorer = len(set(cells)) < shapes.anchors.sum() and shapes.filled[place - 1] >= shapes.width
    return bool(is_poorer and _is_complete(shapes, place - 1))


def _past_stray_words(shapes: Shapes, place: int, log: Log) -> int:
    """An early row with a word for its number looks like a header. The true one is above it."""
    upper = place - 1
    while upper >= 0 and shapes.sure[upper]:
        upper -= 1
    if upper < 0 or shapes.comment[upper] or shapes.too_long[upper] or not _is_names(shapes, upper):
        return place
    names, lower = shapes.grid.row(upper), shapes.grid.row(place)
    # “Sales, by region” and “Author:” are not names.
    is_prose = names[0].endswith(":") or (names[-1][:1] == " " and lower[-1][:1] != " ")
    may_be_data = upper < place - 1 or shapes.anchors.sum() == 1 < shapes.width
    if is_prose or not may_be_data or len(set(names) - {""}) < shapes.width:
        return place
    labels = shapes.grid.columns[0][place + 1 :].to_pylist()
    # Labels beside one column of numbers look like a list of settings, or a second header row.
    is_ambiguous = not shapes.anchors.all() and (shapes.width == 2 or upper == place - 1)
    if is_ambiguous and lower[0] not in labels and not shapes.values[place]:
        rivals = {str(shapes.grid.lines[i]): quoted([shapes.grid.text(i)]) for i in (place, upper)}
        text = f"Which line names the columns: {' or '.join(rivals.values())}?"
        outcomes = {line: f"the names are {cells}" for line, cells in rivals.items()}
        if log.ask("header", None, text, outcomes) != str(shapes.grid.lines[upper]):
            return place
    return upper
