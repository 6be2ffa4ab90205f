"""Whether neighbouring rows' errors are alike: the autocorrelation at lag 1."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import special

from regression_core.arrays import Floats
from regression_core.checks.base import Check, Remedy
from regression_core.modelling.fit import Fit
from regression_core.wording.numbers import number, p_equals

SMALLEST_CORRELATION = 0.15


@dataclass(frozen=True)
class Independence(Check):
    name = "independence"
    title = "Independent errors"
    fault = "errors that follow each other"
    harm = "If neighbouring rows' errors are alike, p-values and intervals are too sure."

    @classmethod
    def of(cls, fit: Fit) -> Self:
        # Sorting by y makes neighbours' residuals alike, unless the order is really that of an x.
        if _is_sorted(fit.rows.y) and not any(
            _is_sorted(fit.rows.x[number.name], 1) for number in fit.encoding.numbers
        ):
            doubt = "The rows are sorted by y, which makes neighbours alike whatever their errors."
            return cls(None, doubt=doubt)
        residuals = fit.rows.weighted(fit.residuals)
        centred = residuals - residuals.mean()
        lag = np.einsum("i,i", centred[1:], centred[:-1]) / np.einsum("i,i", centred, centred)
        p_value = 2 * special.ndtr(-abs(lag) * np.sqrt(len(centred)))
        allowance = "Newey-West errors allow for it in p-values and in the range for the line."
        is_allowed = fit.spec.errors == "hac"
        return cls.judged(abs(lag) > SMALLEST_CORRELATION, lag, p_value, allowance * is_allowed)

    def measured(self) -> str:
        chance = p_equals(self.p_value)
        return f"Neighbouring rows' errors correlate at {number(self.size)} ({chance})."

    def remedies(self, fit: Fit) -> Iterator[Remedy]:
        if fit.spec.method == "least_squares":
            yield Remedy("Use Newey-West errors", replace(fit.spec, errors="hac"))


def _is_sorted(values: Floats, share: float = 0.9) -> bool:
    """Whether this share of the steps go one way. Below 1, that includes sorting within groups."""
    up, down = np.sum(values[1:] > values[:-1]), np.sum(values[1:] < values[:-1])
    return bool(max(up, down) >= share * (up + down))
