"""Noise that follows the data: y = line + centre(line) + stretch · scale(line, x) · z."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import special

from regression_core.arrays import Floats
from regression_core.modelling.noises.base import BaseNoise, Spread
from regression_core.modelling.piecewise import Piecewise
from regression_core.modelling.rows import Rows
from regression_core.modelling.variables import Category, Variable

# The normal scores at which z's quantiles are kept: any alpha down to 0.0005 lies between two.
SCORES = np.linspace(-3.5, 3.5, 29)


def stretch(rows: Rows, variance: Floats, sd: float) -> Floats:
    """How much wider than usual a row's error is, for its weight and the line's own variance."""
    of_line = np.nan_to_num(variance / sd**2, nan=0, posinf=np.inf)
    return np.asarray(np.sqrt(of_line + (1 if rows.weights is None else 1 / rows.weights)))


@dataclass(frozen=True)
class Empirical(BaseNoise):
    sd: float
    centre: Piecewise
    # The log of the scale is a function of the line, plus one of each number and each category.
    log_scale: Piecewise
    by_number: dict[str, Piecewise]
    by_level: dict[str, tuple[float, ...]]
    quantiles: tuple[float, ...]
    floor: float | None
    kind: Literal["empirical"] = "empirical"

    def is_sound(self, x: Mapping[str, Variable]) -> bool:
        curves = self.centre, self.log_scale, *self.by_number.values()
        counts = {name: len(v.levels) for name, v in x.items() if isinstance(v, Category)}
        return (
            all(curve.is_sound for curve in curves)
            and self.by_number.keys() <= x.keys() - counts.keys()
            and all(len(own) == counts.get(name) for name, own in self.by_level.items())
            and len(self.quantiles) == len(SCORES)
        )

    def spread(self, rows: Rows, fitted: Floats, variance: Floats, alpha: float) -> Spread:
        score = -special.ndtri(alpha / 2)
        kept = min(score, SCORES[-1])
        low, middle, high = np.interp([-kept, 0, kept], SCORES, self.quantiles)
        log_scale = self.log_scale(fitted)
        # A gap or a new label adds nothing, as the usual row does not.
        for name, curve in self.by_number.items():
            log_scale += np.nan_to_num(curve(rows.x[name]), copy=False)
        for name, effects in self.by_level.items():
            log_scale += np.array([*effects, 0, 0])[rows.x[name]]
        scale = stretch(rows, variance, self.sd) * np.exp(log_scale)
        below, above = (scale * (size * score / kept) for size in (middle - low, high - middle))
        return self.centre(fitted) + middle * scale, below, above
