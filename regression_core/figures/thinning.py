"""Which of many rows to draw, so that they still look like the scatter of them all."""

from dataclasses import dataclass

import numpy as np

from regression_core.arrays import Floats, Integers

MOST_POINTS = 2_500
# Of more rows, so many are drawn: up to MOST_COVERING to cover the scatter, and a plain sample.
DRAWN, MOST_COVERING = 2_000, 1_600
# Cells of about two pixels, on a chart of the usual shape.
ACROSS, UP = 360, 180


@dataclass(frozen=True, eq=False)
class Drawn:
    """Places in a cloud, and for each the number of rows that it stands for."""

    which: Integers
    weights: Floats

    @classmethod
    def each(cls, count: int) -> "Drawn":
        return cls(np.arange(count), np.ones(count))


def drawn_of(x: Floats, y: Floats) -> Drawn:
    """A random row from every occupied cell of a grid, so no outlier is lost, and a sample."""
    if len(y) <= MOST_POINTS:
        return Drawn.each(len(y))
    random = np.random.default_rng(0)
    cells = _binned(x, ACROSS) * UP + _binned(y, UP)
    cells = _coarser(np.flatnonzero(np.bincount(cells)))[cells]
    counts, lots = np.bincount(cells), random.random(len(y))
    best = np.zeros(len(counts))
    np.maximum.at(best, cells, lots)
    extremes = [x.argmin(), x.argmax(), y.argmin(), y.argmax()]
    which = np.union1d(np.flatnonzero(lots == best[cells]), extremes)
    sample = random.choice(len(y), DRAWN, replace=False)
    which = np.union1d(which, sample[~np.isin(sample, which)][: DRAWN - len(which)])
    own = cells[which]
    return Drawn(which, counts[own] / np.bincount(own)[own])


def _binned(values: Floats, count: int) -> Integers:
    scale = (count - 0.5) / (np.ptp(values) or 1)
    return np.asarray(((values - values.min()) * scale).astype(np.int64))


def _coarser(occupied: Integers) -> Integers:
    """Each cell's place in the finest grid that has few enough occupied cells."""
    column, row = np.divmod(occupied, UP)
    merged, size = occupied, 1.0
    while len(np.unique(merged)) > MOST_COVERING:
        size *= 1.1
        merged = (column // size * UP + row // size).astype(np.int64)
    found = np.zeros(ACROSS * UP, np.int64)
    found[occupied] = merged
    return found
