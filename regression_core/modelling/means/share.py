"""So many out of so many, or a share: its log odds are the sum of the terms. The binomial model."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import special

from regression_core.arrays import Floats
from regression_core.errors import RegressionError
from regression_core.modelling.means.generalised import Generalised
from regression_core.modelling.rows import Rows
from regression_core.phrases import counted


@dataclass(frozen=True)
class Share(Generalised):
    kind: Literal["share"] = "share"

    FAMILY = "binomial"
    BASELINE = "the overall share"
    SHAPE = "beta"
    RATIO_OF = "odds"

    @property
    def is_counted(self) -> bool:
        return self.size is not None

    @property
    def label(self) -> str:
        return f"{self.y.name} as a share of {self.size.name}" if self.size else self.y.name

    @property
    def predicted_label(self) -> str:
        return self.label

    @property
    def sides(self) -> list[str]:
        return [f"log odds of {self.y.name}"]

    def stated(self, rows: Rows, whole: Floats) -> Floats:
        return self.per_unit(rows, whole)

    def scaled(self, y: Floats) -> Floats:
        return np.asarray(special.logit(y))

    def unscaled(self, scaled: Floats) -> Floats:
        return np.asarray(special.expit(scaled))

    def cumulant(self, link: Floats) -> Floats:
        return np.asarray(np.logaddexp(0, link))

    def variance(self, link: Floats) -> Floats:
        return self.unscaled(link) * self.unscaled(-link)

    def target(self, rows: Rows) -> Floats:
        successes, failures = self.outcomes(rows) + 0.5
        return np.asarray(np.log(successes / failures))

    def _and_the_rest(self, rows: Rows, successes: Floats) -> Floats:
        return np.array([successes, self.in_all(rows, np.ones(len(successes))) - successes])

    def outcomes(self, rows: Rows) -> Floats:
        return self._and_the_rest(rows, rows.y)

    def deviances(self, rows: Rows, expected: Floats) -> Floats:
        by_outcome = special.rel_entr(self.outcomes(rows), self._and_the_rest(rows, expected))
        return np.asarray(2 * by_outcome.sum(axis=0))

    def log_likelihoods(self, rows: Rows, expected: Floats) -> Floats:
        if rows.sizes is None:
            return np.full(len(rows), np.nan)
        seen, shares = self.outcomes(rows), self._and_the_rest(rows, expected) / rows.sizes
        by_outcome = special.xlogy(seen, shares) - special.gammaln(seen + 1)
        return np.asarray(by_outcome.sum(axis=0) + special.gammaln(rows.sizes + 1))

    def check(self, rows: Rows) -> None:
        name, seen = self.y.name, self.outcomes(rows)
        if not self.size and (odd := int(np.sum(seen < 0))):
            raise RegressionError(
                f"“{name}” is not a share: it is outside 0 to 1 in {counted(odd)}. If it is so "
                "many out of another column, choose that column as the trials."
            )
        if self.size and (odd := int(((seen < 0) | (seen % 1 != 0)).any(axis=0).sum())):
            raise RegressionError(
                f"“{name}” is not so many out of “{self.size.name}” in {counted(odd)}. Both must "
                f"be whole numbers, with “{name}” from 0 up to the other. Choose another column."
            )

    def formulas(self, sums: list[str]) -> dict[str, str]:
        # Capped, as EXP overflows where a share is already 0 to every digit.
        return {self.label: f"1/(1+EXP(MIN(-{sums[0]},700)))"}
