"""Where a table starts, and what its columns are called."""

import re
from dataclasses import dataclass
from itertools import accumulate, zip_longest

import numpy as np

from regression_core.errors import RegressionError
from regression_core.reading.cells import BLANK, UNIT, Flags
from regression_core.reading.grid import Grid
from regression_core.reading.shapes import Shapes

_UNITS = re.compile(
    rf"[(\[].*[)\]]|{UNIT}|(?i:units?|deg ?\w*|[ymd/-]{{6,}})|[-NVAKJCF]|\S*[/°%]\S*"
)
_RULE = re.compile(r"[-=_+:| ]{3,}")


@dataclass(frozen=True)
class Header:
    """`names` stand in the rows from `top`; the data starts at `start`. No names, no header."""

    names: list[str]
    top: int
    bottom: int
    start: int
    anchors: Flags


def find_header(grid: Grid, header_row: int | None) -> Header:
    if header_row:
        return _header_at(grid, header_row)
    shapes = _head(grid)
    first = _first_sure_row(shapes)
    place = None if header_row == 0 else _names_above(shapes, first)
    if place is None:
        while first and shapes.data[first - 1] and not shapes.too_long[first - 1]:
            first -= 1
        start = first if header_row is None else int(np.argmax(~shapes.comment & ~shapes.blank))
        return Header([], start, start, start, shapes.anchors)
    start = place + 1
    while _is_under_names(shapes, place):
        place -= 1
    names, top = _names_in(shapes.grid, place), place
    if place and _completes(names, upper := shapes.grid.row(place - 1)):
        names, top = _joined(upper, names), place - 1
    return Header(names, top, place + 1, start, shapes.anchors)


def _head(grid: Grid) -> Shapes:
    """Enough rows to get past the titles and comments."""
    enough = max(20, min(100, 20_000 // len(grid.columns)))
    while True:
        shapes = Shapes.of(grid.take(slice(0, enough)))
        usual = shapes.data if shapes.anchors.any() else shapes.filled >= len(grid.columns)
        if enough >= min(len(grid), 2000) or (usual & ~shapes.comment).sum() > min(enough / 2, 100):
            return shapes
        enough *= 4


def _header_at(grid: Grid, line: int) -> Header:
    place = int(np.searchsorted(grid.lines, line))
    if place == len(grid) or grid.lines[place] != line or not grid.text(place):
        raise RegressionError(f"Line {line} holds no names. Choose another header row.")
    shapes = _head(grid.take(slice(place, None)))
    start = place + 1 + (len(shapes.grid) > 2 and _is_under_names(shapes, 1))
    return Header(_names_in(grid, place), place, place + 1, start, shapes.anchors)


def _first_sure_row(shapes: Shapes) -> int:
    """The first of two rows in a row that can be nothing but data."""
    rows = ~shapes.comment & ~shapes.blank
    if not shapes.anchors.any():
        full = rows & (shapes.filled > shapes.filled[rows].max(initial=0) / 2)
        return int(np.argmax(full)) + 1
    usual = np.median(shapes.filled[shapes.data])
    sure = shapes.data & (shapes.words == 0) & ~shapes.too_long
    sure &= (shapes.filled >= min(3, usual)) | (shapes.values > 1)
    places = np.flatnonzero(rows)
    pairs = places[:-1][sure[places[:-1]] & sure[places[1:]]]
    return int(pairs[0] if len(pairs) else np.argmax(sure if sure.any() else shapes.data))


def _names_above(shapes: Shapes, first: int) -> int | None:
    """The nearest row that can name the columns."""
    if not shapes.anchors.any():
        return first - 1
    for place in range(first, -1, -1):
        if _is_names(shapes, place):
            return place
        if shapes.values[place] and not (place and _names_every_anchor(shapes, place - 1)):
            if shapes.has_figures_for_names(place):
                return place
    # With nothing better, one word above a column of figures makes a header: dose, 10, 20.
    above = first - 1
    if first and shapes.words[above] and shapes.filled[above] >= shapes.filled[first]:
        return None if shapes.comment[above] or shapes.too_long[above] else above
    return None


def _is_names(shapes: Shapes, place: int) -> bool:
    words, filled = shapes.words[place], shapes.filled[place]
    if shapes.comment[place]:
        named = [name for name in _names_in(shapes.grid, place) if name.strip()]
        is_last = not (shapes.comment[place + 1 :] & (shapes.filled[place + 1 :] > 1))[:2].any()
        return is_last and len(named) == (shapes.kinds[shapes.data] != BLANK).any(0).sum()
    is_title = filled == 1 and shapes.width > 1 and shapes.kinds[place, 0] != BLANK
    is_title &= shapes.grid.widths[place] != 1 or shapes.grid.separator != " "
    covers = words + 1 >= shapes.anchors.sum() / 2 or words > 2
    return bool(words > shapes.values[place] and covers and not is_title)


def _names_every_anchor(shapes: Shapes, place: int) -> bool:
    cells = np.array(shapes.grid.row(place)[: len(shapes.anchors)], object)[shapes.anchors]
    return bool(shapes.words[place] == len(cells) == len(set(cells)))


def _is_under_names(shapes: Shapes, place: int) -> bool:
    """Whether the row holds units, or a ruled line, for the names above it."""
    if not place or not shapes.anchors.any() or shapes.comment[place - 1]:
        return False
    if shapes.values[place] or shapes.filled[place - 1] < max(shapes.filled[place], 1):
        return False
    cells = [cell.strip() for cell in shapes.grid.row(place) if cell.strip()]
    units = sum(bool(_UNITS.fullmatch(cell) or _RULE.fullmatch(cell)) for cell in cells)
    return bool(cells) and (units >= len(cells) / 2 or _is_poorer(shapes, place, cells))


def _is_poorer(shapes: Shapes, place: int, cells: list[str]) -> bool:
    above = {cell.strip() for cell in shapes.grid.row(place - 1)} - {""}
    return len(set(cells)) < len(above) == shapes.filled[place - 1] >= shapes.width


def _names_in(grid: Grid, place: int) -> list[str]:
    names = grid.row(place)[: grid.widths[place]]
    if grid.separator == " " and not names[0].strip("#%"):
        return names[1:] if len(names) > len(grid.columns) else names
    return [re.sub(r"^#+ (?!of\b)", "", names[0]), *names[1:]]


def _completes(names: list[str], upper: list[str]) -> bool:
    """Whether the names repeat, as they do under headings that span several columns."""
    named = [name.strip() for name in names if name.strip()]
    return len(set(named)) < len(named) and sum(bool(cell.strip()) for cell in upper) > 1


def _joined(upper: list[str], lower: list[str]) -> list[str]:
    spanning = accumulate((cell.strip() for cell in upper), lambda left, cell: cell or left)
    pairs = zip_longest(spanning, lower, fillvalue="")
    return [f"{heading} {name}" for heading, name in pairs][: len(lower)]


def unique_names(names: list[str]) -> list[str]:
    """Trimmed, with “column 3” for a blank and “x (2)” for a repeat."""
    tidy = [" ".join(name.split()) or f"column {place}" for place, name in enumerate(names, 1)]
    taken, seen = set(tidy), dict[str, int]()
    for place, name in enumerate(list(tidy)):
        if name in seen:
            while tidy[place] in taken:
                seen[name] += 1
                tidy[place] = f"{name} ({seen[name]})"
            taken.add(tidy[place])
        seen.setdefault(name, 1)
    return tidy
