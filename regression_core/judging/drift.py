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
# The same for wild values, which lie beyond the fitted range by more than its whole width.
SMALLEST_WILD = 0.01


@dataclass(frozen=True, eq=False)
class Drift:
    """Shares of the rows in each bin; a category has one more at the end, for new labels."""

    variable: Variable
    cuts: tuple[float, ...]
    then: Floats
    now: Floats
    distance: float
    p_value: float
    wild: float = 0
    wild_p_value: float = 1

    def is_beyond(self, level: float) -> bool:
        has_moved = self.distance > SMALLEST_DRIFT and self.p_value < level
        return has_moved or (self.wild > SMALLEST_WILD and self.wild_p_value < level)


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
        return Drift(variable, (), before, after, float(distance), p_value)
    # Kolmogorov-Smirnov at the stored cuts, which can only understate the distance.
    distance, rows = float(np.abs(np.cumsum(before - after)).max()), int(now.sum())
    p_value = float(special.kolmogorov(distance / np.sqrt(1 / then.sum() + 1 / rows)))
    (low, high), cuts = variable.wild_beyond, np.array(fitted.cuts)
    wild = int(np.sum((values < low) | (values > high)))
    wild_then = int(then[:-1] @ (cuts <= low) + then[1:] @ (cuts >= high))
    rarity = more_often(wild, rows, wild_then, int(then.sum()))
    return Drift(variable, fitted.cuts, before, after, distance, p_value, wild / rows, rarity)


def more_often(now: int, of_now: int, then: int, of_then: int) -> float:
    """The p-value of Fisher's one-sided test that something has become commoner."""
    if not now:
        return 1.0
    from scipy.stats import hypergeom

    return float(hypergeom(of_now + of_then, now + then, of_now).sf(now - 1))


def _least_likely_level(then: Integers, fitted: int, now: Integers) -> float:
    """Fisher's exact test of each level against the rest, with Bonferroni's correction."""
    from scipy.stats import hypergeom

    chance = hypergeom(fitted + now.sum(), then + now, now.sum())
    return float(min(2 * len(now) * np.minimum(chance.cdf(now), chance.sf(now - 1)).min(), 1))
