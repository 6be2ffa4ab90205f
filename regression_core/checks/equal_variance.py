"""Whether the scatter changes with x: Koenker's form of the Breusch-Pagan test."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from regression_core.cache import cached
from regression_core.checks.base import Check, Remedy, logarithm
from regression_core.modelling.design import Design
from regression_core.modelling.fit import Fit
from regression_core.modelling.rows import Rows
from regression_core.wording.numbers import p_equals, percent

SMALLEST_VARIATION = 0.2


@dataclass(frozen=True)
class EqualVariance(Check):
    """`size` is the fitted variances' SD over their mean."""

    name = "equal_variance"
    title = "Equal variance"
    fault = "unequal scatter"
    harm = "If the scatter changes along the line, p-values and ranges are wrong."

    @classmethod
    def of(cls, fit: Fit) -> Self:
        _, p_value, variation = breusch_pagan(fit)
        allowance = ""
        if fit.uncertainty.departures.unequal_variance:
            allowance = "The p-values and ranges allow for it."
        elif fit.spec.errors != "classical":
            allowance = "It was not found to move the p-values or ranges by enough to matter."
        return cls.judged(variation > SMALLEST_VARIATION, variation, p_value, allowance)

    def measured(self) -> str:
        chance = p_equals(self.p_value)
        return f"The error variance changes by {percent(self.size)} with x ({chance})."

    def remedies(self, fit: Fit) -> Iterator[Remedy]:
        yield from logarithm(fit.spec, fit.solution.numeric.y)


@cached
def breusch_pagan(fit: Fit) -> tuple[float, float, float]:
    """The statistic, its p-value, and the fitted variances' SD over their mean."""
    rows, rmse, mean = len(fit.rows), fit.metrics["rmse"], fit.solution.numeric

    def columns(block: Rows) -> Design:
        design = fit.encoding.design(block, spare=1)
        residuals = mean.residuals(fit.solution, block, design.without_last(1))
        design.lines[-1] = (block.weighted(residuals) / rmse) ** 2
        return design if fit.encoding.intercept else design.between([np.ones(len(block))], [])

    factor = fit.sample.regression(columns)
    explained = np.sum(factor.projected_y[1:] ** 2)
    statistic = rows * explained / (explained + factor.rss)
    p_value = special.chdtrc(len(factor.kept) - 1, statistic)
    return float(statistic), float(p_value), float(np.sqrt(explained / rows))
