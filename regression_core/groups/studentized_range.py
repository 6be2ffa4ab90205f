"""SciPy's studentized range on the scale of t, with a bound on how often it is integrated."""

import warnings
from math import comb, sqrt

import numpy as np
from numpy.polynomial import Chebyshev
from scipy import special

from regression_core.arrays import Floats

# Below this, SciPy's integral is mostly its own error.
SMALLEST_P_VALUE = 1e-9


def critical_values(alpha: float, groups: int, df: Floats) -> Floats:
    """Each takes a fifth of a second, so many are read off a curve through a few exact ones."""

    def exact(df: Floats) -> Floats:
        return _integrated("isf", alpha, groups, df) / sqrt(2)

    distinct, which = np.unique(df.round(9), return_inverse=True)
    nodes = 3 if distinct[0] >= 50 else 6
    if len(distinct) <= nodes:
        return exact(distinct)[which]
    # The logarithm is nearly a straight line in 1 / df.
    domain = 1 / distinct[-1], 1 / distinct[0]
    curve = Chebyshev.interpolate(lambda inverse: np.log(exact(1 / inverse)), nodes - 1, domain)
    return np.asarray(np.exp(curve(1 / df)))


def p_values(statistics: Floats, groups: int, df: Floats) -> Floats:
    """Far out in the tail these are Bonferroni's, which are never too small."""
    found: Floats = 2 * comb(groups, 2) * special.stdtr(df, -statistics)
    near = found > SMALLEST_P_VALUE
    tails = _integrated("sf", statistics[near] * sqrt(2), groups, df[near])
    found[near] = np.minimum(tails, found[near])
    return found


def _integrated(function: str, at: float | Floats, groups: int, df: Floats) -> Floats:
    from scipy.integrate import IntegrationWarning
    from scipy.stats import studentized_range

    # It warns where an integral is next to zero, and so of no weight.
    with warnings.catch_warnings(action="ignore", category=IntegrationWarning):
        return np.asarray(getattr(studentized_range, function)(at, groups, df))
