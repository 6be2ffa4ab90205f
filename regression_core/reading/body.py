"""Which rows under a header are data, and which are gaps, notes, headings or a further table."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from regression_core.reading.cells import Flags, Places, flags, matching
from regression_core.reading.grid import Grid
from regression_core.reading.header import Header
from regression_core.reading.names import distinct, form_of
from regression_core.reading.shapes import NUMBER, WORD, Shapes

_NOTE = re.compile(r"(?i)(sources?|notes?|quelle|fuente)\b.{0,3}:|©|copyright\b|\*+ ?\w")
_FIGURE = r"\s*(?:[^\sA-Za-z#]{0,4}|[A-Za-z]{3,9}\.? )\d.*"
_TAIL = 30


@dataclass(frozen=True, eq=False)
class Body:
    """The rows under a header. Only the few that might not be data are looked at closely."""

    grid: Grid
    header: Header
    places: Places
    shapes: Shapes

    @classmethod
    def of(cls, grid: Grid, header: Header) -> "Body":
        """`grid` starts at the first row under the header."""
        doubtful = _doubtful(grid, header)
        last = len(grid) - int(np.argmin(doubtful[::-1]))
        doubtful[1:] |= doubtful[:-1].copy()
        doubtful[max(last - _TAIL, 0) :] = doubtful[0] = True
        places = np.flatnonzero(doubtful)
        return cls(grid, header, places, Shapes.of(grid.take(places), header.anchors))

    def further_headers(self) -> list[int]:
        """Where the header comes again, or another one starts a table after a gap."""
        shapes, names = self.shapes, self.header.names
        gap = shapes.blank | shapes.title | shapes.comment
        after_gap = np.append(False, gap[:-1] & (np.diff(self.places) == 1))
        first = pc.utf8_trim_whitespace(shapes.grid.columns[0])
        starts_alike = flags(pc.equal(first, "".join(names[:1]).strip()))
        starts_alike &= (shapes.kinds == WORD).any(1) & bool(names)
        is_wordy = (shapes.words > 0) & ~(shapes.kinds >= NUMBER).any(1)
        is_wordy |= starts_alike & (shapes.kinds[:, 0] == WORD)
        # With no gap, only a word of its own for every column tells a header from a poor row.
        is_full = (shapes.words == shapes.anchors.sum()) & (shapes.words > 0) & (self.places > 1)
        fresh = (after_gap | is_full) & is_wordy & (shapes.filled > 1) & ~shapes.comment
        again = starts_alike & ((shapes.kinds[:, 0] == WORD) | (shapes.values == 0))
        return [
            place
            for i in np.flatnonzero(again | fresh)
            if self.repeats_header(place := int(self.places[i]))
            or (fresh[i] and (after_gap[i] or self._is_names(place)) and self._has_rows(place))
        ]

    def _is_names(self, place: int) -> bool:
        cells = [cell.strip() for cell in self.grid.row(place) if cell.strip()]
        if distinct(cells) < len(cells) or any(cell[0] in "<>≤≥" for cell in cells):
            return False
        return bool(self.header.anchors.sum() > 1) or self._is_labelled_as_header(place)

    def _is_labelled_as_header(self, place: int) -> bool:
        """One word among figures may be a slip. The label beside it tells: city, not Oslo."""
        column = int(np.argmin(self.header.anchors))
        name, cells = "".join(self.header.names[column : column + 1]), self.grid.columns[column]
        own, above = cells[place].as_py(), cells[max(place - 50, 0) : place].to_pylist()
        is_odd = form_of(name) == form_of(own) not in map(form_of, above)
        return bool(own == name or (is_odd and own not in cells[place + 1 :][:50].to_pylist()))

    def repeats_header(self, place: int) -> bool:
        cells, names = (" ".join(row).split() for row in (self.grid.row(place), self.header.names))
        return cells == names

    def _has_rows(self, place: int) -> bool:
        shapes = Shapes.of(self.grid.take(slice(place, place + 4)).widened(self.grid.widths[place]))
        alike = shapes.data & (shapes.filled <= shapes.filled[0] + 1)
        return bool((alike & (shapes.grid.widths >= shapes.grid.widths[0])).sum() >= 2)

    def notes(self, has_footer: bool) -> Places:
        shapes = self.shapes
        notes = shapes.comment | (shapes.title & shapes.anchors[0]) | (self._footer() & has_footer)
        return np.asarray(self.places[notes & ~shapes.blank])

    def headings(self, is_data: Flags, has_one_above: bool) -> Places:
        """The titles that part all the rows into sections. A label may only lack its figures."""
        shapes = self.shapes
        is_year = (shapes.filled == 1) & (shapes.kinds[:, 0] >= NUMBER) & ~shapes.anchors[0]
        is_title = (shapes.title | is_year) & ~shapes.comment & shapes.anchors.any()
        titles: Places = self.places[is_title]
        if not len(titles):
            return titles
        rows = np.setdiff1d(np.flatnonzero(is_data), titles)
        sizes = np.diff(np.searchsorted(rows, [0, *titles, len(self.grid)]))
        is_clear = not is_data[titles].any() or (self.grid.widths[titles] == 1).all()
        is_clear |= has_one_above or (shapes.width > 2 and np.trim_zeros(sizes).min(initial=2) > 1)
        is_parted = np.count_nonzero(sizes) > 1 and (has_one_above or not sizes[0])
        return titles[sizes[1:] > 0] if is_clear and is_parted else titles[:0]

    def _footer(self) -> Flags:
        """The rows below the last row of data, from the first gap or remark on."""
        shapes, count = self.shapes, len(self.places)
        solid = shapes.data if shapes.anchors.any() else shapes.filled >= min(2, shapes.width)
        gaps = shapes.blank | shapes.comment
        start = count
        for i in np.flatnonzero(~gaps)[::-1][:_TAIL]:
            if self._is_remark(i):
                start = i
            elif solid[i]:
                break
            elif gaps[i - 1] and (shapes.words[i] or shapes.filled[i] == 1) and shapes.width > 1:
                start = i
        return np.arange(count) >= (start if start else count)

    def _is_remark(self, i: int) -> bool:
        shapes = self.shapes
        text = shapes.grid.text(i)
        is_short = shapes.grid.widths[i] < len(shapes.anchors)
        if shapes.values[i] > 1 and shapes.values[i] >= shapes.words[i]:
            return False
        if _NOTE.match(text) or (shapes.too_long[i] and shapes.words[i] > shapes.values[i]):
            return True
        is_alone = shapes.filled[i] == 1 and len(shapes.anchors) > 1 and not shapes.values[i]
        return bool(is_alone and (is_short or text.count(" ") > 5))


def _doubtful(grid: Grid, header: Header) -> Flags:
    """A cheap first sieve: rows with no figure where most rows have one, comments and headers."""
    first = grid.columns[0]
    anchors = [grid.columns[place] for place in np.flatnonzero(header.anchors)]
    if anchors:
        # Signs, marks and digits sort between + and :.
        doubtful = flags(pc.or_(pc.less(anchors[0], "+"), pc.greater(anchors[0], ":"))).copy()
    else:
        doubtful = flags(pc.less(first, "!")).copy()
    for cells in anchors:
        if doubtful.sum() > _TAIL:
            doubtful[doubtful] = ~matching(cells.filter(doubtful), _FIGURE)
    if not header.anchors[0]:
        doubtful |= flags(pc.starts_with(first, "#"))
        doubtful |= flags(pc.equal(first, "".join(header.names[:1]) or "#"))
    return doubtful
