"""Three or more classes."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from regression_core.arrays import Floats, Integers
from regression_core.modelling.means.classes import Classes


@dataclass(frozen=True)
class Multinomial(Classes):
    kind: Literal["multinomial"] = "multinomial"

    def term_names(self, names: list[str]) -> list[str]:
        return [f"{self.y.levels[code]}: {name}" for code in self.modelled for name in names]

    def decided(self, chances: Floats) -> Integers:
        return np.asarray(chances.argmax(axis=0))
