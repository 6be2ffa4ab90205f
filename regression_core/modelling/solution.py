"""Terms, a mean and its coefficients: all of a model but its noise."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from regression_core.arrays import Floats, quietly
from regression_core.modelling.design import Design
from regression_core.modelling.encoding import Encoding
from regression_core.modelling.estimate import Estimate
from regression_core.modelling.means import Classes, Logit, Mean, Numeric
from regression_core.modelling.noises import Noise
from regression_core.modelling.rows import Rows, by_row
from regression_core.modelling.spec import check_share


@dataclass(frozen=True, eq=False, kw_only=True)
class Solution(Estimate):
    encoding: Encoding
    mean: Mean

    @classmethod
    def of(cls, encoding: Encoding, mean: Mean, estimate: Estimate) -> "Solution":
        parts = estimate.coefficients, estimate.covariance, estimate.separating
        return cls(*parts, encoding=encoding, mean=mean)

    @property
    def threshold(self) -> float | None:
        return self.mean.threshold if isinstance(self.mean, Logit) else None

    def with_threshold(self, threshold: float) -> "Solution":
        check_share("threshold", threshold)
        return replace(self, mean=self.mean.with_threshold(float(threshold)))

    @property
    def numeric(self) -> Numeric:
        assert isinstance(self.mean, Numeric)
        return self.mean

    @property
    def classes(self) -> Classes:
        assert isinstance(self.mean, Classes)
        return self.mean

    @quietly
    def _by_row(self, work: Callable[[Rows, Design], Floats], rows: Rows) -> Floats:
        blocks = self.encoding.blocks(rows)
        return by_row(lambda block: work(block, self.encoding.design(block)), blocks)

    def expected(self, rows: Rows) -> Floats:
        """y in its own units, or each class's probability. The last axis runs over rows."""
        mean = self.mean
        return self._by_row(lambda b, design: mean.in_all(b, mean.expected(self, design)), rows)

    def predictions(self, noise: Noise, rows: Rows, alpha: float) -> Floats:
        return self._by_row(partial(self.mean.predictions, self, noise, alpha=alpha), rows)

    def fitting_losses(self, rows: Rows) -> Floats:
        return self._by_row(partial(self.mean.fitting_losses, self), rows)

    def fitted(self, rows: Rows) -> Floats:
        """For a number: on the scale of the fit."""
        return self._by_row(lambda _, design: self.numeric.fitted(self, design), rows)

    def residuals(self, rows: Rows) -> Floats:
        """For a number: on the scale of the fit, before any weights."""
        return self._by_row(partial(self.numeric.residuals, self), rows)

    def linearised(self, block: Rows) -> tuple[Design, Floats]:
        """For a number: the Jacobian and the residuals, both weighted."""
        return self.numeric.linearised(self, block, self.encoding.design(block))

    def coverage(self, noise: Noise, rows: Rows, alpha: float) -> float:
        """For a number: the share of rows inside their prediction interval, or NaN if none."""

        def inside(block: Rows, design: Design) -> Floats:
            _, lower, upper, *_ = self.mean.predictions(self, noise, block, design, alpha)
            y = self.numeric.stated(block, block.y)
            return np.where(np.isnan(lower), np.nan, (lower <= y) & (y <= upper))

        return float(self._by_row(inside, rows).mean())


@dataclass(frozen=True, eq=False, kw_only=True)
class Chosen(Solution):
    """A solution that chose its own terms, with what some of its rows get when each is left out."""

    checked: Rows
    left_out: Floats
    # Where it was learned along with the terms.
    noise: Noise | None = None
