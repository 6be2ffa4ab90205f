"""Periods, seasons and a forecast's trend, in words."""

import numpy as np

from regression_core.arrays import Floats
from regression_core.modelling.fit import Fit
from regression_core.modelling.means import Smeared
from regression_core.modelling.spacing import YEAR, Spacing
from regression_core.modelling.terms import Season
from regression_core.modelling.variables import Number
from regression_core.wording.numbers import number, percent

# By its length in days: a period's name, and how many of them a user first wants to see.
PERIODS = {
    1 / 1440: ("minute", 60),
    1 / 24: ("hour", 48),
    1: ("day", 28),
    7: ("week", 26),
    YEAR / 12: ("month", 12),
    YEAR / 4: ("quarter", 8),
    YEAR: ("year", 5),
}


def _known(spacing: Spacing) -> tuple[str, int]:
    days = spacing.step if spacing.unit == "day" else spacing.days
    near = (told for length, told in PERIODS.items() if abs(days / length - 1) < 0.01)
    return next(near, ("period", 12))


def period(spacing: Spacing) -> str:
    return "working day" if spacing.slots == (0, 1, 2, 3, 4) else _known(spacing)[0]


def usual_periods(time: Number) -> int:
    """As suits the spacing, but no more than half of what the data spans."""
    assert time.spacing
    (first,) = time.spacing.periods(np.array([time.low]))
    return max(min(_known(time.spacing)[1], int(1 - first) // 2), 1)


def cycle(season: Season) -> str:
    """“By week” alone would read as a pattern within each week."""
    return "time of year" if season.cycle == "week" else season.cycle


def multiplies(fit: Fit) -> bool:
    mean = fit.solution.numeric
    return not mean.power if isinstance(mean, Smeared) else mean.multiplies


def indices(fit: Fit, season: Season) -> Floats:
    """How far each of its times lies above their average: in y's units, or as a share."""
    found = np.append(0, fit.solution.coefficients[0, fit.encoding.spans[season]])
    if multiplies(fit):
        found = np.exp(found) / np.exp(found).mean()
    return np.asarray(found - found.mean())


def of_seasons(fit: Fit, name: str) -> list[str]:
    def told(season: Season) -> str:
        found, size = indices(fit, season), percent if multiplies(fit) else number
        high, low = season.labels[found.argmax()], season.labels[found.argmin()]
        return (
            f"By {cycle(season)}, {high} is highest, at {size(found.max(), 3)} above the average, "
            f"and {low} is lowest, at {size(-found.min(), 3)} below it."
        )

    return [told(season) for season in fit.encoding.seasons if season.column.name == name]
