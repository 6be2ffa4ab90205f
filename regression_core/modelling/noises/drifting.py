"""Noise that carries over in time: beyond the fitted dates, y strays ever further."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy import special

from regression_core.arrays import Floats
from regression_core.modelling.noises.base import BaseNoise
from regression_core.modelling.noises.empirical import Empirical
from regression_core.modelling.noises.normal import Normal
from regression_core.modelling.rows import Rows, at_random, periods_of
from regression_core.modelling.variables import Number, Variable

# Changes over a tenth of the span show the drift; from one date to the next they are mostly noise.
LAG = 0.1
# A random walk about a known line would have 1 and 0, and about a fitted one 1 and 1. Real trends
# also change their slope: these two were chosen on series of the M3 competition.
GAIN, SLOPE_DOUBT = 1.5, 4
# So few periods often hide a drift. Up to the second number all of it is allowed for, and then a
# share that falls by this power of their number: chosen on series of M1, M3 and Tourism.
SHORT_SERIES, ALL_HIDDEN, FADING = range(5, 60), 6, 1.5
# Over the whole span, a drift of less than this share of the rows' variance is a trifle.
SMALLEST_DRIFT = 0.2


def is_short(times: Floats) -> bool:
    return len(np.unique(times[at_random(len(times))])) in SHORT_SERIES


@dataclass(frozen=True)
class Drift:
    """A random walk from either end of the fitted dates, on the scale of the fit."""

    # The x that is time, its first and last value, the mean residual at each, and its usual step.
    time: str
    ends: tuple[float, float]
    offsets: tuple[float, float]
    step: float
    # The variance gained in a unit of time.
    rate: float

    @staticmethod
    def of(time: str, times: Floats, residuals: Floats) -> "Drift":
        periods = periods_of(times)
        dates, means = (np.bincount(periods, v) / np.bincount(periods) for v in (times, residuals))
        lag = max(1, round(LAG * len(dates)))
        rate = np.sum((means[lag:] - means[:-lag]) ** 2) / np.sum(dates[lag:] - dates[:-lag])
        ends = float(times.min()), float(times.max())
        offsets = float(means[0]), float(means[-1])
        return Drift(time, ends, offsets, float(np.median(np.diff(dates))), GAIN * float(rate))

    @staticmethod
    def hidden(time: str, times: Floats, residuals: Floats, most: float = 1) -> "Drift | None":
        """What a short series cannot rule out. The last period's miss may as well be chance, so
        the range stays about the line. `most` caps the share of the drift that counts."""
        drift, count = Drift.of(time, times, residuals), int(periods_of(times).max()) + 1
        rate = drift.rate * min((ALL_HIDDEN / count) ** FADING, most)
        matters = rate * np.ptp(drift.ends) > SMALLEST_DRIFT * residuals.var()
        return replace(drift, offsets=(0.0, 0.0), rate=rate) if matters else None

    def is_sound(self, x: Mapping[str, Variable]) -> bool:
        return isinstance(x.get(self.time), Number) and self.ends[0] < self.ends[1]

    def away(self, rows: Rows) -> Floats:
        """How far each row is beyond the fitted dates."""
        return np.asarray(np.abs(rows.x[self.time] - np.clip(rows.x[self.time], *self.ends)))

    def gained(self, rows: Rows) -> Floats:
        """The variance that it adds to each row."""
        away, (first, last) = self.away(rows), self.ends
        return np.asarray(self.rate * away * (1 + SLOPE_DOUBT * away / (last - first)))


@dataclass(frozen=True)
class Drifting(Drift, BaseNoise):
    inside: Normal | Empirical
    kind: Literal["drifting"] = "drifting"

    def is_sound(self, x: Mapping[str, Variable]) -> bool:
        return self.inside.is_sound(x) and super().is_sound(x)

    def prediction_interval(
        self, rows: Rows, fitted: Floats, variance: Floats, alpha: float
    ) -> tuple[Floats, Floats]:
        error, below, above = self.inside.spread(rows, fitted, variance, alpha)
        # Within a step, the interval's middle moves to where the series left off.
        offset = np.where(rows.x[self.time] > self.ends[1], self.offsets[1], self.offsets[0])
        error = error + np.minimum(self.away(rows) / self.step, 1) * (offset - error)
        margin = special.ndtri(alpha / 2) * np.sqrt(self.gained(rows))
        return self.inside.limits(fitted, error, np.hypot(below, margin), np.hypot(above, margin))
