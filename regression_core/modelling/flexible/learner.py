"""The rows as slots, the components chosen so far, and the fit of those to all the rows."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from regression_core.arrays import Floats, Integers, by_size, sweep
from regression_core.errors import RegressionError
from regression_core.modelling.flexible import shapes
from regression_core.modelling.flexible.pairs import pairs_of
from regression_core.modelling.flexible.posterior import Posterior, tuned
from regression_core.modelling.flexible.shapes import Component, Main
from regression_core.modelling.rows import Rows, at_random
from regression_core.modelling.terms.smooth import Smooth, crossed
from regression_core.modelling.variables import Category, Variable

# Rows enough to choose from: the dense design is never taller.
SAMPLE = 10_000
# Rows whose sparse basis is held at once, and the most passes over them all.
CHUNK, PASSES = 20_000, 6
# The work is cubic in the shapes, so many columns share their knots out.
KNOTS_IN_ALL, MOST_SHAPES, MOST_COLUMNS = 2_500, 5_000, 300

# From some rows' scores, the loss and its gradient.
Loss = Callable[[Floats, slice], tuple[float, Floats]]


class Learner:
    """`some` are the places of the sample, whose `design` is dense."""

    def __init__(self, x: Sequence[Variable], rows: Rows) -> None:
        self.weights = (
            np.ones(len(rows)) if rows.weights is None else rows.weights / rows.weights.mean()
        )
        self.some = at_random(len(rows), SAMPLE)
        knots = max(5, min(8 + int(0.35 * len(self.some) ** 0.5), KNOTS_IN_ALL // len(x)))
        self._mains = [self._main(v, rows.x[v.name], knots) for v in x[: MOST_COLUMNS + 1]]
        if len(x) > MOST_COLUMNS or sum(m.shapes.shape[1] for m in self._mains) > MOST_SHAPES:
            raise RegressionError(
                f"The flexible model takes up to {MOST_COLUMNS} columns, with up to "
                f"{MOST_SHAPES:,} levels and knots among them. Use fewer columns."
            )
        self.components: list[Component] = list(self._mains)
        axes = [main.axes[0] for main in self._mains]
        places = sweep(lambda axis: axis.locate(rows.x[axis.column.name]), axes)
        self._places = {
            axis.column.name: (axis, own) for axis, own in zip(axes, places, strict=True)
        }
        self.design = np.hstack([np.ones((len(self.some), 1)), self._dense(self.components)])

    def _main(self, column: Variable, values: np.ndarray, knots: int) -> Main:
        if isinstance(column, Category):
            return shapes.of_levels(column, values[self.some])
        # The knots must span all the rows, and not the sample alone.
        ends = [np.fmin.reduce(values), np.fmax.reduce(values)] * (len(values) > SAMPLE)
        return shapes.of_a_number(column, np.append(values[self.some], ends), knots)

    def _basis(self, components: Sequence[Component], rows: slice | Integers) -> sparse.csr_array:
        """A line for each row: the weights that interpolate in these components' tables."""
        names = {axis.column.name for component in components for axis in component.axes}
        corners = {
            n: axis.corners(own[rows]) for n, (axis, own) in self._places.items() if n in names
        }
        cells, start = [], 0
        for component in components:
            found = crossed(component.axes, [corners[axis.column.name] for axis in component.axes])
            cells += [(start + slots, weights) for slots, weights in found]
            start += len(component.shapes)
        slots, weights = (np.array(part).T.ravel() for part in zip(*cells, strict=True))
        starts = np.arange(0, len(slots) + 1, len(cells), dtype=np.int32)
        return sparse.csr_array((weights, slots, starts), shape=(len(starts) - 1, start))

    def _dense(self, components: Sequence[Component]) -> Floats:
        parts = [self._basis([component], self.some) @ component.shapes for component in components]
        return np.hstack([np.empty((len(self.some), 0)), *parts])

    def _chunks(self) -> list[slice]:
        return [slice(start, start + CHUNK) for start in range(0, len(self.weights), CHUNK)]

    def tuned(self, z: Floats, weights: Floats, start: Posterior | None, steps: int) -> Posterior:
        known = start.variances if start else np.empty(0)
        return tuned(self.design, self.components, z, weights, known, steps)

    def add_pairs(self, residuals: Floats, weights: Floats) -> None:
        coarse = self._dense([replace(main, shapes=main.coarse) for main in self._mains])
        pairs = pairs_of(self._mains, coarse, residuals, weights)
        self.components += pairs
        self.design = np.hstack([self.design, self._dense(pairs)])

    def _tables(self, coefficients: Floats) -> list[Floats]:
        parts = by_size(coefficients[1:], (c.shapes.shape[1] for c in self.components))
        return [c.shapes @ part for c, part in zip(self.components, parts, strict=True)]

    def terms(self, coefficients: Floats) -> list[Smooth]:
        tables = zip(self.components, self._tables(coefficients), strict=True)
        return [Smooth(c.axes, np.ascontiguousarray(table.T)) for c, table in tables]

    def scores(self, coefficients: Floats) -> Floats:
        """Of all the rows."""
        values = np.vstack(self._tables(coefficients))
        sums = sweep(lambda rows: self._basis(self.components, rows) @ values, self._chunks())
        return np.asarray(coefficients[0] + np.vstack(sums))

    def settled(self, loss: Loss, posterior: Posterior, *, on_sample: bool = False) -> Floats:
        """The best coefficients, by L-BFGS in units of the sample's standard errors."""
        from scipy.optimize import minimize

        start, sizes = posterior.coefficients, [len(c.shapes) for c in self.components]
        share = 1 if on_sample else len(self.some) / len(self.weights)
        root = posterior.root * np.sqrt(posterior.noise * share)
        chunks = [slice(None)] if on_sample else self._chunks()

        def objective(move: Floats) -> tuple[float, Floats]:
            found = start + root.T @ move.reshape(start.shape)
            values, slope = np.vstack(self._tables(found)), found / posterior.prior[:, None]

            def of_chunk(rows: slice) -> tuple[float, Floats, Floats]:
                basis = self._basis(self.components, self.some if on_sample else rows)
                value, by_row = loss(found[0] + basis @ values, rows)
                return value, by_row.sum(axis=0), basis.T @ by_row

            total, intercept, by_slot = map(sum, zip(*sweep(of_chunk, chunks), strict=True))
            total += np.sum(found * slope) / 2
            parts = zip(self.components, by_size(np.asarray(by_slot), sizes), strict=True)
            slope += np.vstack([intercept, *(c.shapes.T @ part for c, part in parts)])
            return total / posterior.noise, (root @ slope).ravel() / posterior.noise

        # A fifth of a standard error is nothing.
        best = minimize(
            objective,
            np.zeros(start.size),
            jac=True,
            method="L-BFGS-B",
            options={"maxfun": PASSES, "gtol": 0.2, "ftol": 0},
        )
        return np.asarray(start + root.T @ best.x.reshape(start.shape))

    def odds(self, posterior: Posterior) -> Floats:
        """h / (1 − h) for each row's leverage h. A row outside the sample gets the average."""
        leverage = np.full(len(self.weights), posterior.leverage.mean())
        leverage[self.some] = posterior.leverage
        leverage *= len(self.some) / len(leverage)
        return np.asarray(leverage / (1 - leverage))
