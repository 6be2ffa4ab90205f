"""What every kind of noise does."""

from collections.abc import Mapping

import numpy as np

from regression_core.arrays import Floats
from regression_core.modelling.rows import Rows
from regression_core.modelling.variables import Variable

# The median error, and how far the interval runs below and above it.
Spread = tuple[Floats, Floats, Floats]


class BaseNoise:
    # Zero on the scale of the fit, where y is never below it.
    floor: float | None = None

    def is_sound(self, x: Mapping[str, Variable]) -> bool:
        """Whether it agrees with the model's x, as it may not in a damaged file."""
        return True

    def takes_check(self, name: str) -> bool:
        return name != "dispersion"

    def prediction_interval(
        self, rows: Rows, fitted: Floats, variance: Floats, alpha: float
    ) -> tuple[Floats, Floats]:
        """On the scale of the fit, about fitted values of this variance. NaN if it has none."""
        return self.limits(fitted, *self.spread(rows, fitted, variance, alpha))

    def spread(self, rows: Rows, fitted: Floats, variance: Floats, alpha: float) -> Spread:
        return (unknown := np.full(len(rows), np.nan)), unknown, unknown

    def limits(
        self, fitted: Floats, error: Floats, below: Floats, above: Floats
    ) -> tuple[Floats, Floats]:
        """They hold the prediction, unless that is under the floor. There the interval keeps its
        upper half, and does not shrink to a certain zero."""
        centre = np.clip(fitted + error, self.floor, None)
        lower = np.clip(np.minimum(centre - below, fitted), self.floor, None)
        return lower, np.maximum(centre + above, fitted)
