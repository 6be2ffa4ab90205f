"""Carrying on a series that has no season: exponential smoothing, with three views of its trend.

They are half the slope so far (the Theta method), all of it, and Gardner's damped trend. The
constants were chosen on series of the M3 competition.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from regression_core.arrays import Floats, Integers

ALPHAS = 0.02, 0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.0
# For the damped trend: the slope's share of the level's correction, and the damping.
BETAS, PHIS = (0.02, 0.1, 0.3), (0.8, 0.9, 0.97)
PRIORS = np.array([1, 1, 1.5])
# In lengths of the series: how far ahead the views are tried, and how long the first two last.
TRIED, LASTING = 0.1, 4
# Past errors count as much as the theory's where this many fit end to end in the series.
ENOUGH_ERRORS = 12
# How much faster than a random walk the variance grows over the series' length: slopes change.
SLOPE_DOUBT = 3


def holt(y: Floats, alpha: Floats, beta: Floats, phi: Floats, slope: Floats) -> Floats:
    """The level and the slope after each period, with a column for each set of parameters.

    statsmodels' `Holt` is the same recursion, for one set at a time.
    """
    # The first level is smoothed backwards from the early values, less their trend.
    early = np.arange(min(len(y), 50))[:, None]
    weights = (1 - alpha) ** early
    level = np.sum(weights * (y[early] - slope * (early + 1)), axis=0) / weights.sum(axis=0)
    states = np.empty((2, len(y), len(alpha)))
    for period, value in enumerate(y):
        slope = phi * slope
        correction = alpha * (value - level - slope)
        level, slope = level + slope + correction, slope + beta * correction
        states[:, period] = level, slope
    return states


@dataclass(frozen=True, eq=False)
class View:
    """The level and the slope after each period. Each step ahead multiplies the slope by `phi`."""

    levels: Floats
    slopes: Floats
    phi: float
    alpha: float

    @classmethod
    def of(cls, y: Floats, sizes: Floats, slope: float, *, is_damped: bool) -> "View":
        """Averaged over a grid of parameters, each weighted by its likelihood."""
        grid = product(ALPHAS, BETAS, PHIS) if is_damped else product(ALPHAS, [0], [1])
        alpha, beta, phi = np.array(list(grid)).T
        levels, slopes = holt(y, alpha, beta, phi, np.full(len(alpha), slope))
        errors = (y[1:, None] - levels[:-1] - phi * slopes[:-1]) / sizes[:-1, None]
        belief = _shares(np.sum(errors**2, axis=0), len(y) / 2)
        return cls(levels @ belief, slopes @ belief, float(phi @ belief), float(alpha @ belief))

    def ahead(self, steps: Floats | int, origins: Integers | int) -> Floats:
        faded = self.phi * (1 - self.phi**steps) / (1 - self.phi)
        return np.asarray(self.levels[origins] + self.slopes[origins] * faded)


@dataclass(frozen=True, eq=False)
class Smoother:
    """`sizes` are what each period's errors are in proportion to."""

    y: Floats
    sizes: Floats
    views: list[View]

    @classmethod
    def of(cls, y: Floats, sizes: Floats) -> "Smoother":
        slopes, phi, views = _slopes_so_far(y), 1 - 1 / (LASTING * len(y)), []
        for share in (0.5, 1):
            drifting = View.of(y, sizes, share * slopes[-1], is_damped=False)
            views.append(View(drifting.levels, share * slopes, phi, drifting.alpha))
        early = slopes[min(len(y) - 1, max(9, len(y) // 5))]
        return cls(y, sizes, [*views, View.of(y, sizes, early, is_damped=True)])

    @property
    def _furthest(self) -> int:
        return max(2, round(TRIED * len(self.y)))

    def _errors(self, steps: int) -> Floats:
        """Each view's from each origin, scaled so that later ones count for more."""
        origins = np.arange(min(3, len(self.y) - steps - 1), len(self.y) - steps)
        errors = self.y[origins + steps] - [view.ahead(steps, origins) for view in self.views]
        return np.asarray(errors / self.sizes[origins] * np.sqrt(origins / origins.mean()))

    @cached_property
    def weights(self) -> Floats:
        found = PRIORS * _shares(np.mean(self._errors(self._furthest) ** 2, axis=1), 2)
        return np.asarray(found / found.sum())

    def ahead(self, steps: Floats | int, origins: Integers | int = -1) -> Floats:
        return np.asarray(self.weights @ [view.ahead(steps, origins) for view in self.views])

    def variances(self, steps: Floats) -> Floats:
        """Of the errors so many steps past the end, in y's units.

        They lie between what the series' own past forecasts missed by, and the theory's.
        """
        count, far = len(self.y), self._furthest
        tried = np.unique(np.geomspace(1, far, 12).round().astype(int))
        seen = np.array([np.mean((self.weights @ self._errors(h)) ** 2) for h in tried])
        alpha = self.weights @ [view.alpha for view in self.views]
        theory = seen[0] * (1 + alpha**2 * (tried - 1))
        trust = 1 / (1 + ENOUGH_ERRORS * tried / count)
        gains = np.maximum.accumulate(seen**trust * theory ** (1 - trust)) - seen[0]
        gain = np.interp(steps, tried, gains) * np.maximum((steps - 1) / (far - 1), 1)
        own = (seen[0] + gain * (1 + SLOPE_DOUBT * steps / count)) * self.sizes[-1] ** 2
        apart = [(view.ahead(steps, -1) - self.ahead(steps)) ** 2 for view in self.views]
        return np.asarray(own + self.weights @ apart)


def _shares(squares: Floats, power: float) -> Floats:
    """Larger for smaller squared errors."""
    found = ((squares.min() + 1e-300) / (squares + 1e-300)) ** power
    return np.asarray(found / found.sum())


def _slopes_so_far(y: Floats) -> Floats:
    """Of the least-squares line up to each period, leaning a little to the later ones."""
    t, rise = np.arange(len(y), dtype=float), y - y[0]
    n, st, sy, stt, sty = (np.cumsum(np.sqrt(t + 1) * v) for v in (1, t, rise, t * t, t * rise))
    return np.append(0, (n * sty - st * sy)[1:] / (n * stt - st * st)[1:])
