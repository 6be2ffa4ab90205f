"""How the prediction moves with one x while the others are held."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from regression_core.arrays import Floats, quietly
from regression_core.modelling.encoding import Encoding
from regression_core.modelling.fit import Fit
from regression_core.modelling.rows import Rows, by_row
from regression_core.modelling.variables import Category, Number

MOST_LINES = 6


def along(
    encoding: Encoding, name: str, held: Mapping[str, float] | None = None, weight: float = 1
) -> Rows:
    """Made-up rows that run over the whole of one x, and as far as its value in `held`."""
    variable, held = encoding[name], held or {}
    if isinstance(variable, Category):
        grid: np.ndarray = np.arange(len(variable.levels))
    else:
        value = held.get(name, variable.typical)
        spaced = np.geomspace if variable.log else np.linspace
        grid = spaced(min(variable.low, value), max(variable.high, value), 120)
    return replace(at(encoding, name, grid, held), weights=np.full(len(grid), weight))


def at(encoding: Encoding, name: str, values: np.ndarray, held: Mapping[str, float]) -> Rows:
    """Made-up rows with these values of one x, and the others at `held`, or else typical."""
    x = {v.name: np.array([held.get(v.name, v.typical)]) for v in encoding.x}
    return Rows.without_y(encoding, x | {name: values})


def partner(encoding: Encoding, name: str) -> Category | None:
    """A category that this number interacts with, so that each level has a line of its own."""
    for pair in encoding.interactions:
        if name in pair and isinstance(encoding[name], Number):
            other = encoding[pair[pair[0] == name]]
            if isinstance(other, Category) and len(other.levels) <= MOST_LINES:
                return other
    return None


def _holding(rows: Rows, free: set[str]) -> Rows:
    """The same rows with every x typical, but for those named."""
    held = {v.name: np.broadcast_to(v.typical, len(rows)) for v in rows.encoding.x}
    return replace(rows, x=held | {name: rows.x[name] for name in free})


@quietly
def adjusted_y(fit: Fit, name: str) -> Floats:
    """Each row's y as it would be with the other x typical: its residual about that line."""
    free = {name, getattr(partner(fit.encoding, name), "name", name)}
    if free == set(fit.spec.x):
        return fit.rows.y

    def of_block(block: Rows) -> Floats:
        return np.asarray(fit.solution.coefficients[0] @ _holding(block, free).design())

    return fit.encoding.y_number.unscaled(by_row(of_block, fit.rows.blocks()) + fit.residuals)


@dataclass(frozen=True)
class Change:
    """A difference in y on the scale of the fit, with its interval."""

    estimate: float
    lower: float
    upper: float


@quietly
def change(fit: Fit, rows: Rows) -> Change:
    """What the line does from the first of two rows to the second."""
    step, solution = np.diff(rows.design(), axis=1), fit.solution
    estimate, error = solution.coefficients[0] @ step, np.sqrt(solution.line_variance(step))
    reach = solution.critical_value(fit.spec.alpha) * error
    found = estimate, estimate - reach, estimate + reach
    return Change(*(float(value[0]) for value in found))


def correlation(fit: Fit) -> float:
    """Pearson's r of a plain straight line on one x; NaN for any other model."""
    if not fit.encoding.is_straight_line or fit.spec.method != "least_squares":
        return np.nan
    size = np.sqrt(max(fit.metrics["r_squared"], 0))
    return float(np.copysign(size, fit.solution.coefficients[0, 1]))
