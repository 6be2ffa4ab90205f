"""Whether an input is distributed as it was when the model was fitted."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from regression_core.arrays import Floats, Integers
from regression_core.columns.kinds import MISSING
from regression_core.modelling.profile import Distribution
from regression_core.modelling.variables import Category, Variable

# The share of the rows that must have moved.
SMALLEST_DRIFT = 0.15


@dataclass(frozen=True, eq=False)
class Drift:
    """Shares of the rows in each bin; a category has one more at the end, for new labels."""

    variable: Variable
    cuts: tuple[float, ...]
    then: Floats
    now: Floats
    distance: float
    p_value: float


def drift_of(variable: Variable, fitted: Distribution, values: np.ndarray) -> Drift | None:
    """None where the new rows have no value at all."""
    then = np.array(fitted.counts)
    if isinstance(variable, Category):
        codes = values[values != MISSING]
        now = np.bincount(np.where(codes < 0, len(then), codes), minlength=len(then) + 1)
        # Labels seen once stand for those that the fitted rows happened to miss (Good-Turing).
        expected, then = np.append(then, np.sum(then == 1)), np.append(then, 0)
    else:
        now = np.array(
            Distribution.between(fitted.cuts, np.sort(values[np.isfinite(values)])).counts
        )
    if not now.sum():
        return None
    before, after = then / then.sum(), now / now.sum()
    if isinstance(variable, Category):
        distance = np.abs(before - after).sum() / 2
        p_value = _least_likely_level(expected, int(then.sum()), now)
    else:
        # Kolmogorov-Smirnov at the stored cuts, which can only understate the distance.
        distance = np.abs(np.cumsum(before - after)).max()
        p_value = special.kolmogorov(distance / np.sqrt(1 / then.sum() + 1 / now.sum()))
    return Drift(variable, fitted.cuts, before, after, float(distance), float(p_value))


def _least_likely_level(then: Integers, fitted: int, now: Integers) -> float:
    """Fisher's exact test of each level against the rest, with Bonferroni's correction."""
    from scipy.stats import hypergeom

    chance = hypergeom(fitted + now.sum(), then + now, now.sum())
    return float(min(2 * len(now) * np.minimum(chance.cdf(now), chance.sf(now - 1)).min(), 1))
