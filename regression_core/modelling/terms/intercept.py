"""The constant."""

from dataclasses import dataclass
from typing import Literal

from regression_core.arrays import Floats
from regression_core.modelling.rows import Values
from regression_core.modelling.sheet import Sheet
from regression_core.modelling.terms.base import BaseTerm


@dataclass(frozen=True)
class Intercept(BaseTerm):
    kind: Literal["intercept"] = "intercept"

    variables = ()
    width = 1

    def write(self, x: Values, out: Floats) -> None:
        out[:] = 1

    def names(self) -> list[str]:
        return ["(Intercept)"]

    def factors(self) -> list[str]:
        return [""]

    def expressions(self, sheet: Sheet) -> list[str]:
        return [""]
