"""Whether the errors are normal: D'Agostino's omnibus test."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from regression_core.checks.base import Check, Remedy, logarithm, resistant_line
from regression_core.checks.residuals import classic_tests
from regression_core.modelling.fit import Fit
from regression_core.modelling.noises import Empirical
from regression_core.wording.numbers import number, p_equals

SKEW, EXCESS_KURTOSIS = 0.5, 1


@dataclass(frozen=True)
class Normality(Check):
    """`size` is the skew."""

    heavy_tails: bool = False

    name = "normality"
    title = "Normal errors"
    fault = "errors that are not normal"
    harm = "If errors are skewed or often extreme, the range for one new y is wrong."

    @classmethod
    def of(cls, fit: Fit) -> Self:
        tests = classic_tests(fit)
        skew, heavy = tests["skew"], tests["kurtosis"] - 3 > EXCESS_KURTOSIS
        allowance = "The robust line does not rest on this." * fit.method.resists_outliers
        if isinstance(getattr(fit.noise, "inside", fit.noise), Empirical):
            allowance = "The range for one new y follows the errors as they are."
        check = cls.judged(abs(skew) > SKEW or heavy, skew, tests["omnibus_p_value"], allowance)
        return replace(check, heavy_tails=heavy)

    def measured(self) -> str:
        tails, chance = "heavy" if self.heavy_tails else "ordinary", p_equals(self.p_value)
        return f"The errors have skew {number(self.size)} and {tails} tails ({chance})."

    def remedies(self, fit: Fit) -> Iterator[Remedy]:
        if self.size > SKEW:
            yield from logarithm(fit.spec, fit.solution.numeric.y)
        yield from resistant_line(fit.spec)
