"""HC3, which does not assume equal variance."""

from regression_core.arrays import Floats, sweep
from regression_core.errors import RegressionError
from regression_core.modelling.estimate import Covariance
from regression_core.modelling.qr import FULL_LEVERAGE, Factor, merge, r_factor
from regression_core.modelling.rows import Rows, squared_lengths
from regression_core.modelling.solution import Solution


def hc3(solution: Solution, factor: Factor, rows: Rows) -> Covariance:
    inverse = factor.inverse()

    def meat(block: Rows) -> Floats:
        jacobian, residuals = solution.linearised(block)
        orthonormal = inverse.T @ jacobian
        leverage = squared_lengths(orthonormal)
        if leverage.max() > FULL_LEVERAGE:
            raise RegressionError(
                "HC3 errors cannot be worked out, because one row alone decides a term, as when "
                "a category has a level with a single row. Leave that row out, or use classical "
                "errors."
            )
        return r_factor(orthonormal * (residuals / (1 - leverage)))

    root = inverse @ merge(sweep(meat, solution.encoding.blocks(rows))).T
    return Covariance(root, solution.covariance.df, "hc3")
