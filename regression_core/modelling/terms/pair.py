"""An interaction: products of first powers and of levels other than the reference."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from regression_core.arrays import Floats
from regression_core.modelling.rows import Values
from regression_core.modelling.sheet import Sheet
from regression_core.modelling.terms.base import BaseTerm, Spans
from regression_core.modelling.terms.intercept import Intercept
from regression_core.modelling.terms.levels import Levels
from regression_core.modelling.terms.powers import Powers
from regression_core.modelling.variables import Variable


@dataclass(frozen=True)
class Pair(BaseTerm):
    """Both halves are terms of the model in their own right."""

    first: Powers | Levels
    second: Powers | Levels
    kind: Literal["pair"] = "pair"

    @property
    def variables(self) -> tuple[Variable, Variable]:
        return self.first.column, self.second.column

    @property
    def width(self) -> int:
        return len(self.first.crossing) * len(self.second.crossing)

    @property
    def is_sound(self) -> bool:
        return self.first.is_sound and self.second.is_sound

    @property
    def _products(self) -> list[tuple[int, int]]:
        """For each of its columns, which column of each half it multiplies."""
        return [(i, j) for j in self.second.crossing for i in self.first.crossing]

    @property
    def ranks(self) -> list[int]:
        first, second = self.first.ranks, self.second.ranks
        return [second[j] * (len(first) + 1) + first[i] for i, j in self._products]

    def write(self, x: Values, out: Floats) -> None:
        first, second = (half.design(x, out.shape[1]) for half in (self.first, self.second))
        for line, (i, j) in zip(out, self._products, strict=True):
            np.multiply(first[i], second[j], out=line)

    def _joined(self, first: list[str], sign: str, second: list[str]) -> list[str]:
        return [first[i] + sign + second[j] for i, j in self._products]

    def names(self) -> list[str]:
        return self._joined(self.first.names(), ":", self.second.names())

    def factors(self) -> list[str]:
        return self._joined(self.first.factors(), " × ", self.second.factors())

    def expressions(self, sheet: Sheet) -> list[str]:
        return self._joined(self.first.expressions(sheet), "*", self.second.expressions(sheet))

    def write_plain(self, plain: Floats, spans: Spans) -> None:
        first, second = spans[self.first], spans[self.second]
        for column, (a, b) in zip(spans[self], self._products, strict=True):
            i, j = first[a], second[b]
            plain[column, column] = plain[i, i] * plain[j, j]
            if Intercept() in spans:
                plain[0, column] = plain[0, i] * plain[0, j]
                plain[i, column] = plain[i, i] * plain[0, j]
                plain[j, column] = plain[0, i] * plain[j, j]
