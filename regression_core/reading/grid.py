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
        return [
            [*row, *self.overflow.get(line, ())]
            for row, line in zip(cells, self.lines.tolist(), strict=True)
        ]

    def row(self, place: int) -> list[str]:
        cells = [column[place].as_py() for column in self.columns]
        return [*cells, *self.overflow.get(int(self.lines[place]), ())]

    def text(self, place: int) -> str:
        """One row, to be quoted."""
        separator = self.separator or " "
        return separator.join(self.row(place)).strip(separator + " ")

    def with_overflow_joined(self) -> "Grid":
        """With the cells that a long row has too many kept in its last cell."""
        extra = (
            [self.overflow.get(line, ()) for line in self.lines.tolist()] if self.overflow else []
        )
        if not any(map(any, extra)):
            return self
        join = (self.separator or " ").join
        last = [
            join([cell, *more])
            for cell, more in zip(self.columns[-1].to_pylist(), extra, strict=True)
        ]
        return replace(self, columns=[*self.columns[:-1], pa.chunked_array([last])], overflow={})

    def widened(self, width: int) -> "Grid":
        """With at least this many columns, filled from the overflow."""
        if width <= len(self.columns):
            return self
        require_shape(len(self), width, int(self.widths.sum()))
        extra = [self.overflow.get(line, []) for line in self.lines.tolist()]
        added = Grid.of(extra, self.lines, width - len(self.columns))
        return replace(self, columns=self.columns + added.columns, overflow=added.overflow)
