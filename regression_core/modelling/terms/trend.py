"""A forecast's level over time: in outline through the fitted dates, and then as it is expected.

Its design column is the level itself, so the coefficient is 1. It is flat past its outer knots.
"""

from dataclasses import dataclass
from typing import Literal

from regression_core.arrays import Floats
from regression_core.errors import RegressionError
from regression_core.modelling.piecewise import Piecewise
from regression_core.modelling.rows import Values
from regression_core.modelling.sheet import Sheet
from regression_core.modelling.terms.base import BaseTerm
from regression_core.modelling.variables import Number


@dataclass(frozen=True)
class Trend(BaseTerm):
    column: Number
    level: Piecewise
    kind: Literal["trend"] = "trend"

    width = 1
    follows_time = True

    @property
    def variables(self) -> tuple[Number]:
        return (self.column,)

    @property
    def is_sound(self) -> bool:
        return self.level.is_sound and self.column.is_time

    def write(self, x: Values, out: Floats) -> None:
        out[0] = self.level(x[self.column.name])

    def names(self) -> list[str]:
        return [f"level({self.column.name})"]

    def expressions(self, sheet: Sheet) -> list[str]:
        raise RegressionError(
            "A forecast has no formula, as it starts from the latest level. Download the table of "
            "the next periods instead, or score a file."
        )
