"""Whether a named curve has the wrong shape: the F test of lack of fit, against pure error."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import special

from regression_core.checks.base import Check, Remedy
from regression_core.modelling.curves.likeliest import likeliest_curve
from regression_core.modelling.curves.shapes import SHAPES
from regression_core.modelling.design import Design
from regression_core.modelling.fit import Fit
from regression_core.modelling.piecewise import hats, knots_of
from regression_core.modelling.rows import Rows, at_random
from regression_core.wording.numbers import p_equals, percent

# With fewer repeats of an x than this share of the rows, a broken line on some knots is the rival.
REPLICATED, KNOTS = 0.25, 5
# Replicates can agree so closely that a trifle is beyond chance.
SMALLEST_MISS = 0.03


@dataclass(frozen=True)
class LackOfFit(Check):
    """`size` is the curve's RMS distance from a freer shape, over the SD of y."""

    has_replicates: bool = False

    name = "lack_of_fit"
    title = "No lack of fit"
    fault = "a shape that the curve misses"
    harm = "If the curve has the wrong shape, its parameters and what is read off it are biased."

    @classmethod
    def of(cls, fit: Fit) -> Self:
        rss, df = fit.tangent.factor.rss, fit.tangent.residual_df
        values, which = np.unique(fit.rows.x[fit.spec.x[0]], return_inverse=True)
        has_replicates = len(values) <= (1 - REPLICATED) * len(which)
        if has_replicates:
            weights = fit.rows.weighted(np.ones(len(which))) ** 2
            means = np.bincount(which, weights * fit.residuals) / np.bincount(which, weights)
            left, left_df = weights @ (fit.residuals - means[which]) ** 2, len(which) - len(values)
        else:
            left, left_df = _about_a_broken_line(fit)
        if not df > left_df > 0:
            return cls(None, doubt=f"There are too few values of {fit.spec.x[0]} to tell.")
        f = max(rss - left, 0) / (df - left_df) / (np.float64(left) / left_df)
        miss = np.sqrt(max(rss - left, 0) / fit.sample.total_squares)
        check = cls.judged(miss > SMALLEST_MISS, miss, special.fdtrc(df - left_df, left_df, f))
        return replace(check, has_replicates=has_replicates)

    @classmethod
    def suits(cls, fit: Fit) -> bool:
        return bool(fit.spec.curve)

    def measured(self) -> str:
        rival = "the means of the replicates" if self.has_replicates else "a freer line"
        chance = p_equals(self.p_value)
        return f"The curve misses {rival} by {percent(self.size)} of the SD of y ({chance})."

    def remedies(self, fit: Fit) -> Iterator[Remedy]:
        yield from named_curve(fit)
        yield Remedy("Use the flexible model", fit.spec.of_kind(method="flexible"))


def named_curve(fit: Fit) -> Iterator[Remedy]:
    spec = fit.cache.get(likeliest_curve, None, lambda: likeliest_curve(fit.source, fit.spec))
    if spec and spec.curve and spec.curve != fit.spec.curve:
        yield Remedy(f"Use {SHAPES[spec.curve].noun}", spec)


def _about_a_broken_line(fit: Fit) -> tuple[float, int]:
    """The RSS and its degrees of freedom, with a broken line added to the curve."""
    (name,) = fit.spec.x
    knots = knots_of(fit.rows.x[name][at_random(len(fit.rows))], min(KNOTS, len(fit.rows) // 4))

    def columns(block: Rows) -> Design:
        jacobian, residuals = fit.solution.linearised(block)
        return jacobian.between([], [*block.weighted(hats(block.x[name], knots)), residuals])

    factor = fit.sample.regression(columns)
    return factor.rss, len(fit.rows) - len(factor.kept)
