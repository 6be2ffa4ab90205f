"""Two classes."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from regression_core.arrays import Flags, Floats, Integers
from regression_core.defaults import THRESHOLD
from regression_core.modelling.means.classes import Classes


@dataclass(frozen=True)
class Logit(Classes):
    # The probability past which the modelled class is predicted.
    threshold: float = THRESHOLD
    kind: Literal["logit"] = "logit"

    @property
    def positive(self) -> int:
        """The modelled class."""
        return 1 - self.reference

    @property
    def reported(self) -> list[int]:
        return [self.positive]

    @property
    def is_sound(self) -> bool:
        return super().is_sound and len(self.y.levels) == 2

    def with_threshold(self, threshold: float) -> Self:
        return replace(self, threshold=threshold)

    def decided(self, chances: Floats) -> Integers:
        return np.where(chances[self.positive] > self.threshold, self.positive, self.reference)

    def scores(self, actual: Integers, expected: Floats) -> dict[str, float]:
        return super().scores(actual, expected) | {"auc": _auc(actual == 1, expected[1])}


def _auc(is_second: Flags, chances: Floats) -> float:
    """How often a row of the second class outranks a row of the first, with ties as halves."""
    first, second = np.sort(chances[~is_second]), np.sort(chances[is_second])
    if not len(first) or not len(second):
        return np.nan
    beaten = np.searchsorted(first, second, "left") + np.searchsorted(first, second, "right")
    return float(beaten.sum() / (2 * len(first) * len(second)))
