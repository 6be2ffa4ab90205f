"""Every split and fold is a stretch of one ordering of the rows, so all share one pass."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
import pandas as pd
from numpy.random import RandomState

from regression_core.arrays import Flags, Floats, Integers, thinned
from regression_core.cache import cached
from regression_core.columns.association import cells_of, present
from regression_core.columns.kinds import MISSING, Labels, kind_of, values_of
from regression_core.columns.ordering import natural_order
from regression_core.columns.source import Source
from regression_core.errors import RegressionError, require
from regression_core.modelling.encoding import Encoding
from regression_core.modelling.fit import Fit
from regression_core.modelling.rows import Rows
from regression_core.modelling.spec import check_share
from regression_core.modelling.variables import Category, Variable
from regression_core.phrases import counted, listed

Order = str | Literal[False] | None
# A year with fewer values, each shared by many rows, is more a group than a time line.
FEWEST_TIMES = 8


@dataclass(frozen=True)
class Splitter:
    """A way to make splits: by a column's order, by whole groups, or with neither, at random."""

    seed: int = 0
    order: str | None = None
    group: str | None = None
    # At random: the test rows are drawn from those that have these columns, not the fit's own.
    among: tuple[str, ...] | None = None

    @classmethod
    def of(cls, fit: Fit, seed: int, order: Order, group: str | None) -> "Splitter":
        require(fit, Fit, "the first argument")
        if not isinstance(seed, int | np.integer) or not 0 <= seed < 2**32:
            raise RegressionError("The seed must be a whole number from 0 to 4,294,967,295.")
        if not all(isinstance(name, str | int | None) for name in (order, group)):
            raise RegressionError("Give order or group as the name of a column.")
        if order is None and group is None:
            order, group = default_columns(fit)
        by_order, by_group = (None if n is None or n is False else str(n) for n in (order, group))
        if by_order and by_group:
            raise RegressionError("Split by order or by group, not both.")
        return cls(int(seed), by_order, by_group)


def default_columns(fit: Fit) -> tuple[str | None, str | None]:
    """The order and the group of the default split. A group that is an x cannot be held out."""
    if (group := fit.spec.cluster) and group not in fit.spec.x:
        return None, group
    times = [x for x in fit.encoding.times if runs_on(fit.usable.x[x.name])]
    return times[0].name if times else None, None


def runs_on(times: Floats) -> bool:
    return len(np.unique(thinned(times, 5_000))) >= min(FEWEST_TIMES, len(times) / 2)


@dataclass(frozen=True, eq=False)
class Arrangement:
    """The usable rows with the test rows first. `cuts` are where ties or groups allow a cut."""

    split: Splitter
    rows: Rows
    cuts: Integers | None
    # At random, which of the shuffled rows are usable.
    drawn: Flags | None
    left_out: Integers
    block_size: int
    blocks: list[Rows]
    notices: tuple[str, ...]

    def test_size(self, share: float) -> int:
        check_share("test_share", share)
        if self.drawn is not None:
            return max(int(np.count_nonzero(self.drawn[: math.ceil(share * len(self.drawn))])), 1)
        assert self.cuts is not None
        return int(self.cuts[np.abs(self.cuts - math.ceil(share * len(self.rows))).argmin()])

    @property
    def _units(self) -> int:
        """How many pieces no cut may part: rows, runs of ties, or groups."""
        return len(self.rows) if self.cuts is None else len(self.cuts) + 1

    @property
    def most_folds(self) -> int:
        return self._units - bool(self.split.order)

    def folds(self, count: int) -> list[tuple[int, int]]:
        """Up to `count` stretches. By order, the earliest stretch is only ever trained on."""
        if not isinstance(count, int | np.integer) or count < 2:
            raise RegressionError("There must be a whole number of folds, and at least 2.")
        if self.most_folds < 2:
            raise RegressionError(
                f"“{self.split.order}” has too few values to make folds. Split at random."
            )
        count = min(count, self.most_folds)
        units, pieces = self._units, count + bool(self.split.order)
        edges = np.cumsum([0, *(units // pieces + (i < units % pieces) for i in range(pieces))])
        if self.cuts is not None:
            edges = np.concatenate([[0], self.cuts, [len(self.rows)]])[edges]
        stretches = list(pairwise(edges.tolist()))
        return stretches[-2::-1] if self.split.order else stretches

    def training(self, start: int, stop: int) -> list[Rows]:
        """What a model that is tested on this stretch may learn from."""
        before = [] if self.split.order else self._fitted(0, start)
        after = self._fitted(stop, len(self.rows))
        # Two small ends are quicker as one block.
        if before and after and len(before[-1]) + len(after[0]) <= self.block_size:
            after[0] = Rows.joined([before.pop(), after[0]])
        return [block for block in before + after if len(block)]

    def _fitted(self, start: int, stop: int) -> list[Rows]:
        """Whole blocks as they are, with their factors; only the two ends are new."""
        size, found = self.block_size, []
        for index in range(start // size, -(-stop // size)):
            first, last = index * size, min((index + 1) * size, len(self.rows))
            if start <= first and last <= stop:
                found.append(self.blocks[index])
            else:
                found.append(
                    _without(self.rows[max(first, start) : min(last, stop)], self.left_out)
                )
        return found


def _without(rows: Rows, positions: Integers) -> Rows:
    return rows.where(~np.isin(rows.positions, positions)) if len(positions) else rows


@cached
def arrangement(fit: Fit, split: Splitter) -> Arrangement:
    """The fit's rows in this split's order, kept for the next share and for the folds."""
    return arrange(fit.source, fit.encoding, fit.mean.y, fit.usable, fit.left_out.positions, split)


def arrange(
    source: Source,
    encoding: Encoding,
    y: Variable,
    usable: Rows,
    left_out: Integers,
    split: Splitter,
) -> Arrangement:
    order: Integers
    cuts, drawn, notices = None, None, []
    random = RandomState(split.seed)
    if column := split.order or split.group:
        cells = source.column(column).iloc[usable.positions]
        if getattr(cells.dtype, "ordered", False):
            cells = cells.cat.codes.where(cells.notna())
        keys = _keys(cells, split, random)
        placed = int(np.isfinite(keys).sum())
        order = np.argsort(np.where(np.isfinite(keys), keys, np.inf), kind="stable")[:placed]
        cuts = np.flatnonzero(np.diff(keys[order])) + 1
        if not len(cuts):
            raise RegressionError(f"“{column}” has too few values to split by. Choose another.")
        if split.order and kind_of(cells) == "text":
            last = cells.iloc[order[0]]
            notices.append(f"“{column}” is text, and is taken in an order that ends with “{last}”.")
        if len(cuts) + 1 < FEWEST_TIMES:
            notices.append(
                f"“{column}” has only {len(cuts) + 1} values, so the test share moves in big steps."
            )
        if placed < len(keys):
            notices.append(f"{counted(len(keys) - placed)} with no “{column}” took no part.")
    else:
        order, drawn = _shuffled(source, y, usable, split.among, random)
    rows = usable.reordered(order)
    blocks = [_without(block, left_out) for block in encoding.blocks(rows)]
    return Arrangement(
        split, rows, cuts, drawn, left_out, encoding.block_size, blocks, tuple(notices)
    )


def _shuffled(
    source: Source, y: Variable, usable: Rows, among: tuple[str, ...] | None, random: RandomState
) -> tuple[Integers, Flags]:
    """An order of the usable rows, and which of the rows that were shuffled are usable."""
    if among is None:
        classes = Labels(y.levels, usable.y) if isinstance(y, Category) else None
        return _permutation(len(usable), y.name, classes, random), np.ones(len(usable), dtype=bool)
    # Nothing of this model has a say, such as a logarithm of y, so that all get the same draw.
    pool = np.all([present(cells_of(source.column(name))) for name in (y.name, *among)], axis=0)
    classes = Labels.of(source.column(y.name)[pool]) if isinstance(y, Category) else None
    places = np.full(len(pool), -1)
    places[usable.positions] = np.arange(len(usable))
    order = places[pool][_permutation(int(pool.sum()), y.name, classes, random)]
    return np.append(order[order >= 0], places[~pool & (places >= 0)]), order >= 0


def needed_by(fit: Fit) -> tuple[str, ...]:
    """The columns that a row must have. As `among`, they give another model this one's split."""
    x = () if fit.encoding.fills_gaps else fit.spec.x
    return (*x, *fit.spec.extras.values())


def _keys(column: pd.Series, split: Splitter, random: RandomState) -> Floats:
    """What the rows are sorted by: the latest first, or the groups in a random order."""
    if split.order and kind_of(column) != "text":
        return -values_of(column)
    labels = Labels.of(column)
    count = len(labels.names)
    rank = np.argsort(
        natural_order(labels.names)[::-1] if split.order else random.permutation(count)
    )
    return np.where(labels.codes == MISSING, np.nan, np.append(rank, 0)[labels.codes])


def _permutation(rows: int, y: str, classes: Labels | None, random: RandomState) -> Integers:
    """With classes, one in which every stretch holds each class in its own share."""
    order = random.permutation(rows)
    if not classes:
        return order
    codes, progress = classes.codes[order], np.zeros(rows)
    for code in np.flatnonzero(np.bincount(codes + 2)) - 2:
        members = np.flatnonzero(codes == code)
        if len(members) < 2 and code >= 0:
            raise RegressionError(
                f"The class {listed([classes.names[code]])} of “{y}” has one row, too few rows to "
                "split. Add rows of it, or leave that class out."
            )
        progress[members] = (np.arange(len(members)) + 0.5) / len(members)
    return order[np.argsort(progress, kind="stable")]
