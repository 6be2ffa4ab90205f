"""HC3, which does not assume equal variance, and its stricter form for far-out rows."""

import numpy as np

from regression_core.arrays import Floats, sweep
from regression_core.errors import RegressionError
from regression_core.modelling.covariances.sandwich import Sandwich
from regression_core.modelling.design import Design, r_of_all
from regression_core.modelling.qr import FULL_LEVERAGE
from regression_core.modelling.rows import Rows


def hc3(sandwich: Sandwich, *, as_hc4: bool = False) -> Floats:
    """With `as_hc4`, rows of over twice the mean leverage are discounted as in Cribari-Neto's HC4
    (2004), and one that decides a term alone, showing nothing of its scatter, gets the usual one.
    """
    mean_leverage = sandwich.inverse.shape[1] / len(sandwich.rows)

    def of_block(block: Rows) -> Design:
        jacobian, residuals = sandwich.linearised(block)
        leverage = jacobian.squared_lengths(sandwich.inverse.T)
        room, is_alone = np.abs(1 - leverage), leverage > FULL_LEVERAGE
        if as_hc4:
            far = np.flatnonzero(leverage > 2 * mean_leverage)
            power = np.minimum(leverage[far] / mean_leverage, 4) / 2 - 1
            # At most twice HC3's score, or a single row could triple every range.
            room[far] *= np.maximum(room[far] ** power, 0.5)
        elif is_alone.any():
            raise RegressionError(
                "HC3 errors cannot be worked out, because one row alone decides a term, as when "
                "a category has a level with a single row. Leave that row out, or use automatic "
                "errors."
            )
        return (jacobian * np.where(is_alone, sandwich.sd, residuals / room)).reduced()

    scores = r_of_all(sweep(of_block, sandwich.solution.encoding.blocks(sandwich.rows)))
    root = scores @ sandwich.inverse
    return root.T @ root
