"""No claim about the noise, and so no range for one new y."""

from dataclasses import dataclass
from typing import Literal

from regression_core.modelling.noises.base import BaseNoise


@dataclass(frozen=True)
class Unstated(BaseNoise):
    kind: Literal["unstated"] = "unstated"
