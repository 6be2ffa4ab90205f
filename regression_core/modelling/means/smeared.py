"""The terms add up to y on the scale that predicts it best, and a curve turns that back.

The curve is Duan's smearing, so what is predicted is y's mean. Errors are in y's own units.
"""

from dataclasses import dataclass
from typing import Literal

from regression_core.arrays import Floats
from regression_core.modelling.design import Design
from regression_core.modelling.estimate import Estimate
from regression_core.modelling.means.numeric import Numeric
from regression_core.modelling.piecewise import Piecewise


@dataclass(frozen=True)
class Smeared(Numeric):
    # The power of y that the terms add up to; 0 is its logarithm.
    power: float
    inverse_link: Piecewise
    kind: Literal["smeared"] = "smeared"

    @property
    def is_sound(self) -> bool:
        return self.inverse_link.is_sound and not self.y.log

    def fitted(self, estimate: Estimate, design: Design) -> Floats:
        return self.scaled(self.inverse_link(super().fitted(estimate, design)))
