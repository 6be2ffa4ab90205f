"""The studentized range on the scale of t, for many pairs at once.

SciPy integrates each value apart, which would take 20 minutes for the pairs of 500 groups. Here
the range's tail is tabulated once, and then averaged over the distribution of the estimated SD.
"""

from functools import lru_cache
from math import comb, sqrt
from typing import Any

import numpy as np
from numpy.polynomial import Chebyshev
from scipy import special

from regression_core.arrays import Floats, quietly

# The chance of a wider range, in SDs, is too small for a float.
WIDEST_RANGE = 52
QUADRATURE_NODES = 160
EXACT_CRITICAL_VALUES = 16
BLOCK = 2_000


def p_values(statistics: Floats, groups: int, df: Floats) -> Floats:
    found = np.empty(len(statistics))
    for start in range(0, len(found), BLOCK):
        block = slice(start, start + BLOCK)
        found[block] = _survival(statistics[block, None], groups, df[block, None])
    return found


def critical_values(alpha: float, groups: int, df: Floats) -> Floats:
    """Many are read off a curve through a few exact ones."""
    from scipy.optimize.elementwise import find_root

    def excess(t: Any, df: Any) -> Any:
        return p_values(t, groups, df) - alpha

    def exact(df: Floats) -> Floats:
        # Each lies between that of one t-test and Bonferroni's.
        low, high = (-special.stdtrit(df, alpha / 2 / tests) for tests in (1, comb(groups, 2)))
        return np.asarray(find_root(excess, (low / 2, high * 2), args=(df,)).x)

    distinct, which = np.unique(df.round(9), return_inverse=True)
    if len(distinct) <= EXACT_CRITICAL_VALUES:
        return exact(distinct)[which]
    # The logarithm is nearly a straight line in 1 / df.
    domain, degree = (1 / distinct[-1], 1 / distinct[0]), EXACT_CRITICAL_VALUES - 1
    curve = Chebyshev.interpolate(lambda inverse: np.log(exact(1 / inverse)), degree, domain)
    return np.asarray(np.exp(curve(1 / df)))


def _survival(t: Floats, groups: int, df: Floats) -> Floats:
    """The trapezoid rule over log(s / σ), on nodes about the integrand's peak."""
    width = 1 / np.sqrt(2 * df)
    below, above = 8 * width + 16 / df, 11 * width
    nodes = (below + above) * np.linspace(0, 1, QUADRATURE_NODES) - below
    log_sd = nodes - np.log1p(t**2 / df) / 2
    log_tail = _log_range_survival(groups)(np.minimum(sqrt(2) * t * np.exp(log_sd), WIDEST_RANGE))

    def log_density(log_sd: Floats) -> Floats:
        return df * (log_sd - np.expm1(2 * log_sd) / 2)

    whole = np.exp(log_density(nodes)).sum(axis=1)
    return np.asarray(np.minimum(np.exp(log_density(log_sd) + log_tail).sum(axis=1) / whole, 1))


@lru_cache(maxsize=8)
@quietly
def _log_range_survival(groups: int) -> Any:
    """By w, the log of the chance that so many standard normal values span more than w."""
    from scipy.interpolate import CubicSpline

    ranges, largest = WIDEST_RANGE * np.linspace(0, 1, 600) ** 2, np.arange(-8, 34, 0.1)
    below = special.ndtr(largest)
    density = np.exp(-(largest**2) / 2) * below ** (groups - 1)
    far_below = special.ndtr(largest - ranges[:, None]) / below
    any_far_below = -np.expm1((groups - 1) * np.log1p(-far_below))
    return CubicSpline(ranges, np.log(any_far_below @ density / density.sum()))
