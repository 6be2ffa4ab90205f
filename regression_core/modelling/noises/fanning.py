"""A forecast's noise: Student's t, with a scale that grows with the distance from the data."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import special

from regression_core.arrays import Floats
from regression_core.modelling.noises.base import BaseNoise, Spread
from regression_core.modelling.piecewise import Piecewise
from regression_core.modelling.rows import Rows
from regression_core.modelling.variables import Number, Variable


@dataclass(frozen=True)
class Fanning(BaseNoise):
    time: str
    # By time: in y's units, or where the model multiplies, as a share of the prediction.
    scale: Piecewise
    is_relative: bool
    df: float
    floor: float | None
    kind: Literal["fanning"] = "fanning"

    def is_sound(self, x: Mapping[str, Variable]) -> bool:
        is_number = isinstance(x.get(self.time), Number)
        return is_number and self.scale.is_sound and min(self.scale.values) >= 0

    def scales(self, rows: Rows, fitted: Floats) -> Floats:
        return self.scale(rows.x[self.time]) * (fitted if self.is_relative else 1)

    def spread(self, rows: Rows, fitted: Floats, variance: Floats, alpha: float) -> Spread:
        margin = -special.stdtrit(self.df, alpha / 2) * self.scales(rows, fitted)
        return np.zeros(1), margin, margin
