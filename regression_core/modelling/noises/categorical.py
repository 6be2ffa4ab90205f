"""A class is drawn by its probability, which leaves no residuals to check."""

from dataclasses import dataclass
from typing import Literal

from regression_core.modelling.noises.base import BaseNoise


@dataclass(frozen=True)
class Categorical(BaseNoise):
    kind: Literal["categorical"] = "categorical"

    def takes_check(self, name: str) -> bool:
        return name == "collinearity"
