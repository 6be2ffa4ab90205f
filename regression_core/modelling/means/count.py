"""A count: its rate for each unit of exposure is exp of the sum of the terms. Poisson's model."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import special

from regression_core.arrays import Floats
from regression_core.errors import RegressionError
from regression_core.modelling.means.generalised import Generalised
from regression_core.modelling.rows import Rows
from regression_core.modelling.variables import Number
from regression_core.phrases import counted


@dataclass(frozen=True)
class Count(Generalised):
    kind: Literal["count"] = "count"

    FAMILY = "poisson"
    BASELINE = "the overall rate"
    SHAPE = "gamma"
    RATIO_OF = "rate"

    @property
    def label(self) -> str:
        return f"{self.y.name} per unit of {self.size.name}" if self.size else self.y.name

    @property
    def sides(self) -> list[str]:
        return [f"log({self.y.name}{f' / {self.size.name}' if self.size else ''})"]

    @property
    def multipliers(self) -> tuple[Number, ...]:
        return (self.size,) if self.size else ()

    def scaled(self, y: Floats) -> Floats:
        return np.asarray(np.log(y))

    def unscaled(self, scaled: Floats) -> Floats:
        return np.asarray(np.exp(scaled))

    def cumulant(self, link: Floats) -> Floats:
        return self.unscaled(link)

    def variance(self, link: Floats) -> Floats:
        return self.unscaled(link)

    def target(self, rows: Rows) -> Floats:
        return self.scaled(self.per_unit(rows, rows.y + 0.5))

    def outcomes(self, rows: Rows) -> Floats:
        return rows.y[None]

    def deviances(self, rows: Rows, expected: Floats) -> Floats:
        return np.asarray(2 * special.kl_div(rows.y, expected))

    def log_likelihoods(self, rows: Rows, expected: Floats) -> Floats:
        return np.asarray(special.xlogy(rows.y, expected) - expected - special.gammaln(rows.y + 1))

    def check(self, rows: Rows) -> None:
        if odd := int(np.sum((rows.y < 0) | (rows.y != np.round(rows.y)))):
            raise RegressionError(
                f"“{self.y.name}” is not a count: it is negative or a fraction in {counted(odd)}. "
                "For a rate, choose the count as y, and what it is per as the exposure."
            )

    def formulas(self, sums: list[str]) -> dict[str, str]:
        return {self.y.name: f"EXP({sums[0]})"}
