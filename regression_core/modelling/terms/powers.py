"""A number's powers: a straight line or a polynomial, which carries on beyond the data."""

from dataclasses import dataclass
from math import comb
from typing import Literal

import numpy as np

from regression_core.arrays import Floats
from regression_core.modelling.rows import Values
from regression_core.modelling.sheet import Sheet
from regression_core.modelling.terms.base import BaseTerm, Spans
from regression_core.modelling.terms.intercept import Intercept
from regression_core.modelling.variables import Number

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Powers(BaseTerm):
    """The solver sees powers of (the value or its log − centre) / scale."""

    column: Number
    degree: int
    centre: float
    scale: float
    kind: Literal["powers"] = "powers"

    @classmethod
    def of(cls, column: Number, degree: int, *, centred: bool) -> "Powers":
        # A value from the data and a power of two: centring and scaling then round next to nothing.
        first, middle, last = column.transformed([column.low, column.typical, column.high])
        centre = float(middle) if centred else 0.0
        furthest = max(abs(last - centre), abs(first - centre))
        return cls(column, degree, centre, float(2 ** np.ceil(np.log2(furthest))))

    @property
    def variables(self) -> tuple[Number]:
        return (self.column,)

    @property
    def width(self) -> int:
        return self.degree

    @property
    def first_order(self) -> list[int]:
        return [0]

    @property
    def crossing(self) -> list[int]:
        """What it brings to a pair."""
        return [0]

    @property
    def _higher(self) -> range:
        return range(2, self.degree + 1)

    def write(self, x: Values, out: Floats) -> None:
        np.subtract(self.column.transformed(x[self.column.name]), self.centre, out=out[0])
        out[0] *= 1 / self.scale
        for power in self._higher:
            self.write_next(out[: power - 1], out[power - 1])

    @staticmethod
    def write_next(powers: Floats, out: Floats) -> None:
        """The power that follows these."""
        np.multiply(powers[-1], powers[0], out=out)

    def names(self) -> list[str]:
        return [self.column.label, *(f"{self.column.label}^{power}" for power in self._higher)]

    def factors(self) -> list[str]:
        x = self.column
        base = f"({x.name} in days since 1970-01-01)" if x.kind == "date" else x.label
        return [base, *(base + str(power).translate(_RAISED) for power in self._higher)]

    def expressions(self, sheet: Sheet) -> list[str]:
        # Centred as the model is: plain powers of a large x would cancel every digit away.
        base = f"({sheet.number(self.column, self.centre)}/{self.scale!r})"
        return [base, *(f"{base}^{power}" for power in self._higher)]

    def write_plain(self, plain: Floats, spans: Spans) -> None:
        places, centre, scale = [0, *spans[self]], np.float64(self.centre), np.float64(self.scale)
        for k in range(1, self.degree + 1):
            for i in range(0 if Intercept() in spans else 1, k + 1):
                plain[places[i], places[k]] = comb(k, i) * centre ** (k - i) * scale**i
