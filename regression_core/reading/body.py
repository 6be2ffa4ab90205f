"""Which rows under a header are data, and which are gaps, notes, totals or a further table."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from regression_core.reading.cells import BLANK, NUMBER, TOTAL, WORD, Flags, Places, flags, matching
from regression_core.reading.grid import Grid
from regression_core.reading.header import Header
from regression_core.reading.shapes import Shapes

# These are also people, regions and answers.
_SHORT_SUMMARY = re.compile(r"(?i:min|max|n|se|sem|cv|var|count|range|mode)\.?")
_SUMMARY = re.compile(
    rf"(?:{TOTAL}|{_SHORT_SUMMARY.pattern}|(?i:average|avg|mean|median|minimum|maximum|variance"
    r"|iqr|sd|std|(?:std?\.?|standard) ?(?:dev(?:iation)?|err(?:or)?))\.?)(?: ?\(.*\))? ?:?"
)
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
        is_title = (shapes.filled == 1) & (shapes.values == 0) & (shapes.kinds[:, 0] != BLANK)
        gap = shapes.blank | (is_title & (shapes.width > 1))
        after_gap = np.append(False, (gap | shapes.comment)[:-1] & (np.diff(self.places) == 1))
        first = pc.utf8_trim_whitespace(shapes.grid.columns[0])
        starts_alike = flags(pc.equal(first, "".join(names[:1]).strip()))
        starts_alike &= (shapes.kinds == WORD).any(1) & bool(names)
        is_wordy = (shapes.words > 0) & ~(shapes.kinds >= NUMBER).any(1)
        is_wordy |= starts_alike & (shapes.kinds[:, 0] == WORD)
        fresh = after_gap & is_wordy & (shapes.filled > 1) & ~shapes.comment
        again = starts_alike & ((shapes.kinds[:, 0] == WORD) | (shapes.values == 0))
        return [
            place
            for i in np.flatnonzero(again | fresh)
            if self.repeats_header(place := int(self.places[i]))
            or (fresh[i] and self._has_rows_under(place))
        ]

    def repeats_header(self, place: int) -> bool:
        cells, names = (" ".join(row).split() for row in (self.grid.row(place), self.header.names))
        return cells == names

    def _has_rows_under(self, place: int) -> bool:
        shapes = Shapes.of(self.grid.take(slice(place, place + 4)).widened(self.grid.widths[place]))
        alike = shapes.data & (shapes.filled <= shapes.filled[0] + 1)
        return bool((alike & (shapes.grid.widths >= shapes.grid.widths[0])).sum() >= 2)

    def other_rows(self) -> dict[str, Places]:
        """The rows that are not data, by what they are."""
        shapes = self.shapes
        is_title = (shapes.filled == 1) & (shapes.words == 1) & (shapes.kinds[:, 0] == WORD)
        is_title &= len(shapes.anchors) > 1
        footer = self._footer()
        totals = self._totals()
        notes = (shapes.comment | is_title | footer) & ~shapes.blank & ~totals
        found = {"blank": shapes.blank, "notes": notes, "totals": totals}
        return {what: self.places[rows] for what, rows in found.items()}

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

    def _totals(self) -> Flags:
        """Rows at the foot or the head labelled Total or the like, unless others are too."""
        shapes = self.shapes
        totals = np.zeros(len(self.places), bool)
        rows = np.flatnonzero(~shapes.comment & (shapes.kinds >= NUMBER).any(1))
        for i in rows[::-1][:_TAIL]:
            totals[i] = self._is_labelled(i, _SUMMARY)
            if shapes.data[i] and not totals[i] and not self._is_remark(i):
                break
        for i in np.flatnonzero(totals).tolist():
            if not self._is_labelled(i, _SHORT_SUMMARY) or (totals.sum() > 1 and self._restates(i)):
                break
            totals[i] = False
        totals[rows[:1]] |= [self._is_labelled(i, re.compile(TOTAL)) for i in rows[:1]] or False
        return totals if totals.sum() < len(rows) else np.zeros_like(totals)

    def _restates(self, i: int) -> bool:
        """Whether each figure of the row counts those above, or repeats one as extremes do."""
        place = int(self.places[i])
        for column in np.flatnonzero(self.shapes.kinds[i] == NUMBER):
            cells = self.grid.columns[column]
            count = str(matching(cells[:place], _FIGURE).sum())
            if (
                cells[place].as_py().strip() != count
                and pc.index(cells, cells[place]).as_py() == place
            ):
                return False
        return True

    def _is_labelled(self, i: int, pattern: re.Pattern[str]) -> bool:
        column = int(np.argmax(self.shapes.kinds[i] != BLANK))
        label = self.shapes.grid.columns[column][i]
        if not pattern.fullmatch(label.as_py().strip()):
            return False
        return bool(flags(pc.equal(self.grid.columns[column], label)).sum() == 1)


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
