"""Least squares for a named curve, with no starting values.

The heights are linear, so only the shape is searched (variable projection, with Kaufman's
Jacobian): on a grid, then downhill on a few rows, and last on them all.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np

from regression_core.arrays import Floats, sweep
from regression_core.modelling.curves.shapes import Bounds, Parts
from regression_core.modelling.qr import Factor, merge, r_factor
from regression_core.modelling.rows import Rows, at_random
from regression_core.modelling.sample import Sample

# The grid's points along each parameter, by how many there are.
GRID_POINTS = {1: 96, 2: 24}
GRID_ROWS, STARTS = 400, 3
# A descent stops where a step gains less than this share of the misfit.
ROUGHLY, EXACTLY = 1e-4, 1e-13


@dataclass(frozen=True)
class Search:
    """A place is the shape's parameters on the scale of their `Bounds`."""

    parts: Callable[..., Parts]
    bounds: list[Bounds]
    sample: Sample

    def coefficients(self, near: Floats | None) -> Floats:
        """The heights and the shape. `near` is a shape to start at."""
        if near is None:
            rows = Rows.joined(self.sample.blocks)
            few = rows[at_random(len(rows), GRID_ROWS)]
            tried = [self._descend([few], place, ROUGHLY) for place in self._starts(few)]
            near = min(tried, key=lambda found: found[0])[1][-len(self.bounds) :]
        return self._descend(self.sample.blocks, self._place(near), EXACTLY)[1]

    @property
    def _table(self) -> Floats:
        return np.array([(b.low, b.high, b.unit, b.centre) for b in self.bounds]).T

    def _place(self, shape: Floats) -> Floats:
        low, high, unit, centre = self._table
        return np.asarray(np.arcsinh((shape.clip(low, high) - centre) / unit))

    def _columns(self, rows: Rows, shape: Floats) -> Parts:
        return self.parts(self.sample.encoding.design(rows).lines[-1], *shape)

    def _starts(self, rows: Rows) -> list[Floats]:
        """The best of a grid in each stretch of the last parameter: the very best may be a step,
        from which nothing leads downhill."""
        low, high, unit, centre = self._table
        lines = np.linspace(self._place(low), self._place(high), GRID_POINTS[len(low)] + 2)[1:-1].T
        places = np.array(np.meshgrid(*lines)).reshape(len(lines), -1).T
        basis, _ = self._columns(rows, (centre + unit * np.sinh(places)).T[..., None])
        columns = rows.weighted(np.array(np.broadcast_arrays(*basis, rows.y)))
        sizes = np.abs(np.diagonal(np.linalg.qr(columns.transpose(1, 2, 0), "r"), 0, 1, 2))
        misses = np.where(((sizes[:, :-1] > 1e-100) & (sizes[:, :-1] < 1e100)).all(1), 0, np.inf)
        stretches = np.split(misses + np.nan_to_num(sizes[:, -1], nan=np.inf), STARTS)
        return [own[s.argmin()] for own, s in zip(np.split(places, STARTS), stretches, strict=True)]

    def _descend(self, blocks: list[Rows], start: Floats, gain: float) -> tuple[float, Floats]:
        """The misfit at the bottom, and the coefficients there. SciPy is handed the R factor in
        place of the rows, which has the same lengths and angles."""
        from scipy.optimize import least_squares

        (low, high, unit, centre), count = self._table, len(self.bounds)
        size = np.sqrt(self.sample.total_squares) or 1.0

        @lru_cache(1)
        def at(*place: float) -> tuple[Floats, Floats, Floats]:
            shape = centre + unit * np.sinh(place)

            def factor(block: Rows) -> Floats:
                basis, slopes = self._columns(block, shape)
                return r_factor(block.weighted(np.array([*basis, *slopes, block.y])))

            r = merge(sweep(factor, blocks))
            basis, moves = r[:, : -count - 1], r[:, -count - 1 :]
            if not 1e-100 < np.abs(basis).max(axis=0).min() <= np.abs(r).max() < 1e140:
                return np.full(count + 1, 1e10), np.eye(count + 1, count), r[0, :-1] * np.nan
            heights = Factor.of(merge([np.column_stack([basis, r[:, -1]])])).coefficients()
            # What the heights leave of y and of its moves is in the factor's lower lines.
            left = moves[len(heights) :] / size
            rise = heights[-1] - heights[:-1].sum()
            jacobian = -rise * left[:, :-1] * unit * np.cosh(place)
            return left[:, -1], jacobian, np.append(heights, shape)

        def part(which: int, place: Floats) -> Any:
            return at(*place)[which]

        found = least_squares(
            partial(part, 0),
            start,
            partial(part, 1),
            (self._place(low), self._place(high)),
            ftol=gain,
            xtol=1e-12,
            gtol=1e-15,
            max_nfev=60,
        )
        return found.cost, at(*found.x)[2]
