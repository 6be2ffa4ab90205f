"""Newey-West, which allows for unequal variance and for correlation between nearby rows."""

import numpy as np

from regression_core.arrays import Floats, sweep
from regression_core.modelling.estimate import Covariance
from regression_core.modelling.qr import Factor, merge, r_factor
from regression_core.modelling.rows import Rows
from regression_core.modelling.solution import Solution


def newey_west(solution: Solution, factor: Factor, rows: Rows) -> Covariance:
    inverse, size = factor.inverse(), solution.encoding.block_size
    lags = int(4 * (len(rows) / 100) ** (2 / 9))

    def meat(start: int) -> Floats:
        # Bartlett's weights are what squaring sums over windows of lags + 1 rows gives.
        stop = start + size
        jacobian, residuals = solution.linearised(rows[max(start - lags, 0) : stop])
        padding = (1 + max(lags - start, 0), lags if stop >= len(rows) else 0)
        running = np.pad(inverse.T @ jacobian * residuals, ((0, 0), padding)).cumsum(axis=1)
        return r_factor((running[:, lags + 1 :] - running[:, : -lags - 1]) / np.sqrt(lags + 1))

    root = inverse @ merge(sweep(meat, range(0, len(rows), size))).T
    return Covariance(root, solution.covariance.df, "hac")
