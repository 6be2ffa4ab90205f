"""Learning the noise that follows the data, from rows' leave-one-out errors."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from regression_core.arrays import Floats
from regression_core.modelling.noises.empirical import SCORES, Empirical
from regression_core.modelling.piecewise import Piecewise, hats, knots_of
from regression_core.modelling.rows import Rows
from regression_core.modelling.variables import Category, Variable

# Penalties, each worth so many rows: on the centre at a knot, on a step in log scale between knots,
# and on each x's effect times their number. Halving or doubling one moves the score by under 1%.
CENTRE_PENALTY, STEP_PENALTY, X_PENALTY = 2, 10, 16
# At this many rows, Student's quantiles and the errors' own count alike. Student's must fade
# fast, or they blur the sharp edge of skewed errors.
NORMAL_ROWS = 60
# One wild row counts as no more than this many times the usual size.
WILDEST = 8
MOST_LEVELS = 30


def empirical_noise(
    x: Sequence[Variable],
    rows: Rows,
    fitted: Floats,
    errors: Floats,
    stretch: Floats,
    sd: float,
    floor: float,
) -> Empirical:
    """`errors` are unweighted. `fitted` is not leave-one-out, as that would give them away."""
    knots = knots_of(fitted, 1 + max(2, round(len(rows) ** (1 / 3) / 1.1)))
    along, features = hats(fitted, knots), [_Features(v, rows.x[v.name]) for v in x]
    design = np.vstack([along, *(own.columns for own in features)])
    steps = np.diff(np.eye(len(knots), len(design)), axis=0)
    of_x = np.arange(len(design)) >= len(knots)
    penalty = STEP_PENALTY * steps.T @ steps + np.diag(X_PENALTY * of_x.sum() * of_x)
    inverse = np.linalg.inv(design @ design.T + penalty)

    usual = np.mean(np.abs(errors) / stretch) or np.finfo(float).tiny
    errors, scales = errors / usual, stretch
    # The centre is fitted again once the scale has said which rows to trust.
    for _ in range(2):
        centres, rest = _centre(along, errors, scales**-2)
        rest /= stretch
        # Fisher scoring for a log-linear mean of the sizes, whose matrix never changes.
        effects = np.zeros(len(design))
        for _ in range(8):
            excess = np.minimum(np.abs(rest) * np.exp(-effects @ design), WILDEST) - 1
            effects += inverse @ (design @ excess - penalty @ effects)
        scales = stretch * np.exp(effects @ design)
    # Each row is measured by the scale that the other rows give it.
    leverage = np.sum(inverse @ design * design, axis=0)
    z = rest * np.exp(excess * leverage / (1 - leverage) - effects @ design)

    sizes = np.cumsum([len(knots), *(len(own.columns) for own in features)])
    log_scales, *by_x = np.split(effects, sizes[:-1])
    by_number, by_level = {}, {}
    for variable, own, effect in zip(x, features, by_x, strict=True):
        if len(effect) and isinstance(variable, Category):
            by_level[variable.name] = tuple((effect @ own.at_points).tolist())
        elif len(effect):
            by_number[variable.name] = Piecewise.of(own.points, effect @ own.at_points)
    curves = Piecewise.of(knots, usual * centres), Piecewise.of(knots, log_scales)
    quantiles = tuple((usual * _quantiles(z)).tolist())
    return Empirical(
        sd, *curves, by_number, by_level, quantiles, floor if floor > -np.inf else None
    )


class _Features:
    """The standardised columns by which one x may change the scale: its commoner levels, or a
    ramp on each side of its median. `at_points` has their values at each level or corner."""

    def __init__(self, variable: Variable, values: np.ndarray) -> None:
        self.points: Floats
        if isinstance(variable, Category):
            self.points = np.arange(len(variable.levels), dtype=float)
            counts = np.bincount(values[values >= 0], minlength=len(self.points))
            both = np.append(values, self.points) == np.argsort(-counts)[:MOST_LEVELS, None]
        else:
            values = np.where(np.isfinite(values), values, variable.typical)
            self.points = np.unique(np.quantile(values, [0.01, 0.5, 0.99], method="nearest"))
            corners = self.points[:, None]
            both = np.clip(np.append(values, self.points), corners[:-1], corners[1:])
        own = both[:, : len(values)]
        varies = own.min(axis=1) < own.max(axis=1)
        both, own = both[varies], own[varies]
        both = (both - own.mean(axis=1, keepdims=True)) / own.std(axis=1, keepdims=True)
        self.columns, self.at_points = np.hsplit(both, [len(values)])


def _centre(along: Floats, errors: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The errors' mean at each knot, shrunk towards the line, and what that leaves of each row."""
    weighted = along * weights
    penalty = np.diag(CENTRE_PENALTY * weighted.sum(axis=1) / along.sum(axis=1))
    solved = np.linalg.solve(weighted @ along.T + penalty, weighted)
    centres = solved @ errors
    return centres, (errors - centres @ along) / (1 - np.sum(solved * along, axis=0))


def _quantiles(z: Floats) -> Floats:
    n, middle = len(z), np.median(z)
    # The k-th of n has k / (n + 1) of new rows below it. Past the last, tails go on as normal ones.
    seen = np.minimum(np.abs(SCORES), special.ndtri(n / (n + 1)))
    own = np.quantile(z, special.ndtr(np.sign(SCORES) * seen), method="weibull")
    own = middle + (own - middle) * np.maximum(np.abs(SCORES) / seen.clip(1e-9), 1)
    student = z.mean() + z.std() * special.stdtrit(max(n - 2, 1), special.ndtr(SCORES))
    return np.asarray(own + (student - own) / (1 + (n / NORMAL_ROWS) ** 2))
