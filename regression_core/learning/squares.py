"""A line that is moved by hand, and its squares beside those about the mean."""

from dataclasses import dataclass

import numpy as np

from regression_core.arrays import Floats
from regression_core.learning.points import Points

NOTCHES = 50


@dataclass(frozen=True, eq=False)
class Dials:
    """The slopes, and the heights at x = `pivot`, to choose from. The best are at NOTCHES."""

    pivot: float
    slopes: Floats
    heights: Floats


@dataclass(frozen=True, eq=False)
class Squares:
    predicted: Floats
    rss: float
    tss: float
    least_rss: float

    @property
    def r_squared(self) -> float:
        return 1 - self.rss / self.tss

    @property
    def is_best(self) -> bool:
        return self.rss - self.least_rss < 1e-9 * self.tss


def dials_of(points: Points) -> Dials:
    x, y, slope = points.x, points.y, points.fit.terms["estimate"].iloc[1]
    # Where x = 0 is far off, as with years, any turn about it throws the line off the chart.
    pivot = 0.0 if abs(x.mean()) < 3.5 * x.std() else points.fit.encoding.numbers[0].typical
    turns = np.arange(-NOTCHES, NOTCHES + 1) / NOTCHES * 1.5 * y.std()
    height, lever = y.mean() + slope * (pivot - x.mean()), abs(pivot - x.mean()) / x.std()
    return Dials(pivot, slope + turns / x.std(), height + turns * max(lever, 1))


def opening_notches(dials: Dials) -> tuple[int, int]:
    """A slope and a height that are plainly not the best, yet still pass through the points."""
    turn = NOTCHES // 3 * (1 if dials.slopes[NOTCHES] > 0 else -1)
    return NOTCHES - turn, NOTCHES + turn // 2


def squares_of(points: Points, slope: float, height: float, pivot: float = 0) -> Squares:
    y, predicted = points.y, height + slope * (points.x - pivot)
    rss, tss = np.sum((y - predicted) ** 2), np.sum((y - y.mean()) ** 2)
    return Squares(predicted, float(rss), float(tss), points.fit.metrics["rss"])
