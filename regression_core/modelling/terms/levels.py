"""A category's levels, as 0/1 columns. A level that it has not seen gets no prediction."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from regression_core.arrays import Floats
from regression_core.modelling.design import Indicators
from regression_core.modelling.rows import Values
from regression_core.modelling.sheet import Sheet
from regression_core.modelling.terms.base import BaseTerm
from regression_core.modelling.variables import Category


@dataclass(frozen=True)
class Levels(BaseTerm):
    column: Category
    reference: int
    # Without an intercept the first category has a column for the reference too, as in R.
    complete: bool = False
    kind: Literal["levels"] = "levels"

    @property
    def variables(self) -> tuple[Category]:
        return (self.column,)

    @property
    def codes(self) -> list[int]:
        return [i for i in self.column.sorted_codes if self.complete or i != self.reference]

    @property
    def ranks(self) -> list[int]:
        return self.codes

    @property
    def width(self) -> int:
        return len(self.column.levels) - (not self.complete)

    @property
    def first_order(self) -> list[int]:
        return list(range(self.width))

    @property
    def crossing(self) -> list[int]:
        """What it brings to a pair."""
        return [place for place, code in enumerate(self.codes) if code != self.reference]

    @property
    def is_sound(self) -> bool:
        return self.reference < len(self.column.levels)

    def write(self, x: Values, out: Floats) -> None:
        np.equal(x[self.column.name], np.array(self.codes)[:, None], out=out, casting="unsafe")

    def indicators(self, x: Values, span: range) -> Indicators:
        """What `write` would put in these lines."""
        # The last two places stand for the negative codes, of a gap and of a new label.
        lines, heights = np.zeros(size := len(self.column.levels) + 2, np.intp), np.zeros(size)
        lines[self.codes], heights[self.codes] = range(self.width), 1
        return Indicators(span, lines[x[self.column.name]], heights[x[self.column.name]])

    def names(self) -> list[str]:
        return [f"{self.column.name}[{self.column.levels[code]}]" for code in self.codes]

    def factors(self) -> list[str]:
        return [f"[{self.column.name} is {self.column.levels[code]}]" for code in self.codes]

    def expressions(self, sheet: Sheet) -> list[str]:
        indicators = sheet.indicators(self.column)
        return [indicators[code] for code in self.codes]
