"""y is the sum of the terms."""

from dataclasses import dataclass
from typing import Literal

from regression_core.arrays import Floats
from regression_core.modelling.means.numeric import Numeric


@dataclass(frozen=True)
class Line(Numeric):
    kind: Literal["line"] = "line"

    @property
    def is_sound(self) -> bool:
        return not self.y.log

    def scaled(self, y: Floats) -> Floats:
        return y - self.centre

    def unscaled(self, scaled: Floats) -> Floats:
        return scaled + self.centre

    def formulas(self, sums: list[str]) -> dict[str, str]:
        return {self.y.name: f"{self.centre!r}+{sums[0]}"}
