"""Where a table starts, and which row above it names the columns."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import compress

import numpy as np

from regression_core.errors import RegressionError
from regression_core.reading.cells import Flags
from regression_core.reading.grid import Grid
from regression_core.reading.log import Log, quoted
from regression_core.reading.names import distinct, form_of, names_in, under_headings
from regression_core.reading.numbers import UNIT
from regression_core.reading.shapes import BLANK, DATE, NUMBER, WORD, Shapes

_UNIT = re.compile(
    rf"[(\[].*[)\]]|{UNIT}|(?i:units?|deg ?\w*|[ymd/-]{{6,}})|[-NVAKJCF]|\S*[/°%]\S*"
    r"|\d+[a-z]"
)
_SCALE = re.compile(r"(?i).*\b(times?|zeit|min|minutes?|h|hours?|days?|weeks?|dose|conc|nm)\b.*")
_RULE = re.compile(r"[-=_+:|,;\s]*[-=_]{3}[-=_+:|,;\s]*")


@dataclass(frozen=True)
class Header:
    """`names` stand in the rows from `top` to before `bottom`; the data begins at `start`."""

    names: list[str]
    top: int
    bottom: int
    start: int
    anchors: Flags


def find_header(grid: Grid, header_row: int | None, expected: Collection[str], log: Log) -> Header:
    """`expected` are names that the caller looks for in the file."""
    if header_row:
        top = grid.place_of(header_row)
        if top == len(grid) or grid.lines[top] != header_row or not grid.text(top):
            raise RegressionError(f"Line {header_row} holds no names. Choose another header row.")
        shapes = _head(grid.take(slice(top, None)))
        names, bottom, start = _names_from(shapes, 0, log)
        return Header(names, top, top + bottom, top + start, shapes.anchors)
    shapes = _head(grid)
    if header_row == 0:
        start = int(np.argmax(~shapes.comment & ~shapes.blank))
        return Header([], start, start, start, shapes.anchors)
    first = _first_sure_row(shapes)
    place = _names_above(shapes, first) if shapes.anchors.any() else first
    if place is None:
        is_row = shapes.data | ((shapes.filled == shapes.width) & (shapes.words == 0))
        is_row &= ~shapes.too_long & ~shapes.comment & ~shapes.blank
        while first and is_row[first - 1]:
            first -= 1
        return Header([], first, first, first, shapes.anchors)
    while _is_under_names(shapes, place):
        place -= 1
    top = _top_names(shapes, place, expected, log)
    names, bottom, start = _names_from(shapes, top, log)
    while top and _are_headings(shapes, top - 1, names):
        names, top = under_headings(names_in(grid, top - 1), names), top - 1
    return Header(names, top, bottom, start, shapes.anchors)


def _names_from(shapes: Shapes, place: int, log: Log) -> tuple[list[str], int, int]:
    """The names, with any row below that tells more columns apart; their end; the data's start."""
    names, bottom, start = names_in(shapes.grid, place), place + 1, place + 1
    while start < len(shapes.grid) and (
        _is_under_names(shapes, start)
        or (start < len(shapes.grid) - 1 and _is_second_header(shapes, start))
        or (start == place + 1 and _is_scale(shapes, start, log))
    ):
        joined = under_headings(names, shapes.grid.row(start))
        before, after = (distinct(compress(row, shapes.anchors)) for row in (names, joined))
        if after > before and start == bottom and not _RULE.fullmatch(shapes.grid.text(start)):
            names, bottom = joined, bottom + 1
        start += 1
    return names, bottom, start


def _are_headings(shapes: Shapes, place: int, names: list[str]) -> bool:
    """Whether the row spans columns, and gives names that the row below lacks or repeats."""
    upper = names_in(shapes.grid, place)
    if shapes.comment[place] or shapes.too_long[place] or distinct(upper) < 2:
        return False
    if distinct(names) < sum(bool(name.strip()) for name in names):
        return True
    # A name that is merged down both rows stands in one of them, or in both.
    is_shared = any(a.strip() and b.strip() in ("", a) for a, b in zip(upper, names, strict=False))
    return is_shared and distinct(upper) < shapes.width <= len(upper) and ":" not in upper[0]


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
    words, grid = shapes.words[place], shapes.grid
    if shapes.comment[place]:
        named = sum(bool(name.strip()) for name in names_in(grid, place))
        is_last = not (shapes.comment & (shapes.filled > 1))[place + 1 : place + 3].any()
        used = (shapes.kinds[shapes.data] != BLANK).any(0).sum()
        is_name = grid.row(place)[0] == "#" and grid.separator != " " and named > used
        return bool(is_last and (is_name or named in (used, len(grid.columns))))
    covers = words + 1 >= shapes.anchors.sum() / 2 or words > 2
    return bool(words > shapes.values[place] and covers and not shapes.title[place])


def _is_complete(shapes: Shapes, place: int) -> bool:
    """Whether the row has a word of its own for each column of figures."""
    cells = np.array(shapes.grid.row(place)[: len(shapes.anchors)], object)[shapes.anchors]
    return bool(shapes.words[place] == len(cells) == len(set(cells)))


def _is_scale(shapes: Shapes, place: int, log: Log) -> bool:
    """Whether the row, with a label unlike those below, gives each column's time or dose."""
    kinds, below = shapes.kinds[place], shapes.kinds[place + 1 : place + 9]
    measured = (below == NUMBER).any(0) & ~(below == DATE).any(0) & (np.arange(len(kinds)) > 0)
    if measured.sum() < 2 or len(below) < 2 or (kinds[measured] == DATE).all():
        return bool(measured.any() and (kinds[measured] == DATE).all())
    cells = shapes.grid.row(place)
    is_odd = kinds[0] in (BLANK, WORD) and kinds[0] not in below[:, 0]
    is_odd |= bool(_SCALE.match(cells[0]) and not _SCALE.match(shapes.grid.row(place + 1)[0]))
    steps = [float(m[0]) for c in compress(cells, measured) if (m := re.search(r"\d+\.?\d*", c))]
    is_years = all(1900 < step < 2100 for step in steps)
    is_scale = len(steps) == measured.sum() and (is_years or (np.diff(steps) > 0).all())
    if not (is_odd and (is_scale or (kinds[0] == BLANK and WORD in kinds[measured]))):
        return False
    line = shapes.grid.lines[place]
    text = f"Is line {line}, {quoted([shapes.grid.text(place)])}, part of the header?"
    outcomes = {"header": "it gives the columns' times or units", "data": "it is a row of data"}
    return log.ask("first-row", None, text, outcomes) == "header"


def _is_under_names(shapes: Shapes, place: int) -> bool:
    """Whether the row is a ruled line, or gives units for the names above it."""
    if not place or shapes.comment[place - 1] or shapes.filled[place - 1] < shapes.filled[place]:
        return False
    if _RULE.fullmatch(shapes.grid.text(place)) and shapes.filled[place] >= shapes.width:
        return True
    if not shapes.anchors.any():
        units = sum(bool(_UNIT.fullmatch(cell.strip())) for cell in shapes.grid.row(place))
        return bool(
            units * 2 >= shapes.filled[place] > 1 >= shapes.filled[place + 1 :].max(initial=0)
        )
    # A unit may be a figure, as 1 and 1000 are.
    if shapes.values[place] > shapes.words[place] / 2 or shapes.values[place - 1]:
        return False
    if not shapes.words[place] or not shapes.words[place - 1]:
        return shapes.width > 1 and {*map(str.strip, shapes.grid.row(place))} - {""} == {"-"}
    if _has_label_of_data(shapes, place, place - 1):
        return False
    cells = np.array(shapes.grid.row(place)[: len(shapes.anchors)], object)[shapes.anchors]
    cells = np.array([cell.strip() for cell in cells if cell.strip()], object)
    if sum(bool(_UNIT.fullmatch(cell)) for cell in cells) >= len(cells) / 2:
        return True
    is_poorer = len(set(cells)) < shapes.anchors.sum() and shapes.filled[place - 1] >= shapes.width
    return bool(is_poorer and _is_complete(shapes, place - 1) and _is_second_header(shapes, place))


def _is_second_header(shapes: Shapes, place: int) -> bool:
    """Whether the row has words for all its figures, and neither a label nor a date of its own."""
    if shapes.values[place] or not shapes.words[place] or shapes.width == 1 or shapes.title[place]:
        return False
    kinds = shapes.kinds[place]
    is_dated = (shapes.kinds[shapes.sure] == DATE).any(0) & shapes.anchors
    is_unlabelled = shapes.anchors[np.argmax(kinds != BLANK)] or (kinds[is_dated] == WORD).any()
    return bool(is_unlabelled and not shapes.comment[place])


def _has_label_of_data(shapes: Shapes, place: int, header: int) -> bool:
    """Whether the row's label comes again below, or is built like those, as S0 is like S1."""
    column = int(np.argmax(~shapes.anchors & (shapes.kinds[place] == WORD)))
    if shapes.anchors[column] or shapes.kinds[place, column] != WORD:
        return False
    cells = [cell.strip() for cell in shapes.grid.columns[column].to_pylist()]
    below = {cells[i] for i in np.flatnonzero(shapes.data) if i > place}
    forms = set(map(form_of, below))
    is_alike = form_of(cells[place]) in forms and form_of(cells[header]) not in forms
    return cells[place] in below or (is_alike and cells[place].lower() not in ("unit", "units"))


def _top_names(shapes: Shapes, place: int, expected: Collection[str], log: Log) -> int:
    """Rows with words for figures look like a header. Titles are narrow, so the top one is it."""
    if expected and "header" not in log.answers:
        rows = [i for i in range(place + 1) if shapes.filled[i] >= shapes.filled[place]]
        found = [sum(name.strip() in expected for name in shapes.grid.row(i)) for i in rows]
        if max(found) and found.count(max(found)) == 1:
            return rows[np.argmax(found)]
    top = place
    for upper in range(place - 1, -1, -1):
        if shapes.comment[upper] or shapes.too_long[upper] or _is_prose(shapes, upper, place):
            break
        is_over_data = _has_label_of_data(shapes, place, upper)
        is_years = is_over_data and shapes.values[upper] and shapes.has_figures_for_names(upper)
        # The column of labels may have no name.
        is_full = distinct(shapes.grid.row(upper)) + is_over_data >= shapes.width
        if is_full and (is_years or _is_names(shapes, upper)):
            top = upper
        elif not (shapes.sure[upper] or is_over_data) and shapes.filled[upper] < shapes.width:
            break
    if top == place or shapes.values[place] or _has_label_of_data(shapes, place, top):
        return top
    # In one column a title is as wide as the names, and in two so is a setting: “Author, me”.
    if shapes.width > 2 or (shapes.width == 1 and " " not in shapes.grid.text(top)):
        return top
    if shapes.anchors.sum() == 2 and not shapes.sure[top:place].any():
        if not _is_complete(shapes, place):
            return top
        if top < place - 1:
            return place
    rivals = {str(shapes.grid.lines[i]): quoted([shapes.grid.text(i)]) for i in (place, top)}
    text = f"Which line names the columns: {' or '.join(rivals.values())}?"
    outcomes = {line: f"the names are {cells}" for line, cells in rivals.items()}
    return top if log.ask("header", None, text, outcomes) == str(shapes.grid.lines[top]) else place


def _is_prose(shapes: Shapes, place: int, lower: int) -> bool:
    """“Sales, by region”, “Author:” and a sentence over a single column are not names."""
    cells = shapes.grid.row(place)
    if shapes.width == 1 and len(shapes.grid.text(place).partition("(")[0].split()) > 2:
        return True
    is_spaced = cells[-1][:1] == " " and shapes.grid.row(lower)[-1][:1] != " "
    return cells[0].endswith(":") or is_spaced
