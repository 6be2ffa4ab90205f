"""Newey-West, which allows for unequal variance and for correlation between nearby rows."""

import numpy as np

from regression_core.arrays import Floats, sweep
from regression_core.modelling.covariances.sandwich import Sandwich
from regression_core.modelling.encoding import rows_in_a_block


def lag_count(rows: int) -> int:
    return int(4 * (rows / 100) ** (2 / 9))


def newey_west(sandwich: Sandwich) -> Floats:
    rows, size = sandwich.rows, rows_in_a_block(len(sandwich.inverse))
    lags = lag_count(len(rows))

    def of_block(start: int) -> Floats:
        # Bartlett's weights are what squaring sums over windows of lags + 1 rows gives.
        stop = start + size
        jacobian, residuals = sandwich.linearised(rows[max(start - lags, 0) : stop])
        basis = sandwich.inverse.T @ jacobian
        padding = (1 + max(lags - start, 0), lags if stop >= len(rows) else 0)
        running = np.pad(basis * residuals, ((0, 0), padding)).cumsum(axis=1)
        windows = running[:, lags + 1 :] - running[:, : -lags - 1]
        return np.asarray(windows @ windows.T / (lags + 1))

    return np.asarray(sum(sweep(of_block, range(0, len(rows), size))))
