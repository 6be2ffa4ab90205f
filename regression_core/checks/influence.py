"""Whether one row steers the line: Cook's distance, with the row's studentized residual."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import special

from regression_core.checks.base import BY_CHANCE, Check, Remedy, resistant_line
from regression_core.checks.residuals import most_influential, row_measures
from regression_core.modelling.fit import Fit
from regression_core.modelling.qr import FULL_LEVERAGE
from regression_core.wording.numbers import number

COOKS_DISTANCE, OVERWHELMING = 1, 10


@dataclass(frozen=True)
class Influence(Check):
    """`size` is the largest Cook's distance."""

    name = "influence"
    title = "No overbearing rows"
    fault = "an overbearing row"
    harm = "If a single row steers the line, the finding is about that row alone."

    @classmethod
    def of(cls, fit: Fit) -> Self:
        if fit.spec.method != "least_squares":
            return cls(None)
        rows = row_measures(fit)
        if rows["leverage"].max() >= FULL_LEVERAGE:
            return cls(False, np.inf, 0.0)
        if (largest := rows["cooks_distance"].max()) > OVERWHELMING:
            return cls(False, float(largest))
        terms, pulling = len(fit.tangent.factor.kept), rows[rows["cooks_distance"] > COOKS_DISTANCE]
        # A sound row far out in x often has a large distance, so it must also be off the others'
        # line. Bonferroni's correction is shared out by leverage, which adds up to the terms.
        alone = 2 * special.stdtr(len(rows) - terms - 1, -pulling["studentized"].abs().to_numpy())
        p_value = (alone * terms / pulling["leverage"].to_numpy()).min(initial=1)
        return cls.judged(len(pulling) > 0, largest, p_value)

    def measured(self) -> str:
        if self.size == np.inf:
            return "One row alone decides a term: it has leverage 1."
        return f"The largest Cook's distance is {number(self.size)}; over 1 is a strong pull."

    def why_it_passes(self) -> str:
        return BY_CHANCE if self.size > COOKS_DISTANCE else ""

    def remedies(self, fit: Fit) -> Iterator[Remedy]:
        spec = fit.spec
        for huber in resistant_line(spec):
            yield huber
            if fit.encoding.is_straight_line:
                line = replace(huber.spec, method="median_median")
                yield Remedy("Use the median-median line", line)
        top = fit.rows.positions[most_influential(fit, 1)]
        without = replace(spec, leave_out=(*spec.leave_out, *fit.source.frame.index[top].tolist()))
        unit = "line" if fit.source.table else "row"
        yield Remedy(f"Leave out {unit} {fit.source.lines(top)[0]}", without)
