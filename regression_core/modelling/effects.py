"""How the prediction moves with one x while the others are held."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import special

from regression_core.arrays import Floats, quietly, thinned
from regression_core.cache import cached
from regression_core.modelling.design import Design
from regression_core.modelling.encoding import Encoding
from regression_core.modelling.fit import Fit
from regression_core.modelling.means import Smeared
from regression_core.modelling.noises import Noise
from regression_core.modelling.rows import SCREENED, Rows, at_random
from regression_core.modelling.solution import Solution
from regression_core.modelling.terms import Pair
from regression_core.modelling.variables import Category, Decades, Number, Variable

# Past this many levels, their lines are told by their average.
MOST_LINES = 6
# A pair is worth showing if it has this share of the variation in the sum of the terms.
SMALLEST_PAIR = 0.002


def along(
    encoding: Encoding, name: str, held: Mapping[str, float] | None = None, weight: float = 1
) -> Rows:
    """Made-up rows that run over the whole of one x, and as far as its value in `held`."""
    variable, held = encoding.drawn(name), held or {}
    if isinstance(variable, Category):
        grid: np.ndarray = np.arange(len(variable.levels))
    else:
        value = np.nan_to_num(held.get(name, variable.typical), nan=variable.typical)
        low, high = min(variable.low, value), max(variable.high, value)
        grid = (np.geomspace if variable.log else np.linspace)(low, high, 120)
        if isinstance(variable, Decades):
            grid = np.append(low, np.geomspace(max(low, variable.zero), high, 120)[1:])
        if variable.spacing and encoding.follows(name):
            grid = variable.spacing.between(grid[0], grid[-1])
    return at(encoding, name, grid, held).with_extra("weights", weight)


def at(encoding: Encoding, name: str, values: np.ndarray, held: Mapping[str, float]) -> Rows:
    """Made-up rows with these values of one x, and the others at `held`, or else typical."""
    x = {v.name: np.array([held.get(v.name, v.typical)]) for v in encoding.x}
    return Rows.without_y(x | {name: values})


def few_values(fit: Fit, x: Variable, count: int) -> np.ndarray:
    """The commonest levels, or quantiles over the middle nine tenths of a number's rows."""
    values = thinned(fit.rows.x[x.name], SCREENED)
    values = values[x.admits(values)]
    if isinstance(x, Category):
        counts = np.bincount(values, minlength=len(x.levels))
        return np.sort(np.argsort(-counts, kind="stable")[:count])
    found = np.unique(
        np.quantile([*values, x.typical], np.linspace(0.05, 0.95, count), method="nearest")
    )
    return found if len(found) > 1 else np.array([x.low, x.high])


@cached
def pairs(fit: Fit) -> list[tuple[Variable, ...]]:
    """The pairs of x that matter, by how much their term varies, largest first."""
    design = np.asarray(fit.encoding.design(fit.rows[at_random(len(fit.rows))]))
    variances = {
        term.variables: np.var(fit.solution.coefficients[:, span] @ design[span], axis=1).sum()
        for term, span in fit.encoding.spans.items()
    }
    least = SMALLEST_PAIR * sum(variances.values())
    found = [x for x, variance in variances.items() if len(x) == 2 and variance > least]
    return sorted(found, key=lambda x: -variances[x])


def curve(solution: Solution, noise: Noise, rows: Rows, name: str, alpha: float) -> pd.DataFrame:
    """The prediction columns for made-up rows, indexed by the x that they run along."""
    names, found = solution.mean.prediction_names, solution.predictions(noise, rows, alpha)
    return pd.DataFrame(found.T, pd.Index(rows.x[name], name=name), names)


def partner(encoding: Encoding, name: str) -> Category | None:
    """A category that this number interacts with, so that each level has a line of its own."""
    if isinstance(encoding[name], Number):
        pairs = [term for term in encoding.terms_of(name) if isinstance(term, Pair)]
        for other in (variable for term in pairs for variable in term.variables):
            if isinstance(other, Category):
                return other
    return None


def _free(fit: Fit, name: str) -> set[str]:
    return {name, getattr(partner(fit.encoding, name), "name", name)}


def is_adjusted(fit: Fit, name: str) -> bool:
    """Whether a chart along this x holds other columns fixed."""
    return _free(fit, name) != set(fit.spec.x)


@quietly
def partial_residuals(fit: Fit, name: str) -> Floats:
    """Each row's y as it would be with the other x typical: its residual about that line."""
    free, rows, mean = _free(fit, name), fit.rows, fit.solution.numeric
    if not is_adjusted(fit, name):
        return mean.per_unit(rows, rows.y)
    held = {v.name: np.broadcast_to(v.typical, len(rows)) for v in fit.encoding.x}
    typical = replace(rows, x=held | {name: rows.x[name] for name in free})
    line = fit.solution.fitted(typical)
    residuals = mean.scaled(mean.per_unit(rows, rows.y)) - fit.solution.fitted(rows)
    if isinstance(mean, Smeared) and mean.power < 1:
        # On a lower power of y, errors grow with the prediction, so they move with it.
        ratios = np.where(fit.expected > 0, line / fit.expected, 1)
        residuals = residuals * ratios ** (1 - mean.power)
    return mean.unscaled(line + residuals)


@dataclass(frozen=True)
class Change:
    """A difference in the sum of the terms, with its confidence interval."""

    estimate: float
    lower: float
    upper: float


@quietly
def change(fit: Fit, rows: Rows) -> Change:
    """What a model of one equation does from the first of two rows to the second, seasons aside."""
    step, covariance = np.diff(fit.encoding.design(rows), axis=1), fit.solution.covariance
    for season in fit.encoding.seasons:
        step[fit.encoding.spans[season]] = 0
    estimate = (fit.solution.coefficients @ step).item()
    margin = covariance.margin(Design(step), fit.alpha).item()
    return Change(estimate, estimate - margin, estimate + margin)


@quietly
def lines_by_level(fit: Fit, name: str, by: Category, values: Floats) -> pd.DataFrame:
    """On the scale of the fit, a line for each level whose rows vary enough to give it a slope."""
    spans = pd.Series(fit.rows.x[name]).groupby(fit.rows.x[by.name]).agg(["min", "max"])
    codes = spans.index[spans["min"] < spans["max"]].to_numpy()
    rows = at(fit.encoding, name, np.tile(values, len(codes)), {})
    rows = replace(rows, x={**rows.x, by.name: np.repeat(codes, len(values))})
    return pd.DataFrame(fit.solution.fitted(rows).reshape(len(codes), -1), codes)


@quietly
def average_change(changes: Floats, alpha: float) -> tuple[Change, float]:
    """Over groups, each of which counts once, with the p-value of a t-test against zero."""
    mean, df = float(changes.mean()), len(changes) - 1
    error = np.sqrt(np.sum((changes - mean) ** 2) / df / len(changes))
    margin = float(-special.stdtrit(df, alpha / 2) * error)
    return Change(mean, mean - margin, mean + margin), 2 * special.stdtr(df, -abs(mean) / error)


def correlation(fit: Fit) -> float:
    """Pearson's r of a plain straight line on one x; NaN for any other model."""
    if not fit.encoding.is_straight_line or fit.spec.method != "least_squares":
        return np.nan
    size = np.sqrt(max(fit.metrics["r_squared"], 0))
    return float(np.copysign(size, fit.terms["estimate"].iloc[1]))
