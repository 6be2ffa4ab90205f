"""What every kind of noise does."""

import numpy as np

from regression_core.arrays import Floats
from regression_core.modelling.estimate import Covariance
from regression_core.modelling.rows import Rows


class BaseNoise:
    def takes_check(self, name: str) -> bool:
        return True

    def prediction_interval(
        self, rows: Rows, fitted: Floats, variance: Floats, covariance: Covariance, alpha: float
    ) -> tuple[Floats, Floats]:
        """On the scale of the fit, about fitted values of this variance. NaN if it has none."""
        return np.full(len(rows), np.nan), np.full(len(rows), np.nan)
