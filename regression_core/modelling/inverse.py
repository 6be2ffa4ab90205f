"""From a measured y back to x, as a lab reads a calibration curve."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from regression_core.arrays import Flags, Floats, Integers, quietly
from regression_core.columns.kinds import numbers_of
from regression_core.errors import RegressionError, require
from regression_core.modelling.fit import Fit
from regression_core.modelling.means import Numeric
from regression_core.modelling.model import Model
from regression_core.modelling.rows import Rows

# Where answers are looked for, in shares of the data's span: densely there, and ever further out.
_BEYOND = np.geomspace(1e-3, 1e12, 400)
GRID = np.concatenate([-_BEYOND[::-1], np.linspace(0, 1, 1_001), 1 + _BEYOND])
ROUNDING = 1e-9
MOST_READINGS, MOST_STANDARDS = 100_000, 25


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
    if not isinstance(y, int | float | np.number):
        raise RegressionError("Give y as a number.")
    answers, (status,) = _solve(model, np.array([y], dtype=float), weight)
    if status in ("missing", "invalid"):
        raise RegressionError(f"Type a finite “{model.spec.y}”, above zero if its log is taken.")
    return Solved(status, tuple(Answer(*row) for row in answers.to_numpy().tolist()))


@quietly
def read_off(model: Model, readings: ArrayLike, weight: float | None = None) -> pd.DataFrame:
    """`solve_for_x` for many readings: `x`, `lower`, `upper` and `status`, with a row for each.

    Parameters
    ----------
    model : Model
    readings : list of float
        A gap is "missing". One that has "several" answers gets none here.
    weight : float
        Of each reading, as in `solve_for_x`.

    Examples
    --------
    >>> rows = pd.DataFrame({"dose": [1, 2, 3, 4], "response": [2.1, 3.9, 6.2, 7.8]})
    >>> rc.read_off(rc.fit(rows, "response", ["dose"]).model, [5, 10]).round(2)
          x  lower  upper        status
    0  2.50   1.99   3.01            ok
    1  5.08   4.44   5.93  extrapolated
    """
    require(model, Model, "the first argument")
    column = pd.Series(readings)
    if len(column) > MOST_READINGS:
        raise RegressionError(f"The limit is {MOST_READINGS:,} readings at a time. Split the file.")
    y = numbers_of(column)
    answers, status = _solve(model, y, weight)
    status[np.isnan(y) & column.notna().to_numpy()] = "invalid"
    found = answers[~answers.index.duplicated(keep=False)].reindex(range(len(y)))
    return found.assign(status=status).set_axis(column.index)


def recovery(fit: Fit) -> pd.DataFrame:
    """By standard, where x has few values: the x read off at its mean y, and that over its own."""
    x, weights = fit.rows.x[fit.spec.x[0]], fit.rows.weights
    standards, which, counts = np.unique(x, return_inverse=True, return_counts=True)
    if len(standards) > MOST_STANDARDS or fit.encoding.time or fit.spec.size:
        return pd.DataFrame()
    weights = np.ones(len(x)) if weights is None else weights
    means = np.bincount(which, weights * fit.rows.y) / np.bincount(which, weights)
    read = read_off(fit.model, means)["x"].to_numpy()
    share = read / np.where(standards == 0, np.nan, standards)
    return pd.DataFrame({"rows": counts, "y": means, "x": read, "recovery": share}, standards)


def _solve(model: Model, y: Floats, weight: float | None) -> tuple[pd.DataFrame, NDArray[Any]]:
    """The answers, indexed by their reading's place, and each reading's status."""
    if not can_solve(model):
        raise RegressionError(
            "Solving for x needs a model of a number on one number or date, with no season."
        )
    if not (weight is None or weight > 0):
        raise RegressionError("Give any weight as a number above zero.")
    solution, mean, (x,) = model.solution, model.solution.numeric, model.encoding.numbers
    first, last = x.transformed([x.low, x.high])

    def x_at(shares: Floats) -> Floats:
        return np.maximum(x.untransformed(first + shares * (last - first)), mean.lowest_x)

    def predictions(shares: Floats) -> Floats:
        rows = mean.made_up(Rows.without_y({x.name: x_at(shares)}), weight or model.weight_of({}))
        return solution.predictions(model.noise, rows, model.alpha)

    def limit(side: int, shares: Floats) -> Floats:
        """The prediction interval's lower end, or for `side` −1 its upper end, negated."""
        return np.asarray(side * predictions(shares)[1 if side > 0 else 2])

    is_flat = mean.association(solution, model.encoding, x.name)[2] > model.alpha
    targets = np.where(mean.y.admits(y) & (not is_flat), y, np.nan)
    reading, roots, _ = _crossings(lambda shares: predictions(shares)[0], targets)
    beyond = np.maximum(-roots, roots - 1)
    beyond[beyond <= ROUNDING] = 0
    # All that lie within the data, or else the nearest.
    np.minimum.at(nearest := np.full(len(y), np.inf), reading, beyond)
    reading, roots = (part[beyond == nearest[reading]] for part in (reading, roots))

    lower, upper = np.full(len(roots), -np.inf), np.full(len(roots), np.inf)
    for side in (1, -1):
        # The line may be an end of its own interval, or under its floor, and still is inside.
        own = np.maximum(limit(side, roots), side * y[reading])
        lower[np.isnan(own)] = upper[np.isnan(own)] = np.nan
        of, edges, leaves = _crossings(partial(limit, side), own)
        before = ~leaves & (edges <= roots[of] + ROUNDING)
        after = leaves & (edges >= roots[of] - ROUNDING)
        np.maximum.at(lower, of[before], np.minimum(edges, roots[of])[before])
        np.minimum.at(upper, of[after], np.maximum(edges, roots[of])[after])

    count = np.bincount(reading, minlength=len(y))
    cases = {
        "missing": np.isnan(y),
        "invalid": ~mean.y.admits(y),
        "too_flat": np.isnan(targets),
        "unreachable": count == 0,
        "extrapolated": nearest > 0,
        "several": count > 1,
    }
    answers = {"x": x_at(roots), "lower": x_at(lower), "upper": x_at(upper)}
    status = np.select(list(cases.values()), list(cases), "ok").astype(object)
    return pd.DataFrame(answers, reading), status


def _crossings(
    function: Callable[[Floats], Floats], targets: Floats
) -> tuple[Integers, Floats, Flags]:
    """Each passing of a target, from left to right: which target, where, and whether upwards."""
    values, order = function(GRID), np.argsort(targets)
    ends = np.sort([values[:-1], values[1:]], axis=0)
    starts, stops = np.searchsorted(targets[order], ends)
    counts = np.where(np.isnan(ends[1]), 0, stops - starts)
    cells = np.repeat(np.arange(len(counts)), counts)
    which = order[np.arange(len(cells)) + np.repeat(starts + counts - np.cumsum(counts), counts)]
    left, right, rises = GRID[cells], GRID[cells + 1], values[cells + 1] > values[cells]
    for _ in range(50 if len(cells) else 0):
        middle = (left + right) / 2
        is_past = (function(middle) > targets[which]) == rises
        left, right = np.where(is_past, left, middle), np.where(is_past, middle, right)
    return which, (left + right) / 2, rises
