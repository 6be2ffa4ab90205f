"""The rows as slots, the components chosen so far, and the fit of those to all the rows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import Any

import numpy as np

from regression_core.arrays import Floats, Integers, by_column, by_size, sweep
from regression_core.errors import RegressionError
from regression_core.modelling.flexible import shapes
from regression_core.modelling.flexible.pairs import pairs_of
from regression_core.modelling.flexible.posterior import Posterior, tuned
from regression_core.modelling.flexible.shapes import Component, Main
from regression_core.modelling.rows import Rows, at_random
from regression_core.modelling.terms.smooth import Corners, Smooth, crossed, interpolated
from regression_core.modelling.variables import Category, Variable

# Rows enough to choose from: the dense design is never taller.
SAMPLE = 10_000
# Rows whose corners are held at once, and the most passes over them all.
CHUNK, PASSES = 20_000, 4
# A fifth of a standard error is nothing, nor is a move of this share of one row's SD.
SETTLED, TRIFLE = 0.2, 0.004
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
        places = by_column(lambda axis: axis.locate(rows.x[axis.column.name]), axes, len(rows))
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

    def _corners(self, components: Sequence[Component], rows: slice | Integers) -> list[Corners]:
        """Where these rows lie in each component's table."""
        by_name = {name: axis.corners(own[rows]) for name, (axis, own) in self._places.items()}
        return [crossed(c.axes, [by_name[axis.column.name] for axis in c.axes]) for c in components]

    def _dense(self, components: Sequence[Component]) -> Floats:
        parts = [np.empty((len(self.some), 0))]
        for component, corners in zip(
            components, self._corners(components, self.some), strict=True
        ):
            parts.append(reduce(np.add, (component.shapes[s] * w[:, None] for s, w in corners)))
        return np.hstack(parts)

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
        """For each component, a line for each score."""
        parts = by_size(coefficients[1:], (c.shapes.shape[1] for c in self.components))
        return [part.T @ c.shapes.T for c, part in zip(self.components, parts, strict=True)]

    def terms(self, coefficients: Floats) -> list[Smooth]:
        tables = zip(self.components, self._tables(coefficients), strict=True)
        return [Smooth(c.axes, table) for c, table in tables]

    def scores(self, coefficients: Floats) -> Floats:
        """Of all the rows."""
        tables = self._tables(coefficients)
        sums = sweep(
            lambda rows: _sum(tables, self._corners(self.components, rows)), self._chunks()
        )
        return np.asarray(coefficients[0] + np.vstack(sums))

    def settled(self, loss: Loss, posterior: Posterior, *, on_sample: bool = False) -> Floats:
        """The best coefficients, by L-BFGS in units of the sample's standard errors."""
        start = posterior.coefficients
        share = 1 if on_sample else len(self.some) / len(self.weights)
        root = posterior.root * np.sqrt(posterior.noise * share)
        chunks = [slice(None)] if on_sample else self._chunks()

        def objective(move: Floats) -> tuple[float, Floats]:
            found = start + root.T @ move.reshape(start.shape)
            tables, slope = self._tables(found), found / posterior.prior[:, None]

            def of_chunk(rows: slice) -> tuple[float, Floats]:
                corners = self._corners(self.components, self.some if on_sample else rows)
                value, by_row = loss(found[0] + _sum(tables, corners), rows)
                by_shape = map(partial(_gradient, by_row), self.components, corners)
                return value, np.vstack([by_row.sum(axis=0), *by_shape])

            values, gradients = zip(*sweep(of_chunk, chunks, share=0.2), strict=True)
            total = sum(values) + np.sum(found * slope) / 2
            slope += sum(gradients)
            return total / posterior.noise, (root @ slope).ravel() / posterior.noise

        enough = max(SETTLED, TRIFLE * np.sqrt(len(self.some) / share))
        move = _minimised(objective, start.size, enough)
        return np.asarray(start + root.T @ move.reshape(start.shape))

    def odds(self, posterior: Posterior) -> Floats:
        """h / (1 − h) for each row's leverage h. A row outside the sample gets the average."""
        leverage = np.full(len(self.weights), posterior.leverage.mean())
        leverage[self.some] = posterior.leverage
        leverage *= len(self.some) / len(leverage)
        return np.asarray(leverage / (1 - leverage))


def _minimised(
    objective: Callable[[Floats], tuple[float, Floats]], size: int, enough: float
) -> Floats:
    """Of a function whose curvature is about 1, until no move that is left is over `enough`."""
    at_zero = objective(zero := np.zeros(size))
    if np.abs(at_zero[1]).max() <= enough:
        return zero
    from scipy.optimize import minimize

    # L-BFGS starts with a step of length 1, which in this unit is Newton's.
    unit = float(np.linalg.norm(at_zero[1]))

    def in_units(move: Floats) -> tuple[float, Floats]:
        value, gradient = objective(unit * move) if move.any() else at_zero
        return value / unit**2, gradient / unit

    options: Any = {"maxfun": PASSES, "gtol": enough / unit, "ftol": 0}
    best = minimize(in_units, zero, jac=True, method="L-BFGS-B", options=options)
    return np.asarray(unit * best.x)


def _sum(tables: list[Floats], corners: list[Corners]) -> Floats:
    """A line of scores for each row."""
    total: Floats = reduce(np.add, map(interpolated, tables, corners))
    return total.T


def _gradient(by_row: Floats, component: Component, corners: Corners) -> Floats:
    """From a loss's slope in each row's scores, that in the component's coefficients."""
    by_slot = [
        sum(np.bincount(slots, weights * own, len(component.shapes)) for slots, weights in corners)
        for own in by_row.T
    ]
    return np.asarray(np.array(by_slot) @ component.shapes, float).T
