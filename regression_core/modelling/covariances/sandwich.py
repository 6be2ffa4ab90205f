"""What the robust covariances share: bread · filling · breadᵀ, in an orthonormal basis."""

from dataclasses import dataclass

import numpy as np

from regression_core.arrays import Floats
from regression_core.modelling.design import Design
from regression_core.modelling.estimate import Covariance, CovarianceKind
from regression_core.modelling.rows import Rows
from regression_core.modelling.solution import Solution


@dataclass(frozen=True, eq=False)
class Sandwich:
    """`rows` were fitted, and are in the file's order. The textbook's filling is sd² I."""

    solution: Solution
    rows: Rows
    # The Jacobian times this has orthonormal columns.
    inverse: Floats
    bread: Floats
    sd: float
    # A resistant line lets no residual count for more than this.
    limit: float = np.inf

    @property
    def textbook_filling(self) -> Floats:
        return self.sd**2 * np.eye(self.inverse.shape[1])

    def linearised(self, block: Rows) -> tuple[Design, Floats]:
        """The Jacobian and the residuals, both weighted."""
        jacobian, residuals = self.solution.linearised(block)
        return jacobian, residuals.clip(-self.limit, self.limit, out=residuals)

    def leverage(self, block: Rows) -> Floats:
        return self.linearised(block)[0].squared_lengths(self.inverse.T)

    def filled(self, filling: Floats, kind: CovarianceKind, df: float | None = None) -> Covariance:
        values, vectors = np.linalg.eigh(filling)
        root = self.bread @ (vectors * np.sqrt(values.clip(0)))
        return Covariance(root, df or self.solution.covariance.df, kind)
