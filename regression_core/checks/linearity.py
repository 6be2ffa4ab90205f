"""Whether the relation bends in a way that the model misses: Ramsey's RESET, extended."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Self

import numpy as np
from scipy import special

from regression_core.checks.base import Check, Remedy, logarithm
from regression_core.checks.lack_of_fit import named_curve
from regression_core.modelling.design import Design
from regression_core.modelling.estimate import Estimate
from regression_core.modelling.fit import Fit
from regression_core.modelling.qr import Factor, merge
from regression_core.modelling.rows import Rows, squared_lengths
from regression_core.modelling.terms import Powers
from regression_core.wording.numbers import p_equals, percent

SMALLEST_SHARE = 0.01
HIGHEST_DEGREE = 4
MOST_CROSSED_TERMS = 5


@dataclass(frozen=True)
class Linearity(Check):
    """`size` is what added powers explain of the RSS; `term` is the one that gains most."""

    term: Powers | None = None

    name = "linearity"
    title = "Straight-line relation"
    fault = "a bend"
    harm = "If the relation bends, predictions run high in some places and low in others."

    @classmethod
    def of(cls, fit: Fit) -> Self:
        if not (terms := [term for term in fit.encoding.terms if isinstance(term, Powers)]):
            return cls(None)
        factor = _with_added_powers(fit, terms)
        added, df = factor.kept >= fit.encoding.width, len(fit.rows) - len(factor.kept)
        if not added.any() or df < 2:
            return cls(None)
        explained = np.sum(factor.projected_y[added] ** 2)
        f = explained / added.sum() / (factor.rss / np.float64(df))
        share = explained / (explained + factor.rss)
        check = cls.judged(share > SMALLEST_SHARE, share, special.fdtrc(added.sum(), df, f))
        return replace(check, term=terms[_most_bent(fit, factor, len(terms))])

    @classmethod
    def suits(cls, fit: Fit) -> bool:
        return super().suits(fit) and not fit.spec.curve

    def measured(self) -> str:
        chance = p_equals(self.p_value)
        return f"Added curves explain {percent(self.size)} of the squared error ({chance})."

    def remedies(self, fit: Fit) -> Iterator[Remedy]:
        assert self.term
        spec, x, degree = fit.spec, self.term.column, self.term.degree
        if fit.encoding.is_straight_line and not x.is_time:
            yield from named_curve(fit)
        if degree < HIGHEST_DEGREE and spec.method != "median_median":
            label = f"Add a curve in {x.name}" if degree == 1 else f"Bend {x.name} once more"
            yield Remedy(label, replace(spec, degree={**spec.degree, x.name: degree + 1}))
            if degree == 1:
                cubic = replace(spec, degree={**spec.degree, x.name: 3})
                yield Remedy(f"Add an S-shaped curve in {x.name}", cubic)
        y = fit.solution.numeric.y
        yield from logarithm(spec, y)
        for of_x in logarithm(spec, x):
            yield of_x
            for both in logarithm(of_x.spec, y):
                yield replace(both, label=f"Take the logs of {y.name} and {x.name}")
        yield from _interactions(fit)


def _interactions(fit: Fit) -> Iterator[Remedy]:
    """Among the strongest columns: one whose effect depends on another also looks like a bend."""
    spec, tests = fit.spec, fit.column_tests
    strongest = tests["f"][tests["df"] <= MOST_CROSSED_TERMS].nlargest(3).index
    for a, b in combinations(strongest, 2):
        if {a, b} not in map(set, spec.interactions):
            crossed = replace(spec, interactions=(*spec.interactions, (a, b)))
            yield Remedy(f"Let the effect of {b} depend on {a}", crossed)


def _with_added_powers(fit: Fit, terms: list[Powers]) -> Factor:
    """Add each number's next power, and the fit's square and cube."""
    encoding, width = fit.encoding, fit.encoding.width
    slopes = np.where(np.arange(width) < encoding.intercept, 0, fit.solution.coefficients.ravel())
    slopes /= np.abs(slopes).sum() or 1
    spare = len(terms) + 3
    padded = Estimate(np.pad(fit.solution.coefficients, ((0, 0), (0, spare))))

    def columns(block: Rows) -> Design:
        design = encoding.design(block, spare)
        lines = design.lines
        for column, term in enumerate(terms, -spare):
            span = encoding.lines[term]
            term.write_next(lines[span.start : span.stop], lines[column])
        fitted = slopes @ design.without_last(spare)
        lines[-3] = fitted * fitted
        lines[-2] = lines[-3] * fitted
        lines[-1] = 0
        jacobian, residuals = fit.solution.numeric.linearised(padded, block, design)
        jacobian.lines[-1] = residuals
        return jacobian

    return fit.sample.regression(columns)


def _most_bent(fit: Fit, factor: Factor, count: int) -> int:
    """Which of the added powers explains most on its own."""
    own, added = fit.factor.kept, fit.encoding.width + np.arange(count)
    left = merge([factor.whole[:, [*own, *added, -1]]])[len(own) :]
    powers, residual = left[:, len(own) : -1], left[:, -1]
    gains = (residual @ powers) ** 2 / squared_lengths(powers)
    return int(np.where(np.isin(added, factor.kept), gains, -1).argmax())
