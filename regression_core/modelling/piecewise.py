"""Piecewise-linear functions that are flat beyond their knots."""

from dataclasses import dataclass

import numpy as np

from regression_core.arrays import Floats


@dataclass(frozen=True)
class Piecewise:
    knots: tuple[float, ...]
    values: tuple[float, ...]

    @classmethod
    def of(cls, knots: Floats, values: Floats) -> "Piecewise":
        return cls(tuple(knots.tolist()), tuple(values.tolist()))

    @property
    def is_sound(self) -> bool:
        return len(self.knots) == len(self.values) > 0 and bool(np.all(np.diff(self.knots) > 0))

    def __call__(self, x: Floats) -> Floats:
        return np.asarray(np.interp(x, self.knots, self.values))


def knots_of(x: Floats, count: int) -> Floats:
    """At rows' own values, so that each knot has a row. Values apart only by rounding are one."""
    knots = np.quantile(x, np.linspace(0.005, 0.995, count), method="nearest")
    return np.asarray(knots[np.append(True, np.diff(knots) > 1e-9 * np.abs(knots).max())])


def hats(x: Floats, knots: Floats) -> Floats:
    """A line for each knot: the function that is 1 there, and 0 at the others."""
    return np.array([np.interp(x, knots, unit) for unit in np.eye(len(knots))])
