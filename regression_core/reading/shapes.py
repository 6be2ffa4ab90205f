"""What cells look like, and rows, measured against the columns that hold numbers or dates."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from regression_core.reading import dates
from regression_core.reading.cells import MARKERS, Flags, Places, matching
from regression_core.reading.grid import Grid
from regression_core.reading.numbers import CURRENCY, FLAG, pattern_of

BLANK, MARKER, WORD, NUMBER, DATE = range(5)

_FIGURE = "|".join(pattern_of(decimal, f"%|{CURRENCY}") for decimal in ".,")
# Beside its neighbours any word may be a month, but by itself “18 to 24” is no date.
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DATE = re.sub(r"P<\w+>", ":", "|".join(dates.SPELLINGS.values())).replace(dates.NAME, _MONTH)
_CLOCK = r"\d\d?(?::\d\d)+(?:\.\d+)?(?: ?[AaPp][Mm])?"
_FORMS = {
    # A reading beyond a limit is no name. A whole number, as in <18, may head a column of ages.
    MARKER: r"[<>≤≥]=? ?\d*[.,]\d+",
    # 10K, 2E, 1# and 2020 p are more often names of columns than figures.
    NUMBER: rf"(?!(?:\d{{4}} |\d\d?)[a-zE#]$)(?:{_FIGURE})(?:{FLAG})?|\W?\d+[.,]\d+ ?[kKMB]",
    # 1 2 30 is a whole row.
    DATE: rf"(?![-\d.,/ ]* [-\d.,/ ]*$)(?:{_DATE})|{_CLOCK}",
}
_ONE_DIGIT = str.maketrans("023456789", "1" * 9)
_COMMENT = r"(?s)\s*(?:#+(?:\s.*)?|#sep=.*|##.*|// .*|```.*)"
_TAG = r"(?s)\s*[#%][^0-9].*"
YEAR = re.compile(r"(1[89]|2[01])\d\d")


def kind_of(cell: str) -> int:
    """What one cell looks like, which is enough to tell rows of data from other rows."""
    cell = cell.strip()
    if cell in MARKERS:
        return MARKER if cell else BLANK
    return _kind_of_form(cell.translate(_ONE_DIGIT)) if len(cell) < 60 else WORD


@lru_cache(maxsize=4096)
def _kind_of_form(form: str) -> int:
    return next((kind for kind, pattern in _FORMS.items() if re.fullmatch(pattern, form)), WORD)


@dataclass(frozen=True, eq=False)
class Shapes:
    grid: Grid
    # The kind of each cell, by row and column.
    kinds: NDArray[np.int8]
    # The columns that hold numbers or dates. Words in them give away a row that is not data.
    anchors: Flags

    @classmethod
    def of(cls, grid: Grid, anchors: Flags | None = None) -> "Shapes":
        parts = [part for cells in grid.columns for part in cells.chunks]
        coded = pa.chunked_array(parts, pa.string()).combine_chunks().dictionary_encode()
        distinct = np.array([kind_of(cell) for cell in coded.dictionary.to_pylist()], np.int8)
        kinds = distinct[np.asarray(coded.indices)].reshape(len(grid.columns), len(grid)).T
        if anchors is None:
            anchors = cls(grid, kinds, np.ones(len(grid.columns), bool))._find_anchors()
        return cls(grid, kinds, anchors)

    def _find_anchors(self) -> Flags:
        rows = ~self.comment & ~self.too_long & (self.filled >= min(2, self.width))
        figures = self.values[rows & (self.values > 0)]
        if not len(figures):
            return np.zeros(len(self.anchors), bool)
        typical = self.kinds[rows & (self.values >= np.median(figures) / 2)]
        values, words = (typical >= NUMBER).sum(0), (typical == WORD).sum(0)
        all_words = (self.kinds[rows] == WORD).sum(0)
        return np.asarray((values > 0) & (values >= words) & (values * 5 >= all_words))

    @cached_property
    def width(self) -> int:
        """How many columns are in use."""
        return int((self.kinds != BLANK).any(0).sum())

    @cached_property
    def filled(self) -> Places:
        return np.asarray((self.kinds != BLANK).sum(1))

    @cached_property
    def values(self) -> Places:
        return np.asarray((self.kinds[:, self.anchors] >= NUMBER).sum(1))

    @cached_property
    def words(self) -> Places:
        return np.asarray((self.kinds[:, self.anchors] == WORD).sum(1))

    @cached_property
    def too_long(self) -> Flags:
        found = self.grid.widths > len(self.grid.columns)
        extra = (self.grid.overflow[line] for line in self.grid.lines[found].tolist())
        found[found] = [bool("".join(cells).strip()) for cells in extra]
        return found

    @cached_property
    def blank(self) -> Flags:
        return np.asarray((self.filled == 0) & ~self.too_long)

    @cached_property
    def comment(self) -> Flags:
        """#1 and #ff0000 beside other cells are labels, and #N/A is a missing cell."""
        first = self.grid.columns[0]
        tagged = matching(first, _TAG) & (self.filled == 1) & (self.width > 1)
        return np.asarray((matching(first, _COMMENT) | tagged) & (self.kinds[:, 0] == WORD))

    @cached_property
    def title(self) -> Flags:
        """Words in the first cell, and nothing beside them."""
        return np.asarray((self.filled == 1) & (self.kinds[:, 0] == WORD) & (self.width > 1))

    @cached_property
    def data(self) -> Flags:
        return np.asarray((self.values >= np.maximum(self.words, 1)) & ~self.comment)

    @cached_property
    def sure(self) -> Flags:
        """Data that no title or setting, such as “Year, 2020”, could pass for."""
        usual = np.median(self.filled[self.data]) if self.data.any() else 0
        is_full = (self.filled >= min(3, usual)) | (self.values > 1)
        return np.asarray(self.data & (self.words == 0) & ~self.too_long & is_full)

    def has_figures_for_names(self, place: int) -> bool:
        """Whether the row is a run of years, dates or even steps, unlike the rows below it."""
        kinds, below = self.kinds[place], self.kinds[place + 1 : place + 6]
        if ((kinds == DATE) & (below == NUMBER).any(0) & ~(below == DATE).any(0)).sum() > 1:
            return True
        columns = np.flatnonzero(kinds == NUMBER)
        if self.filled[place] < 2 or not (below[:, columns] == NUMBER).any():
            return False
        rows = self.grid.take(slice(place, place + 6)).rows()
        cells, *others = ([row[column].strip() for column in columns] for row in rows)
        if all(map(YEAR.fullmatch, cells)):
            years_below = [bool(YEAR.fullmatch(cell)) for row in others for cell in row if cell]
            return np.mean(years_below).item() < 0.5
        # A frame that was saved with no names has 0, 1, 2, after a blank for its index.
        is_count = cells[:2] == ["0", "1"] and len(cells) == self.filled[place] and columns[-1] > 1
        is_series = len(cells) > (3 if (kinds == WORD).any() else 5)
        is_unlike = len(cells) == 2 or not _steps_evenly(others[0])
        return bool(is_count or is_series) and _steps_evenly(cells) and is_unlike


def _steps_evenly(cells: list[str]) -> bool:
    if not all(cell.isdecimal() for cell in cells):
        return False
    steps = {int(right) - int(left) for left, right in pairwise(cells)}
    return len(steps) == 1 and steps != {0}
