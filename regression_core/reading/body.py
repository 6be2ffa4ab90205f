"""Which rows under a header are data, and which are gaps, notes, totals or a further table."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from regression_core.reading.cells import BLANK, NUMBER, WORD, Flags, Places, flags, matching
from regression_core.reading.grid import Grid
from regression_core.reading.header import Header
from regression_core.reading.shapes import Shapes

TOTAL = r"(?i:(?:grand |sub-? ?)?totals?|sum|summe|gesamt|insgesamt|totaal|totale|合计|итого)"

_SUMMARY = re.compile(rf"(?:{TOTAL}|(?i:average|mean|median|std\.? ?dev\.?))(?: ?\(.*\))? ?:?")
_NOTE = re.compile(r"(?i)(sources?|notes?|quelle|fuente)\b.{0,3}:|©|copyright\b|\*+ ?\w")
_TAIL = 50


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
        if header.anchors.any():
            doubtful[1:] |= doubtful[:-1].copy()
        doubtful[-_TAIL:] = True
        places = np.flatnonzero(doubtful)
        return cls(grid, header, places, Shapes.of(grid.take(places), header.anchors))

    def further_headers(self) -> list[int]:
        """Where the header comes again, or another one starts a table after a gap."""
        shapes = self.shapes
        gap = shapes.blank | ((shapes.filled == 1) & (shapes.values == 0) & (shapes.width > 1))
        after_gap = np.append(False, (gap | shapes.comment)[:-1] & (np.diff(self.places) == 1))
        names = [name.strip() for name in self.header.names if name.strip()]
        again = shapes.filled == len(names) if names else np.zeros(len(gap), bool)
        for cells, name in list(zip(shapes.grid.columns, self.header.names, strict=False))[:3]:
            again &= flags(pc.equal(pc.utf8_trim_whitespace(cells), name.strip()))
        wordy = (shapes.words > 0) & ~(shapes.kinds >= NUMBER).any(1)
        fresh = after_gap & wordy & (shapes.filled > 1) & ~shapes.comment
        return [
            place
            for i, place in zip(
                np.flatnonzero(again | fresh), self.places[again | fresh], strict=True
            )
            if self.repeats_header(place) or (fresh[i] and self._has_rows_under(place))
        ]

    def repeats_header(self, place: int) -> bool:
        cells, names = (" ".join(row).split() for row in (self.grid.row(place), self.header.names))
        return cells == names

    def _has_rows_under(self, place: int) -> bool:
        shapes = Shapes.of(self.grid.take(slice(place, place + 4)))
        alike = shapes.data & (shapes.filled <= shapes.filled[0] + 1)
        return bool((alike & (shapes.grid.widths >= shapes.grid.widths[0])).sum() >= 2)

    def other_rows(self) -> dict[str, Places]:
        """The rows that are not data, by what they are."""
        shapes = self.shapes
        is_title = (shapes.filled == 1) & (shapes.words == 1) & (shapes.kinds[:, 0] == WORD)
        is_title &= len(shapes.anchors) > 1
        footer = self._footer()
        totals = self._totals(~shapes.blank & ~shapes.comment)
        notes = (shapes.comment | is_title | footer) & ~shapes.blank & ~totals
        found = {"blank": shapes.blank, "notes": notes, "totals": totals}
        return {what: self.places[rows] for what, rows in found.items()}

    def _footer(self) -> Flags:
        """The rows below the last row of data, from the first gap or remark on."""
        shapes, count = self.shapes, len(self.places)
        solid = shapes.data if shapes.anchors.any() else shapes.filled >= min(2, shapes.width)
        start = count
        for i in range(count - 1, -1, -1):
            if shapes.blank[i] or shapes.comment[i] or self._is_remark(i):
                start = i
            elif solid[i] or count - i > _TAIL + (shapes.blank[i:]).sum():
                break
        return np.arange(count) >= start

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

    def _totals(self, rows: Flags) -> Flags:
        """Rows at the foot with a label such as Total, unless other rows have that label too."""
        shapes = self.shapes
        totals = np.zeros(len(rows), bool)
        for i in np.flatnonzero(rows & (shapes.kinds >= NUMBER).any(1))[::-1][:_TAIL]:
            column = int(np.argmax(shapes.kinds[i] != BLANK))
            label = shapes.grid.columns[column][i]
            if _SUMMARY.fullmatch(label.as_py().strip()):
                is_unique = flags(pc.equal(self.grid.columns[column], label)).sum() == 1
                totals[i] = is_unique or shapes.anchors[column]
            elif shapes.data[i] and not self._is_remark(i):
                break
        return totals & (totals.sum() < len(self.grid))


def _doubtful(grid: Grid, header: Header) -> Flags:
    """A cheap first sieve: rows with no figure where most rows have one, and comments."""
    first = grid.columns[0]
    anchors = np.flatnonzero(header.anchors)
    if len(anchors):
        places = np.flatnonzero(~_starts_as_figure(grid.columns[anchors[0]]))
        for column in anchors[1:] if anchors[0] else ():
            if len(places) > _TAIL:
                places = places[~_starts_as_figure(grid.columns[column].take(places))]
    else:
        places = np.flatnonzero(matching(first, r"\s*"))
    doubtful = np.zeros(len(grid), bool)
    doubtful[places] = True
    if not header.anchors[0]:
        doubtful |= flags(pc.starts_with(first, "#"))
        if header.names and header.names[0].strip():
            doubtful |= flags(pc.equal(first, header.names[0]))
    return doubtful


def _starts_as_figure(cells: object) -> Flags:
    return flags(pc.match_substring_regex(cells, r"^\s*[^\s\pL#]{0,4}\d|^\pL{3,9}\.? \d"))
