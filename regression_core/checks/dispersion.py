"""Whether counts scatter more than chance alone would make them: Pearson's χ²."""

from dataclasses import dataclass
from typing import Self

from scipy import special

from regression_core.checks.base import Check
from regression_core.modelling.departures import SMALLEST_DISPERSION
from regression_core.modelling.fit import Fit
from regression_core.wording.numbers import number, p_equals


@dataclass(frozen=True)
class Dispersion(Check):
    """`size` is χ² over its degrees of freedom."""

    name = "dispersion"
    title = "Scatter by chance alone"
    fault = "more scatter than chance gives"
    harm = "If counts scatter more than chance gives, the textbook's figures are too sure."

    @classmethod
    def of(cls, fit: Fit) -> Self:
        if fit.spec.family == "binomial" and not fit.spec.trials:  # chance sets no scatter
            return cls(None)
        df, size = fit.tangent.residual_df, fit.tangent.residual_sd**2
        allowance = "The p-values and ranges allow for it." * (fit.spec.errors != "classical")
        return cls.judged(
            size > SMALLEST_DISPERSION, size, float(special.chdtrc(df, df * size)), allowance
        )

    def measured(self) -> str:
        chance = p_equals(self.p_value)
        return f"The variance is {number(self.size)} times what chance alone gives ({chance})."
