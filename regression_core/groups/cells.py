"""A number split into groups, and the few sums of each that every test is worked out from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypedDict

import numpy as np

from regression_core.arrays import Floats, Integers
from regression_core.columns.kinds import MAX_LEVELS, Labels, is_identifier, kind_of, values_of
from regression_core.columns.ordering import natural_order
from regression_core.columns.source import Source
from regression_core.errors import RegressionError
from regression_core.modelling.encoder import LARGEST
from regression_core.modelling.prepare import complete_rows
from regression_core.modelling.variables import Category
from regression_core.phrases import counted, listed

# A spread below this share of the values' size is only rounding. R's `t.test` uses the same.
ROUNDING = 10 * np.finfo(float).eps


@dataclass(frozen=True, eq=False)
class Matching:
    """The column that paired the rows of two groups, and those groups."""

    identifier: str
    groups: "Cells"


@dataclass(frozen=True, eq=False)
class Cells:
    """The rows used, and a cell for each combination of levels that has any."""

    source: Source
    name: str
    # Where given, `y` holds the differences from this column.
    paired: str | None
    factors: tuple[Category, ...]
    notices: tuple[str, ...]
    # For each row.
    positions: Integers
    y: Floats
    cell: Integers
    # For each cell. `levels` has a line for each factor; `offsets` are the means less `centre`.
    levels: tuple[Integers, ...]
    counts: Integers
    centre: float
    offsets: Floats
    squares: Floats
    # Where given, `y` holds each pair's difference, and `positions` its row in the first group.
    matching: Matching | None = None
    # Where given, each row is the mean of one subject's rows in its cell, placed at the first.
    averaged_by: str | None = None

    @property
    def is_paired(self) -> bool:
        return self.paired is not None or self.matching is not None

    @property
    def measure(self) -> str:
        if self.matching:
            groups = self.matching.groups
            return f"{self.name} ({groups.factors[0].name} {' − '.join(groups.names)})"
        return self.name if self.paired is None else f"{self.name} − {self.paired}"

    @property
    def means(self) -> Floats:
        return self.centre + self.offsets

    @property
    def variances(self) -> Floats:
        return self.squares / np.where(self.counts > 1, self.counts - 1, np.nan)

    @property
    def standard_errors(self) -> Floats:
        """Of each mean, from its own rows."""
        return np.sqrt(self.variances / self.counts)

    @cached_property
    def names(self) -> list[str]:
        labels = [f.shown(codes) for f, codes in zip(self.factors, self.levels, strict=True)]
        return [", ".join(map(str, parts)) for parts in zip(*labels, strict=True)] or [self.measure]

    def other_levels(self, factor: int) -> Integers:
        """Each cell's level of the other factor, or 0 where there is none."""
        return self.levels[1 - factor] if self.levels[1:] else np.zeros_like(self.counts)

    def require_two_groups(self) -> None:
        if len(self.counts) > 2:
            raise RegressionError(
                f"“{self.factors[0].name}” has {len(self.counts)} groups ({listed(self.names)}), "
                "and a t-test compares two. Use an analysis of variance."
            )

    def no_variance(self) -> RegressionError:
        cause = f"“{self.measure}” is the same in every {'pair' if self.matching else 'row'}"
        if self.factors and np.ptp(self.y):
            cause = f"“{self.name}” follows exactly from {listed(f.name for f in self.factors)}"
        return RegressionError(
            f"{cause}, so there is no variance to judge a difference by. Choose another column."
        )


def cells_of(
    source: Source,
    y: str,
    factors: Sequence[str] = (),
    paired: str | None = None,
    in_natural_order: bool = True,
    average_by: str | None = None,
) -> Cells:
    measured = [y] if paired is None else [y, paired]
    labelled = [*factors] if average_by is None else [*factors, average_by]
    named = [*measured, *labelled]
    if twice := [name for name in named if named.count(name) > 1]:
        raise RegressionError(f"“{twice[0]}” is chosen twice. Choose different columns.")
    numbers = {name: _numbers(source, name) for name in measured}
    labels = {name: Labels.of(source.column(name)) for name in labelled}
    complete, notices = complete_rows({**numbers, **labels}, len(source.frame))
    if len(positions := np.flatnonzero(complete)) < 2:
        raise RegressionError(
            f"“{y}” has {counted(len(positions), 'usable row')}, and a test takes at least 2. "
            f"Add rows. {' '.join(notices)}".strip()
        )
    values = numbers[y][positions] - (0 if paired is None else numbers[paired][positions])
    size = max(np.abs(column[positions]).max() for column in numbers.values())
    if size > LARGEST:
        raise RegressionError(f"“{y}” is too large to square. Change its unit.")

    combined, categories = np.zeros(len(positions), dtype=np.int64), []
    for name in factors:
        used = Labels(labels[name].names, labels[name].codes[positions])
        category, codes = _factor(name, used, in_natural_order)
        combined = combined * len(category.levels) + codes
        categories.append(category)
    filled, cell = _renumbered(combined)
    levels = np.unravel_index(filled, [len(c.levels) for c in categories]) if categories else ()
    if average_by is not None:
        keys = labels[average_by].codes[positions] * np.int64(len(filled)) + cell
        _, first, which, sizes = np.unique_all(keys)
        if len(first) == len(filled):
            raise RegressionError(
                f"Each group has only one “{average_by}”, which leaves no scatter to judge a "
                "difference by. Average by another column, or by none."
            )
        values, positions, cell = np.bincount(which, values) / sizes, positions[first], cell[first]
        notices = [*notices, _averaging_notice(average_by, sizes)]

    return Cells(
        source,
        y,
        paired,
        tuple(categories),
        (*source.notices, *notices),
        positions,
        values,
        cell,
        tuple(levels),
        **moments(values, cell, size),
        averaged_by=average_by,
    )


def _averaging_notice(name: str, sizes: Integers) -> str:
    rows = " to ".join(f"{size:,}" for size in np.unique([sizes.min(), sizes.max()]))
    return f"Each “{name}” counts once in a group, by the mean of its {rows} rows there."


class Moments(TypedDict):
    counts: Integers
    centre: float
    offsets: Floats
    squares: Floats


def moments(values: Floats, cell: Integers, size: float) -> Moments:
    """`size` is that of the numbers that the values came from, which sets their rounding."""
    # Centring on a value from the data keeps the digits in which large, close values differ.
    counts, centre = np.bincount(cell), float(values[len(values) // 2])
    centred = values - centre
    offsets = np.bincount(cell, centred) / counts
    offsets += np.bincount(cell, centred - offsets[cell]) / counts
    squares = np.bincount(cell, (centred - offsets[cell]) ** 2).astype(float)
    squares[squares <= counts * (ROUNDING * size) ** 2] = 0
    return Moments(counts=counts, centre=centre, offsets=offsets, squares=squares)


def _numbers(source: Source, name: str) -> Floats:
    column = source.column(name)
    if kind_of(column) != "number" and column.dtype != bool and column.count():
        raise RegressionError(f"“{name}” holds no numbers to compare. Choose a number column.")
    return values_of(column)


def _factor(name: str, labels: Labels, in_natural_order: bool) -> tuple[Category, Integers]:
    used, codes = _renumbered(labels.codes)
    if len(used) < 2:
        raise RegressionError(
            f"“{name}” has only one group in the rows used. Choose a column that varies."
        )
    if is_identifier(len(used), len(codes)):
        raise RegressionError(
            f"“{name}” is an identifier: nearly every row has its own value, so it forms no "
            "groups. Choose a column whose values repeat."
        )
    if len(used) > MAX_LEVELS:
        raise RegressionError(
            f"“{name}” has {len(used):,} groups, and the limit is {MAX_LEVELS}. Merge the rare "
            "ones, or choose another column."
        )
    if in_natural_order:
        order = natural_order([labels.names[i] for i in used])
        used, codes = used[order], np.argsort(order)[codes]
    return Category(name, tuple(labels.names[i] for i in used), typical=0), codes


def _renumbered(codes: Integers) -> tuple[Integers, Integers]:
    """The codes that occur, and each row's place among them, without sorting the rows."""
    occurs = np.bincount(codes) > 0
    return np.flatnonzero(occurs), (np.cumsum(occurs) - 1)[codes]
