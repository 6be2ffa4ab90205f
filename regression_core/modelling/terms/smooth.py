"""A function of one x or of two, held as a table: what the flexible model learned of them.

Its design column is the function's own value, so the coefficient is 1. With several equations it
has a column for each. It is flat past its outer knots, and has a value for a gap or a new label.
"""

from dataclasses import dataclass
from functools import cached_property, reduce
from math import prod
from operator import iadd
from typing import Literal

import numpy as np

from regression_core.arrays import Floats, Integers, Matrix
from regression_core.errors import RegressionError
from regression_core.modelling.rows import Values
from regression_core.modelling.sheet import Sheet
from regression_core.modelling.terms.base import BaseTerm
from regression_core.modelling.variables import Category, Variable

# Places in a table, each with its weight, that add up to the value for each row.
Corners = list[tuple[Integers, Floats]]


@dataclass(frozen=True)
class Axis:
    """A number's slots are its knots, then a gap. A category's: its levels, a new label, a gap."""

    column: Variable
    knots: tuple[float, ...] = ()

    @property
    def size(self) -> int:
        column = self.column
        return len(column.levels) + 2 if isinstance(column, Category) else len(self.knots) + 1

    def locate(self, values: np.ndarray) -> Floats:
        """Each value's slot, with a fraction where it lies between two knots."""
        if isinstance(self.column, Category):
            return np.asarray(values % self.size, float)
        places = np.interp(values, self.knots, np.arange(len(self.knots)))
        return np.where(np.isfinite(values), places, len(self.knots))

    def corners(self, places: Floats) -> Corners:
        if isinstance(self.column, Category):
            return [(places.astype(np.intp), np.ones(len(places)))]
        low = np.minimum(places.astype(np.intp), self.size - 2)
        part = places - low
        return [(low, 1 - part), (low + 1, part)]


def crossed(axes: tuple[Axis, ...], by_axis: list[Corners]) -> Corners:
    """In a table over these axes, with the last one varying fastest."""
    found = by_axis[0]
    for axis, own in zip(axes[1:], by_axis[1:], strict=True):
        found = [(a * axis.size + b, v * w) for a, v in found for b, w in own]
    return found


def interpolated(table: Floats, corners: Corners) -> Floats:
    """For each line of a table, its value in each row."""
    # With "clip", NumPy checks no bounds first.
    found: Floats = reduce(iadd, (table.take(slots, 1, mode="clip") * w for slots, w in corners))
    return found


@dataclass(frozen=True, eq=False)
class Smooth(BaseTerm):
    axes: tuple[Axis, ...]
    # A line for each equation.
    table: Matrix
    kind: Literal["smooth"] = "smooth"

    fills_gaps = True

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(axis.column for axis in self.axes)

    @property
    def width(self) -> int:
        return len(self.table)

    @property
    def is_sound(self) -> bool:
        numbers = [axis.knots for axis in self.axes if not isinstance(axis.column, Category)]
        are_rising = all(len(knots) > 1 and np.all(np.diff(knots) > 0) for knots in numbers)
        return are_rising and self.table.shape[1] == prod(axis.size for axis in self.axes)

    def write(self, x: Values, out: Floats) -> None:
        by_axis = [axis.corners(axis.locate(x[axis.column.name])) for axis in self.axes]
        out[:] = interpolated(self.table, crossed(self.axes, by_axis))

    def names(self) -> list[str]:
        return [f"s({', '.join(variable.name for variable in self.variables)})"] * self.width

    def expressions(self, sheet: Sheet) -> list[str]:
        raise RegressionError(
            "The flexible model's curves are too long for a formula. Score a file with it instead."
        )
