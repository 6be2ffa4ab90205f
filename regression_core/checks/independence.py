"""Whether errors are alike among rows that belong together, or that follow each other in time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import special

from regression_core.checks.base import Check, Remedy
from regression_core.checks.clusters import likeliest_cluster
from regression_core.modelling.fit import Fit
from regression_core.modelling.order import autocorrelation, orders_of
from regression_core.modelling.rows import at_random
from regression_core.wording.numbers import number, p_equals

SMALLEST_CORRELATION = 0.15
UNORDERED = (
    "Neighbouring rows' errors are alike, but that may come from how the file is sorted: no date "
    "or year shows that its order is one of time."
)


@dataclass(frozen=True)
class Independence(Check):
    """With a `cluster`, `size` is how many times too small a standard error is for ignoring it.
    Otherwise it is the autocorrelation at lag 1, by the column `order` or in the file's order."""

    cluster: str | None = None
    order: str | None = None

    name = "independence"
    title = "Independent errors"
    fault = "errors that go together"
    harm = "If related rows' errors are alike, the textbook's p-values and intervals are too sure."

    @classmethod
    def of(cls, fit: Fit) -> Self:
        kind, serial = fit.errors, fit.uncertainty.departures.serial
        if kind == "cluster":
            allowance = "The p-values and intervals count each group once."
            return cls(False, allowance=allowance, cluster=fit.spec.cluster)
        found = likeliest_cluster(fit)
        # Rows of one date are allowed for together with the order of the dates.
        if found and not (serial and (serial.column == found[0] or found[1] < _widening(fit))):
            return cls(False, *found[1:], cluster=found[0])
        order = serial or [None, *orders_of(fit.source, fit.solution, fit.rows)][-1]
        residuals = fit.rows.weighted(fit.residuals)
        if order:
            periods = np.unique(order.times, return_inverse=True)[1]
            residuals = np.bincount(periods, residuals) / np.sqrt(np.bincount(periods))
        by = order.column if order else None
        lag = autocorrelation(residuals)
        p_value = float(2 * special.ndtr(-abs(lag) * np.sqrt(len(residuals))))
        allowances = {
            "serial": "The p-values and ranges allow for errors that carry over.",
            "hac": "Newey-West errors allow for it in the p-values.",
        }
        check = cls.judged(lag > SMALLEST_CORRELATION, lag, p_value, allowances.get(kind, ""))
        if check.passed and kind == "serial":
            return cls(None, doubt=f"Errors may drift over time. {allowances[kind]}", order=by)
        if not (order or check.passed):
            return cls(None, doubt=UNORDERED)
        return replace(check, order=by)

    def measured(self) -> str:
        if self.allowance and self.cluster:
            return f"You said that rows of the same {self.cluster} belong together."
        if self.cluster:
            return (
                f"Rows of the same {self.cluster} have like errors, which makes a standard error "
                f"up to {number(self.size, 2)} times too small."
            )
        rows = (
            f"From one {self.order} to the next, errors"
            if self.order
            else "Neighbouring rows' errors"
        )
        return f"{rows} correlate at {number(self.size)} ({p_equals(self.p_value)})."

    def why_it_passes(self) -> str:
        if self.size < -SMALLEST_CORRELATION and self.p_value < 0.05:
            return "Errors that alternate only make p-values cautious."
        return super().why_it_passes()

    def remedies(self, fit: Fit) -> Iterator[Remedy]:
        spec = fit.spec
        if self.cluster:
            together = replace(spec, cluster=self.cluster, errors="auto", method="least_squares")
            label = f"Rows of the same {self.cluster} belong together"
            yield Remedy(label, together, is_question=True)


def _widening(fit: Fit) -> float:
    """How many times the textbook's the line's standard error already is, where that is least."""
    jacobian, _ = fit.solution.linearised(fit.rows[at_random(len(fit.rows))])
    own, textbook = (
        s.covariance.variance(jacobian) for s in (fit.solution, fit.uncertainty.textbook)
    )
    # The median-median line has no standard error, so nothing has widened it.
    return float(np.sqrt(min(own[textbook > 0] / textbook[textbook > 0], default=1)))
