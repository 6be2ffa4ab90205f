"""The x of a named curve, in its own units."""

from dataclasses import dataclass
from typing import Literal

from regression_core.arrays import Floats
from regression_core.modelling.rows import Values
from regression_core.modelling.sheet import Sheet
from regression_core.modelling.terms.base import BaseTerm
from regression_core.modelling.variables import Decades, Number


@dataclass(frozen=True)
class Argument(BaseTerm):
    """x less `origin`. No fitted row but one of zero has less of that than `smallest`."""

    column: Number
    origin: float
    smallest: float
    kind: Literal["argument"] = "argument"

    width = 1

    @property
    def variables(self) -> tuple[Number]:
        return (self.column,)

    @property
    def span(self) -> float:
        return self.column.high - self.column.low

    @property
    def first_order(self) -> list[int]:
        return [0]

    @property
    def drawn(self) -> Number:
        """On a logarithmic axis if it spans two decades, and half the rows crowd at its low end."""
        x = self.column
        if self.origin or x.low < 0 or x.high < max(100 * self.smallest, 8 * x.typical):
            return x
        return Decades(**vars(x), zero=self.smallest / 10)

    def write(self, x: Values, out: Floats) -> None:
        out[0] = x[self.column.name] - self.origin

    def names(self) -> list[str]:
        return [self.column.name]

    def factors(self) -> list[str]:
        name, sign = self.column.name, "−" if self.origin > 0 else "+"
        return [f"({name} {sign} {abs(self.origin):.15g})" if self.origin else name]

    def expressions(self, sheet: Sheet) -> list[str]:
        return [sheet.number(self.column, self.origin)]
