"""log y is the sum of the terms. What it predicts is y's median."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from regression_core.arrays import Floats
from regression_core.modelling.means.numeric import Numeric


@dataclass(frozen=True)
class LogLine(Numeric):
    kind: Literal["log_line"] = "log_line"

    @property
    def is_sound(self) -> bool:
        return self.y.log

    def scaled(self, y: Floats) -> Floats:
        return np.asarray(np.log(y) - self.centre)

    def unscaled(self, scaled: Floats) -> Floats:
        return np.asarray(np.exp(scaled + self.centre))

    def formulas(self, sums: list[str]) -> dict[str, str]:
        return {self.y.name: f"EXP({self.centre!r}+{sums[0]})"}
