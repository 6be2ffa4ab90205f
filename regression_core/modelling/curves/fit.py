"""A named curve's Fit. Its terms are the curve's parameters, with R's `nls` as the textbook."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from regression_core.arrays import quietly
from regression_core.cache import cached
from regression_core.modelling import inference
from regression_core.modelling.design import Design
from regression_core.modelling.estimate import Test
from regression_core.modelling.fit import Fit
from regression_core.modelling.means.curve import Curve, argument_of
from regression_core.modelling.qr import independent_columns, merge
from regression_core.modelling.solution import Solution
from regression_core.phrases import listed

# The curve has been seen to start, and to level off, within this share of its whole change.
NEAR_AN_END = 0.2


@dataclass(frozen=True, eq=False, repr=False)
class CurveFit(Fit):
    """Its `sample` and `factor` are those of a straight line, and `tangent` is its own."""

    @property
    def curve(self) -> Curve:
        assert isinstance(self.mean, Curve)
        return self.mean

    @property
    def shown_order(self) -> list[int]:
        return list(range(len(self.terms)))

    @cached
    def _terms(self, alpha: float) -> pd.DataFrame:
        covariance, factor = self.solution.covariance, self.tangent.factor
        errors = np.sqrt(covariance.variance(Design(np.eye(factor.width))))
        for place in range(factor.width):
            others = merge([np.delete(factor.whole[:, :-1], place, axis=1)])
            if len(independent_columns(others)) == len(factor.kept):  # they can stand in for it
                errors[place] = np.nan
        estimates = self.solution.coefficients[0]
        return inference.table_of(self.curve.parameters, estimates, errors, covariance, alpha)

    @quietly
    def overall_test(self, solution: Solution) -> Test:
        """F against a level line. Other covariances must find the curve's rise clear as well."""
        rss, df = self.tangent.factor.rss, self.tangent.residual_df
        count = len(self.curve.parameters) - 1
        f = max(self.sample.total_squares - rss, 0) / count / (np.float64(rss) / df)
        textbook = float(f), count, float(special.fdtrc(count, df, f))
        if solution.covariance.kind == "classical":
            return textbook
        rise = self.curve.association(solution, self.encoding, self.spec.x[0])
        return max(textbook, rise, key=lambda test: test[2])

    @cached
    def _column_tests(self) -> pd.DataFrame:
        index = pd.Index(self.spec.x, name="column")
        return pd.DataFrame([self.overall_test(self.solution)], index, ["f", "df", "p_value"])

    @property
    def loose(self) -> list[str]:
        """The parameters that the data cannot pin down: those whose margin of error is more than
        all that the data spans, or for one that must be positive, more than itself."""
        terms, y, x = self.terms, self.curve.y, argument_of(self.encoding)
        allowed = terms["estimate"].abs()
        heights = self.curve.parameters[: -len(self.curve.shape.bounds)]
        if not self.curve.shape.levels_off:  # where zero is a value like any other
            return list(terms.index[terms["std_error"].isna()])
        allowed[heights] = np.maximum(y.high - y.low, allowed[heights] / 2)
        margins = terms["upper"] - terms["estimate"]
        for name, own in zip(
            self.curve.shape.bounds, self.curve.bounds(self.encoding), strict=True
        ):
            if own.is_place:
                allowed[name] = x.span / 2
            if np.isclose(terms["estimate"][name], [own.low, own.high], 1e-3, 0).any():
                margins[name] = np.inf
        return list(terms.index[~(margins <= allowed)])

    def _term_notices(self) -> list[str]:
        if not (loose := self.loose):
            return super()._term_notices()
        customary = self.curve.shape.customary
        names = (name + (f" ({customary[name]})" if name in customary else "") for name in loose)
        return [f"The data cannot pin down {listed(names)}: {self._why_loose()}."]

    @quietly
    def _why_loose(self) -> str:
        x, shape = argument_of(self.encoding), self.curve.shape
        name, own = x.column.name, self.solution.coefficients[0, -len(shape.bounds) :]
        if not self.p_values[0] < self.alpha:
            return "this curve is not clearly better than a level line"
        done = self.curve.parts(np.sort(self.rows.x[name]) - x.origin, *own)[0][-1]
        done = done if done[0] <= done[-1] else 1 - done
        if done[-1] < 1 - NEAR_AN_END:
            return f"the curve has not levelled off by the highest {name}. Measure at higher values"
        if done[0] > NEAR_AN_END:
            return f"the curve is well under way by the lowest {name}. Measure at lower values"
        if len(np.unique(done[abs(done - 0.5) < 0.45])) < len(own):
            return f"the curve jumps between neighbouring values of {name}. Measure in between"
        return "the rows are too few or too scattered. Add rows, or choose a simpler curve"
