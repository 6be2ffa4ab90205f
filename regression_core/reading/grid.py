"""Rows of cells as they stand in a text file or on a sheet, before any is called a header."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

import numpy as np
import pyarrow as pa

from regression_core.reading.cells import Cells, Places
from regression_core.reading.limits import require_shape


@dataclass(frozen=True, eq=False)
class Grid:
    columns: list[Cells]
    lines: Places
    # How many cells each row was written with. Short rows are padded in `columns`.
    widths: Places
    # By line, the cells past the last column.
    overflow: Mapping[int, list[str]] = field(default_factory=dict)
    separator: str | None = None
    has_quotes: bool = False
    # The columns that hold numbers stored as such, whose decimal mark is a point.
    exact: frozenset[int] = frozenset()
    # By place in the whole file, the rows in which a comma was taken for part of a cell.
    rejoined: Sequence[int] = ()

    @classmethod
    def of(cls, rows: Sequence[list[str]], lines: Places, width: int) -> "Grid":
        columns = list(zip_longest(*(row[:width] for row in rows), fillvalue=""))
        columns += [("",) * len(rows)] * (width - len(columns))
        return cls(
            [pa.chunked_array([column], pa.string()) for column in columns],
            lines,
            np.array([len(row) for row in rows], dtype=np.int64),
            {int(n): row[width:] for n, row in zip(lines, rows, strict=True) if len(row) > width},
        )

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, places: Places | slice) -> "Grid":
        """These rows, whose places ascend. A run of neighbours is not copied."""
        if isinstance(places, slice):
            columns = [cells[places] for cells in self.columns]
        elif len(places) and places[-1] - places[0] == len(places) - 1:
            return self.take(slice(int(places[0]), int(places[-1]) + 1))
        else:
            wanted = np.zeros(len(self), bool)
            wanted[places] = True
            mask = pa.array(wanted)
            columns = [cells.filter(mask) for cells in self.columns]
        return replace(self, columns=columns, lines=self.lines[places], widths=self.widths[places])

    def rows(self) -> list[list[str]]:
        """Every row in full, for the few rows that are looked at one by one."""
        cells = zip(*(column.to_pylist() for column in self.columns), strict=True)
        lines = self.lines.tolist()
        return [[*row, *self.overflow.get(n, ())] for row, n in zip(cells, lines, strict=True)]

    def row(self, place: int) -> list[str]:
        cells = [column[place].as_py() for column in self.columns]
        return [*cells, *self.overflow.get(int(self.lines[place]), ())]

    def text(self, place: int) -> str:
        """One row, to be quoted."""
        separator = self.separator or " "
        cells = ("" if cell is None else str(cell) for cell in self.row(place))
        return separator.join(cells).strip(separator + " ")

    def place_of(self, line: int) -> int:
        """Of the first row that starts on this line or below it."""
        return int(np.searchsorted(self.lines, min(line, 2**62)))

    def joined_from(self, place: int) -> "Grid":
        """With every cell from this column on, those past the last too, in one last column."""
        grid, mark = self.widened(place + 1), self.separator or " "
        if len(grid.columns) == place + 1 and not any(map(any, grid.overflow.values())):
            return grid
        tails = replace(grid, columns=grid.columns[place:]).rows()
        last = [mark.join(row).rstrip(mark) if row[1:] else row[0] for row in tails]
        columns = [*grid.columns[:place], pa.chunked_array([last], pa.string())]
        return replace(grid, columns=columns, overflow={})

    def widened(self, width: int) -> "Grid":
        """With at least this many columns, filled from the overflow."""
        if width <= len(self.columns):
            return self
        require_shape(len(self), width, int(self.widths.sum()))
        extra = [self.overflow.get(line, []) for line in self.lines.tolist()]
        added = Grid.of(extra, self.lines, width - len(self.columns))
        return replace(self, columns=self.columns + added.columns, overflow=added.overflow)
