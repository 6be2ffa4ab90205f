"""The textbook's noise: normal, with one variance for every row of a given weight."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import special

from regression_core.arrays import Floats
from regression_core.modelling.noises.base import BaseNoise, Spread
from regression_core.modelling.rows import Rows


@dataclass(frozen=True)
class Normal(BaseNoise):
    sd: float
    df: int
    kind: Literal["normal"] = "normal"

    def prediction_interval(
        self, rows: Rows, fitted: Floats, variance: Floats, alpha: float
    ) -> tuple[Floats, Floats]:
        """Even about the line, with no floor."""
        _, below, above = self.spread(rows, fitted, variance, alpha)
        return fitted - below, fitted + above

    def spread(self, rows: Rows, fitted: Floats, variance: Floats, alpha: float) -> Spread:
        scatter = self.sd**2 / (1 if rows.weights is None else rows.weights)
        margin = -special.stdtrit(self.df, alpha / 2) * np.sqrt(variance + scatter)
        return np.zeros(1), margin, margin
