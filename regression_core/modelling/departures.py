"""Where the residuals depart from the textbook's assumptions, by enough to change its figures.

The tests overlap, and together take the textbook's figures from about 5% of sound samples.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from regression_core.arrays import Floats
from regression_core.columns.source import Source
from regression_core.modelling.covariances.sandwich import Sandwich
from regression_core.modelling.covariances.serial import INFLATION, carries_over
from regression_core.modelling.design import Design, r_of_all
from regression_core.modelling.order import Order, orders_of
from regression_core.modelling.piecewise import hats, knots_of
from regression_core.modelling.qr import FULL_LEVERAGE, Factor
from regression_core.modelling.rows import at_random
from regression_core.modelling.sample import Sample

LEVEL = 0.01
# Less than this share of the variance explained is a trifle: the scatter varies by under 8%.
SMALLEST_SHARE = 0.01
# Below these, a normal 95% interval misses by under one point on either side.
SKEW, EXCESS_KURTOSIS = 0.25, 0.5
DISPERSION_LEVEL, SMALLEST_DISPERSION = 0.05, 1.1


@dataclass(frozen=True, eq=False)
class Departures:
    unequal_variance: bool = False
    # Whether a normal interval about the line is wrong even so.
    misshapen: bool = False
    # The order in which errors carry over, if they do.
    serial: Order | None = None
    # Whether counts scatter more than chance alone would make them.
    overdispersed: bool = False

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def of_counts(self, tangent: Sample, is_counted: bool) -> "Departures":
        """Counts are never a bell, and small ones look uneven even where chance explains them."""
        overdispersed = is_counted and _is_overdispersed(tangent)
        unequal = self.unequal_variance and (overdispersed or not is_counted)
        return Departures(unequal, False, self.serial, overdispersed)

    @classmethod
    def of(cls, source: Source, sandwich: Sandwich) -> "Departures":
        solution, rows = sandwich.solution, sandwich.rows
        some, mean = rows[at_random(len(rows))], solution.numeric
        jacobian, residuals = solution.linearised(some)
        fitted, orders = solution.fitted(some), orders_of(source, solution, rows)
        below_floor = some.weighted(mean.floor - fitted)
        return cls(
            _is_unequal(jacobian, residuals, fitted, sandwich.inverse),
            _is_misshapen(residuals, fitted, below_floor),
            next((order for order in orders if carries_over(sandwich, order)), None),
        )


def _is_overdispersed(tangent: Sample) -> bool:
    """Pearson's χ², at a lenient level: to allow for it needlessly costs little."""
    is_clear = special.chdtrc(tangent.residual_df, tangent.factor.rss) < DISPERSION_LEVEL
    return bool(is_clear and tangent.residual_sd**2 > SMALLEST_DISPERSION)


def _is_unequal(jacobian: Design, residuals: Floats, fitted: Floats, inverse: Floats) -> bool:
    """Whether the scatter follows the line or an x, or is larger in the rows that decide a term."""
    leverage = jacobian.squared_lengths(inverse.T)
    free = leverage < FULL_LEVERAGE
    jacobian, sizes = jacobian.where(free), np.abs(residuals[free]) / np.sqrt(1 - leverage[free])
    if not sizes.any():
        return False
    sizes /= sizes.max()
    # Each row's share in each term's variance. The ratio is HC2's variance over the textbook's.
    shares = (inverse @ inverse.T @ jacobian) ** 2
    shares = shares[shares.any(axis=1)]
    shares /= shares.sum(axis=1, keepdims=True)
    ratios = shares @ sizes**2 / np.mean(sizes**2)
    df = 1 / np.maximum(np.sum(shares**2, axis=1) - 1 / len(sizes), 1e-12)
    # This test matters most for the terms, so it has three times the level.
    beyond_chance = special.chdtrc(df, df * ratios) < 3 * LEVEL / max(len(ratios), 1)
    return bool(
        np.any(beyond_chance & (ratios > INFLATION))
        or _explains(Design(hats(fitted[free], knots_of(fitted, 3))), sizes)
        or _explains(jacobian, sizes)
    )


def _is_misshapen(residuals: Floats, fitted: Floats, below_floor: Floats) -> bool:
    """Whether the errors are not normal, would pass a floor that y never does, or bend."""
    if not (sd := residuals.std()):
        return False
    z = (residuals - residuals.mean()) / sd
    skew, kurtosis = np.mean(z * z * z), np.mean((z * z) ** 2) - 3
    # Jarque and Bera's test rejects too often in its far tail, so it gets a tenth of the level.
    is_not_normal = special.chdtrc(2, len(z) * (skew**2 / 6 + kurtosis**2 / 24)) < LEVEL / 10
    none_below = np.exp(-special.ndtr(below_floor / sd).sum())
    return bool(
        (is_not_normal and (abs(skew) > SKEW or abs(kurtosis) > EXCESS_KURTOSIS))
        or none_below < LEVEL
        or _explains(Design(hats(fitted, knots_of(fitted, 4))), z)
    )


def _explains(columns: Design, values: Floats) -> bool:
    """The F test of a regression, and a share explained that matters."""
    whole = columns.between([np.ones(len(values))], [values - values.mean()])
    factor = Factor.of(r_of_all([whole.reduced()]))
    total, rank = np.sum(factor.whole[1:, -1] ** 2), len(factor.kept) - 1
    if not (rank and (df := len(values) - 1 - rank) > 0 and total):
        return False
    unexplained = min(factor.rss / float(total), 1)
    adjusted = 1 - unexplained * (df + rank) / df
    is_clear = special.betainc(df / 2, rank / 2, unexplained) < LEVEL
    return bool(is_clear and adjusted > SMALLEST_SHARE)
