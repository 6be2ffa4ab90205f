"""From a measured y back to x, as a lab reads a calibration curve."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.polynomial import Polynomial

from regression_core.arrays import Floats, quietly
from regression_core.errors import RegressionError, require
from regression_core.modelling.model import Model
from regression_core.modelling.variables import Number


@dataclass(frozen=True)
class Answer:
    """An x, and the x around it whose range for one new y holds the y given. Dates are in days."""

    x: float
    lower: float
    upper: float


@dataclass(frozen=True)
class Solved:
    status: Literal["ok", "extrapolated", "several", "too_flat", "unreachable"]
    answers: tuple[Answer, ...] = ()


def can_solve(model: Model) -> bool:
    encoding = model.encoding
    return isinstance(encoding.y, Number) and len(encoding.x) == len(encoding.numbers) == 1


@quietly
def solve_for_x(model: Model, y: float, weight: float | None = None) -> Solved:
    """Where the line reaches `y`, with the interval that inverting its prediction range gives."""
    require(model, Model, "the first argument")
    if not isinstance(y, int | float | np.number) or not (weight is None or weight > 0):
        raise RegressionError("Give y as a number, and any weight as a number above zero.")
    if not can_solve(model):
        raise RegressionError("Solving for x needs a model of a number on one number or date.")
    encoding, solution, (x,) = model.encoding, model.solution, model.encoding.numbers
    if not np.isfinite(target := encoding.y_number.scaled(np.array([y], dtype=float))[0]):
        raise RegressionError(f"Type a finite “{model.spec.y}”, above zero if its log is taken.")

    def in_x(by_term: Floats) -> Polynomial:
        return Polynomial([0] * (not encoding.intercept) + list(by_term))

    gap = in_x(solution.coefficients[0]) - target
    # Below zero wherever the y given lies inside the range for one new y.
    outside = None
    if solution.root is not None and solution.residual_sd is not None:
        scatter = solution.residual_sd**2 / (weight or model.profile.typical_weight)
        variance = sum((in_x(column) ** 2 for column in solution.root.T), Polynomial([scatter]))
        outside = gap**2 - solution.critical_value(model.spec.alpha) ** 2 * variance
    if solution.joint_test(encoding.spans[x.name])[2] > model.spec.alpha:
        return Solved("too_flat")
    if not len(roots := _real_roots(gap)):
        return Solved("unreachable")
    low, high = x.scaled(np.array([x.low, x.high]))
    beyond = np.maximum(low - roots, roots - high)
    inside = roots[beyond <= 1e-9]
    chosen = inside if len(inside) else roots[[beyond.argmin()]]
    answers = [Answer(*x.unscaled(_with_limits(root, outside)).tolist()) for root in chosen]
    if len(inside) > 1:
        return Solved("several", tuple(answers))
    return Solved("ok" if len(inside) else "extrapolated", tuple(answers))


def _real_roots(polynomial: Polynomial) -> Floats:
    if not np.isfinite(polynomial.coef).all():
        return np.empty(0)
    roots = polynomial.roots()
    return np.sort(roots[np.abs(roots.imag) < 1e-9].real)


def _with_limits(root: float, outside: Polynomial | None) -> Floats:
    if outside is None:
        return np.array([root, np.nan, np.nan])
    if outside(root) > -1e-15 * np.abs(outside.coef).max():  # an exact line leaves no room
        return np.full(3, root)
    edges = _real_roots(outside)
    lower, upper = edges[edges < root].max(initial=-np.inf), edges[edges > root].min(initial=np.inf)
    return np.array([root, lower, upper])
