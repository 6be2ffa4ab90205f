"""From a measured y back to x, as a lab reads a calibration curve."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from regression_core.arrays import Floats, quietly
from regression_core.errors import RegressionError, require
from regression_core.modelling.means import Numeric
from regression_core.modelling.model import Model
from regression_core.modelling.rows import Rows

# Where answers are looked for, in shares of the data's span: densely there, and ever further out.
_BEYOND = np.geomspace(1e-3, 1e12, 400)
GRID = np.concatenate([-_BEYOND[::-1], np.linspace(0, 1, 1_001), 1 + _BEYOND])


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
    is_alone = len(encoding.x) == len(encoding.numbers) == 1
    return isinstance(model.mean, Numeric) and is_alone and not encoding.seasons


@quietly
def solve_for_x(model: Model, y: float, weight: float | None = None) -> Solved:
    """Where the line reaches `y`, with the interval that inverting its prediction interval gives.

    Parameters
    ----------
    model : Model
        Of a number on one number or date.
    y : float
        The measured value.
    weight : float
        The measurement's weight, exposure or trials, where it counts. By default the median one.

    Examples
    --------
    >>> rows = pd.DataFrame({"dose": [1, 2, 3, 4], "response": [2.1, 3.9, 6.2, 7.8]})
    >>> solved = rc.solve_for_x(rc.fit(rows, "response", ["dose"]).model, 5)
    >>> solved.status, round(solved.answers[0].x, 3)
    ('ok', 2.5)
    """
    require(model, Model, "the first argument")
    if not isinstance(y, int | float | np.number) or not (weight is None or weight > 0):
        raise RegressionError("Give y as a number, and any weight as a number above zero.")
    if not can_solve(model):
        raise RegressionError(
            "Solving for x needs a model of a number on one number or date, with no season."
        )
    solution, (x,) = model.solution, model.encoding.numbers
    if not solution.numeric.y.admits(np.array([y], dtype=float)).all():
        raise RegressionError(f"Type a finite “{model.spec.y}”, above zero if its log is taken.")
    if solution.wald_test(model.encoding.involving(x.name))[2] > model.alpha:
        return Solved("too_flat")
    first, last = x.transformed([x.low, x.high])

    def x_at(shares: Floats) -> Floats:
        return x.untransformed(first + shares * (last - first))

    def gaps(shares: Floats) -> Floats:
        """The prediction and the two ends of its interval, less y."""
        rows = Rows.without_y({x.name: x_at(shares)})
        rows = solution.numeric.made_up(rows, weight or model.weight_of({}))
        return solution.predictions(model.noise, rows, model.alpha)[:3] - y

    def outside(shares: Floats) -> Floats:
        """Above zero where y is outside the prediction interval."""
        _, lower, upper = gaps(shares)
        return np.asarray(np.maximum(lower, -upper))

    if not len(roots := _crossings(lambda shares: gaps(shares)[0], GRID)):
        return Solved("unreachable")
    beyond = np.maximum(-roots, roots - 1)
    inside = roots[beyond <= 1e-9]
    chosen = inside if len(inside) else roots[[beyond.argmin()]]
    answers = [Answer(*x_at(_with_limits(root, outside)).tolist()) for root in chosen]
    if len(inside) > 1:
        return Solved("several", tuple(answers))
    return Solved("ok" if len(inside) else "extrapolated", tuple(answers))


def _crossings(function: Callable[[Floats], Floats], grid: Floats) -> Floats:
    """Where the function changes sign, by bisection between the grid's points."""
    values = function(grid)
    is_above, is_known = values > 0, ~np.isnan(values)
    changes = np.flatnonzero((is_above[1:] != is_above[:-1]) & is_known[1:] & is_known[:-1])
    left, right = grid[changes], grid[changes + 1]
    for _ in range(50 if len(changes) else 0):
        middle = (left + right) / 2
        is_before = (function(middle) > 0) == is_above[changes]
        left, right = np.where(is_before, middle, left), np.where(is_before, right, middle)
    return (left + right) / 2


def _with_limits(root: float, outside: Callable[[Floats], Floats]) -> Floats:
    (at_root,) = outside(np.array([root]))
    if np.isnan(at_root):
        return np.array([root, np.nan, np.nan])
    # The line may be an end of its own interval, and rounding must not put it outside.
    grid = np.sort(np.append(GRID, root))
    edges = _crossings(lambda shares: outside(shares) - max(at_root, 0), grid)
    lower, upper = edges[edges <= root], edges[edges >= root]
    return np.array([root, lower.max(initial=-np.inf), upper.min(initial=np.inf)])
