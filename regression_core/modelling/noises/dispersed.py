"""The scatter of counts and shares: so many times chance's own, plus a doubt about each row's rate.

Where chance alone gives a variance v, y has `factor` · v + `excess` · v². For counts, the first
part is the quasi-Poisson model's and the second the negative binomial's.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import special

from regression_core.arrays import Floats
from regression_core.modelling.noises.base import BaseNoise
from regression_core.modelling.noises.drifting import Drift
from regression_core.modelling.rows import Rows
from regression_core.modelling.variables import Variable

# A whole number is spread evenly up to the next, which makes it continuous and adds these.
HALF, TWELFTH = 0.5, 1 / 12
CLEARLY_LESS = 0.001

Shape = Literal["gamma", "beta"]


@dataclass(frozen=True)
class Dispersed(BaseNoise):
    """Its interval is in y's own units, and is that of a gamma or a beta of the same variance."""

    factor: float
    excess: float
    # Of the two above; None where they were not learned.
    df: float | None
    kind: Shape
    # Of the link, beyond the dates of a short series.
    drift: Drift | None = None

    @classmethod
    def of(
        cls, residuals: Floats, room: Floats, chance: Floats, is_counted: bool, kind: Shape
    ) -> "Dispersed":
        """By the normal pseudo-likelihood, from Pearson residuals, 1 less their leverage, and the
        variances that chance alone gives. Counts get less than that only on clear evidence."""
        df, squares = float(room.sum()), residuals**2 / room.clip(1e-3)
        is_free = not is_counted or special.chdtr(df, residuals @ residuals) < CLEARLY_LESS
        ratios = np.append(0, np.geomspace(0.01, 1000, 21) / np.median(chance))
        shapes = 1 + ratios[:, None] * chance
        factors = np.maximum(squares / shapes @ room / df, 1e-300 if is_free else 1)
        variances = factors[:, None] * shapes
        best = np.argmin((np.log(variances) + squares / variances) @ room)
        factor, excess = float(factors[best]), float(factors[best] * ratios[best])
        return cls(factor, excess, None if (factor, excess) == (1, 0) else max(df, 1), kind)

    def is_sound(self, x: Mapping[str, Variable]) -> bool:
        return not self.drift or self.drift.is_sound(x)

    def takes_check(self, name: str) -> bool:
        return name not in ("normality", "equal_variance")

    def prediction_interval(
        self, rows: Rows, fitted: Floats, variance: Floats, alpha: float
    ) -> tuple[Floats, Floats]:
        tail = special.ndtr(special.stdtrit(self.df, alpha / 2)) if self.df else alpha / 2
        tails, size = np.array([[tail], [1 - tail]]), rows.sizes
        most = np.inf if self.kind == "gamma" else 1 if size is None else size
        chance = fitted * (1 - fitted / most)
        scatter = chance * (self.factor + (self.excess + variance) * chance)
        if self.kind == "beta" and size is None:
            # Shares that are exactly 0 or 1 are common, and no beta quite reaches them.
            lower, upper = _beta_quantiles(fitted, scatter, tails)
            near = 0.05 * (upper - lower)
            return np.where(lower < near, 0, lower), np.where(1 - upper < near, 1, upper)
        mean, scatter = fitted + HALF, scatter + TWELFTH
        if self.kind == "gamma":
            limits = special.gammaincinv(mean**2 / scatter, tails) * scatter / mean
        else:
            limits = (most + 1) * _beta_quantiles(
                mean / (most + 1), scatter / (most + 1) ** 2, tails
            )
        lower, upper = np.minimum(np.floor(limits), most)
        return lower, upper


def _beta_quantiles(mean: Floats, variance: Floats, tails: Floats) -> Floats:
    precision = np.clip(mean * (1 - mean) / variance - 1, 0.1, 1e12)
    return np.asarray(special.betaincinv(mean * precision, (1 - mean) * precision, tails))
