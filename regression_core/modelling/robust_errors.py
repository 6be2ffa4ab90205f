"""Covariances that do not assume equal spread (HC3) or independent rows (Newey-West)."""

from dataclasses import replace

import numpy as np

from regression_core.arrays import Floats, sweep
from regression_core.errors import RegressionError
from regression_core.modelling.qr import Factor, merge, r_factor
from regression_core.modelling.rows import Rows, squared_lengths
from regression_core.modelling.solution import Solution
from regression_core.modelling.spec import Errors

FULL_LEVERAGE = 1 - 1e-9


def newey_west_lags(rows: int) -> int:
    return int(4 * (rows / 100) ** (2 / 9))


def with_errors(errors: Errors, solution: Solution, factor: Factor, rows: Rows) -> Solution:
    """The least-squares solution with the covariance asked for. `rows` are in the file's order."""
    if errors == "classical":
        return solution
    inverse = factor.inverse()
    lags = newey_west_lags(len(rows))

    def influences(block: Rows) -> tuple[Floats, Floats]:
        orthonormal = inverse.T @ block.weighted(block.design())
        return orthonormal * block.weighted(solution.residuals(block)), orthonormal

    def hc3(start: int) -> Floats:
        scores, orthonormal = influences(rows[start : start + rows.block_size])
        leverage = squared_lengths(orthonormal)
        if leverage.max() > FULL_LEVERAGE:
            raise RegressionError(
                "HC3 errors cannot be worked out, because one row alone decides a term, as when "
                "a category has a level with a single row. Leave that row out, or use classical "
                "errors."
            )
        return r_factor(scores / (1 - leverage))

    def newey_west(start: int) -> Floats:
        # Bartlett's weights are what squaring sums over windows of lags + 1 rows gives.
        stop = start + rows.block_size
        scores, _ = influences(rows[max(start - lags, 0) : stop])
        padding = (1 + max(lags - start, 0), lags if stop >= len(rows) else 0)
        running = np.pad(scores, ((0, 0), padding)).cumsum(axis=1)
        return r_factor((running[:, lags + 1 :] - running[:, : -lags - 1]) / np.sqrt(lags + 1))

    starts = range(0, len(rows), rows.block_size)
    filling = merge(sweep(hc3 if errors == "hc3" else newey_west, starts))
    return replace(solution, root=inverse @ filling.T)
