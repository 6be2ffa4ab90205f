"""Noise that carries over in time: beyond the fitted dates, y strays ever further."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy import special

from regression_core.arrays import Floats, Integers
from regression_core.modelling.noises.base import BaseNoise
from regression_core.modelling.noises.empirical import Empirical
from regression_core.modelling.rows import Rows
from regression_core.modelling.variables import Number, Variable

# Changes over a tenth of the span show the drift; from one date to the next they are mostly noise.
LAG = 0.1
# A random walk about a known line would have 1 and 0, and about a fitted one 1 and 1. Real trends
# also change their slope: these two were chosen on series of the M3 competition.
GAIN, SLOPE_DOUBT = 1.5, 4


@dataclass(frozen=True)
class Drifting(BaseNoise):
    inside: Empirical
    # The x that is time, its first and last value, the mean residual at each, and its usual step.
    time: str
    ends: tuple[float, float]
    offsets: tuple[float, float]
    step: float
    # The variance gained in a unit of time.
    rate: float
    kind: Literal["drifting"] = "drifting"

    @classmethod
    def of(
        cls, inside: Empirical, time: str, times: Floats, periods: Integers, residuals: Floats
    ) -> "Drifting":
        dates, means = (np.bincount(periods, v) / np.bincount(periods) for v in (times, residuals))
        lag = max(1, round(LAG * len(dates)))
        rate = np.sum((means[lag:] - means[:-lag]) ** 2) / np.sum(dates[lag:] - dates[:-lag])
        ends, offsets = (
            (float(times.min()), float(times.max())),
            (float(means[0]), float(means[-1])),
        )
        return cls(
            inside, time, ends, offsets, float(np.median(np.diff(dates))), GAIN * float(rate)
        )

    def from_the_line(self) -> "Drifting":
        """For a mean that itself ends where the series left off."""
        return replace(self, offsets=(0.0, 0.0))

    def is_sound(self, x: Mapping[str, Variable]) -> bool:
        is_number = isinstance(x.get(self.time), Number)
        return self.inside.is_sound(x) and is_number and self.ends[0] < self.ends[1]

    def prediction_interval(
        self, rows: Rows, fitted: Floats, variance: Floats, alpha: float
    ) -> tuple[Floats, Floats]:
        error, below, above = self.inside.spread(rows, fitted, variance, alpha)
        (first, last), times = self.ends, rows.x[self.time]
        away = np.abs(times - np.clip(times, first, last))
        sd = np.sqrt(self.rate * away * (1 + SLOPE_DOUBT * away / (last - first)))
        # Within a step, the interval's middle moves to where the series left off.
        offset = np.where(times > last, self.offsets[1], self.offsets[0])
        error += np.minimum(away / self.step, 1) * (offset - error)
        margin = special.ndtri(alpha / 2) * sd
        return self.inside.limits(fitted, error, np.hypot(below, margin), np.hypot(above, margin))
