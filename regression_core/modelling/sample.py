"""The rows that a model learns from, and their least-squares factor."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regression_core.arrays import Floats, sweep
from regression_core.cache import Cache, cached
from regression_core.modelling.design import Design, r_of_all
from regression_core.modelling.encoding import Encoding
from regression_core.modelling.qr import Factor
from regression_core.modelling.rows import Rows, by_row

# y as the solver sees it.
Target = Callable[[Rows], Floats]


@dataclass(frozen=True, eq=False)
class Sample:
    """Each block keeps its reduced design, so samples that share blocks share that work."""

    encoding: Encoding
    target: Target
    blocks: list[Rows]
    cache: Cache = field(default_factory=Cache, repr=False)

    def __len__(self) -> int:
        return sum(map(len, self.blocks))

    @property
    @cached
    def factor(self) -> Factor:
        key = self.encoding, self.target

        def of_block(block: Rows) -> Design:
            return block.cache.get("r", key, lambda: self.reduced(block))

        sweep(of_block, [b for b in self.blocks if b.cache.peek("r", key) is None], share=0.4)
        return Factor.of(r_of_all([of_block(block) for block in self.blocks]))

    def reduced(self, block: Rows) -> Design:
        """A block's design and y, in the fewest rows."""
        columns = self.encoding.design(block, spare=1)
        columns.lines[-1] = self.target(block)
        return block.weighted(columns).reduced()

    def of(self, blocks: list[Rows]) -> "Sample":
        """Other rows, for the same model."""
        return replace(self, blocks=blocks, cache=Cache())

    def by_row(self, work: Callable[[Rows], NDArray[Any]]) -> NDArray[Any]:
        return by_row(work, self.blocks)

    def regression(self, columns: Callable[[Rows], Design]) -> Factor:
        """The last of these columns, on the others, from their cross-products. Those take a
        quarter of a QR's time and keep half of its digits: enough for a test, or for a start."""
        gram = np.sum(sweep(lambda block: columns(block).gram(), self.blocks), axis=0)
        return Factor.of_cross_products(gram)

    @property
    def residual_df(self) -> int:
        return len(self) - len(self.factor.kept)

    @property
    def residual_sd(self) -> float:
        """About the least-squares line."""
        return float(np.sqrt(self.factor.rss / self.residual_df))

    @property
    def total_squares(self) -> float:
        """About the mean; about zero where there is no intercept, as in R."""
        return float(np.sum(self.factor.whole[self.encoding.intercept :, -1] ** 2))

    @property
    def is_exact(self) -> bool:
        """Whether the least-squares residuals are only rounding."""
        return self.factor.rss <= 1e-26 * self.total_squares


@dataclass(frozen=True, eq=False, kw_only=True)
class Tangent(Sample):
    """The least-squares problem that stands in for a curved mean near some coefficients.

    Its factor is that of the weighted Jacobian, and its solution is one Gauss-Newton step on.
    """

    # A block's Jacobian and residuals at those coefficients, both weighted.
    linearised: Callable[[Rows], tuple[Design, Floats]]
    coefficients: Floats

    @property
    @cached
    def factor(self) -> Factor:
        return Factor.of(r_of_all(sweep(self.reduced, self.blocks)))

    def reduced(self, block: Rows) -> Design:
        jacobian, residuals = self.linearised(block)
        return jacobian.between([], [self.coefficients @ jacobian + residuals]).reduced()
