"""What every kind of noise does."""

from collections.abc import Mapping

import numpy as np

from regression_core.arrays import Floats
from regression_core.modelling.rows import Rows
from regression_core.modelling.variables import Variable


class BaseNoise:
    def is_sound(self, x: Mapping[str, Variable]) -> bool:
        """Whether it agrees with the model's x, as it may not in a damaged file."""
        return True

    def takes_check(self, name: str) -> bool:
        return name != "dispersion"

    def prediction_interval(
        self, rows: Rows, fitted: Floats, variance: Floats, alpha: float
    ) -> tuple[Floats, Floats]:
        """On the scale of the fit, about fitted values of this variance. NaN if it has none."""
        return np.full(len(rows), np.nan), np.full(len(rows), np.nan)
