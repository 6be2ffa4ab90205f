"""y is the sum of the terms."""

from dataclasses import dataclass
from typing import Literal

from regression_core.modelling.means.numeric import Numeric


@dataclass(frozen=True)
class Line(Numeric):
    kind: Literal["line"] = "line"

    @property
    def is_sound(self) -> bool:
        return not self.y.log
