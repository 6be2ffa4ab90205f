"""y as a level for each period, seasons and the effects of other x, which add or multiply."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from regression_core.arrays import Floats, Integers
from regression_core.modelling.encoding import Encoding
from regression_core.modelling.order import autocorrelation
from regression_core.modelling.rows import Rows, by_row
from regression_core.modelling.spacing import YEAR, Spacing
from regression_core.modelling.terms import Season, Term
from regression_core.modelling.terms.season import Cycle
from regression_core.modelling.variables import Number

# The level at which a season counts as found, and the cycles that the rows must span for it.
LEVEL, FEWEST_CYCLES = 0.01, 1.9
# In log-likelihood: how much better adding must be to be chosen over multiplying.
FOR_MULTIPLYING = 3
# The other x are learned from about this many of the latest cells.
MOST_CELLS = 3_000_000


@dataclass(frozen=True, eq=False)
class Periods:
    """The periods that have rows, in order, with their times; and each row's place among them."""

    spacing: Spacing
    numbers: Integers
    times: Floats
    of_row: Integers

    @classmethod
    def of(cls, spacing: Spacing, times: Floats) -> "Periods":
        numbers, of_row = np.unique(spacing.periods(times), return_inverse=True)
        latest = np.full(len(numbers), -np.inf)
        np.maximum.at(latest, of_row, times)
        return cls(spacing, numbers, latest, of_row)

    def __len__(self) -> int:
        return len(self.numbers)

    def means(self, by_row: Floats) -> Floats:
        return np.bincount(self.of_row, by_row) / np.bincount(self.of_row)

    def cycles(self) -> dict[Cycle, float]:
        """Those that these periods could show, shortest first, each with its length in periods."""
        spacing, found = self.spacing, dict[Cycle, float]()
        if (days := spacing.days) < 1.5 or spacing.slots:
            weekdays = len({int(slot) for slot in spacing.slots}) or 7
            found = {"hour": 7 / days / weekdays, "weekday": 7 / days}
        if spacing.unit != "year":
            found["week" if days < 10 else "month" if days < 80 else "quarter"] = YEAR / days
        span = np.ptp(self.numbers) + 1
        return {cycle: n for cycle, n in found.items() if 1.9 < n <= span / FEWEST_CYCLES}


@dataclass(frozen=True, eq=False)
class Decomposition:
    """Where it multiplies, the coefficients add up to a logarithm. `levels` are in y's units."""

    multiplies: bool
    # Of the seasons and the other x: the terms, their coefficients and what they bring to each row.
    terms: list[Term]
    intercept: float
    coefficients: Floats
    effects: Floats
    levels: Floats

    @classmethod
    def of(cls, time: Number, periods: Periods, others: Encoding, rows: Rows) -> "Decomposition":
        """Adding or multiplying, whichever makes the changes from period to period likelier."""
        adding = cls._on_scale(time, periods, others, rows, multiplies=False)
        if rows.y.min() <= 0:
            return adding
        multiplying = cls._on_scale(time, periods, others, rows, multiplies=True)
        logs = np.log(multiplying.levels)
        ratio = np.diff(adding.levels).std() / np.diff(logs).std()
        gain = len(periods) * (np.log(ratio) - np.log(periods.means(rows.y))[1:].mean())
        return multiplying if gain > -FOR_MULTIPLYING else adding

    @classmethod
    def _on_scale(
        cls, time: Number, periods: Periods, others: Encoding, rows: Rows, *, multiplies: bool
    ) -> "Decomposition":
        def less(effects: Floats) -> Floats:
            return periods.means(rows.y / np.exp(effects) if multiplies else rows.y - effects)

        scaled = np.log if multiplies else np.asarray
        possible = {Season.of(time, c, periods.times): n for c, n in periods.cycles().items()}
        slopes = _slopes(others, list(possible), periods, rows, scaled(rows.y))
        effects = by_row(lambda block: slopes @ others.design(block), others.blocks(rows))
        terms, coefficients, intercept = [*others.terms], [slopes], -float(effects.mean())
        effects += intercept
        for season, length in possible.items():
            places = season.places(periods.times)
            indices = _indices(scaled(less(effects)), periods.numbers, places, length)
            if indices.any():
                terms.append(season)
                coefficients.append(indices[1:] - indices[0])
                intercept += indices[0]
                effects += indices[season.places(rows.x[time.name])]
        found = np.concatenate(coefficients)
        return cls(multiplies, terms, intercept, found, effects, less(effects))

    def restored(self, levels: Floats) -> Floats:
        """For each row: y, if this were its level."""
        return levels * np.exp(self.effects) if self.multiplies else levels + self.effects


def _slopes(
    others: Encoding, seasons: list[Season], periods: Periods, rows: Rows, y: Floats
) -> Floats:
    """From how each row differs from the period before, which a drifting level cannot bias."""
    if not others.width:
        return np.zeros(0)
    encoding = Encoding(others.x, (*others.terms, *seasons))
    latest = np.argsort(periods.of_row, kind="stable")[-MOST_CELLS // encoding.width :]
    of_row = periods.of_row[latest] - periods.of_row[latest[0]]
    lines = np.vstack([encoding.design(rows[latest]), y[latest]])
    means = np.array([np.bincount(of_row, line) for line in lines]) / np.bincount(of_row)
    changes = lines - means[:, np.maximum(of_row - 1, 0)]
    changes = np.vstack([of_row > 0, changes])
    return np.asarray(np.linalg.lstsq(changes[:-1].T, changes[-1], 1e-8)[0][1 : 1 + others.width])


def _indices(y: Floats, numbers: Integers, places: Integers, length: float) -> Floats:
    """Classical decomposition's seasonal indices, shrunk by their noise. Zeros for no season."""
    count, detrended = places.max() + 1, y - _moving_average(y - y[0], numbers, length) - y[0]
    # The periods of one week of the year, say, are alike, so together they count once.
    runs = np.cumsum((np.diff(places, prepend=-1) != 0) | (np.diff(numbers, prepend=0) >= length))
    _, first, runs = np.unique(runs, return_index=True, return_inverse=True)
    values, places = np.bincount(runs, detrended) / np.bincount(runs), places[first]
    means = (np.bincount(places, values) / np.bincount(places))[places]
    rest, df = values - means, len(values) - count - len(values) / count
    if count < 2 or df < 1 or not means.std() > 1e-9 * np.ptp(y):
        return np.zeros(count)
    f = means.var() * len(values) / (count - 1) / (rest @ rest / df)
    # Neighbours that are alike, as in a random walk, say less than their number suggests.
    alike = max(autocorrelation(rest), 0) ** 2 if f < 1e6 else 0
    share = (1 - alike) / (1 + alike)
    if not special.fdtrc(share * (count - 1), share * df, f) < LEVEL:
        return np.zeros(count)
    # Seasons change, so later cycles count for more.
    weights = np.arange(len(values)) + count
    indices = np.bincount(places, weights * values) / np.bincount(places, weights)
    return np.asarray((indices - indices.mean()) * (1 - 1 / f))


def _moving_average(y: Floats, numbers: Integers, length: float) -> Floats:
    """Centred, over one cycle; gaps are bridged, and at the ends it is carried on as a line."""
    edges = np.r_[numbers[0] - 0.5, (numbers[1:] + numbers[:-1]) / 2, numbers[-1] + 0.5]
    totals, half = np.append(0, np.cumsum(y * np.diff(edges))), length / 2

    def about(middles: Floats) -> Floats:
        before, after = np.interp([middles - half, middles + half], edges, totals)
        return np.asarray((after - before) / length)

    first, last = edges[0] + half, edges[-1] - half
    near: Floats = np.clip(numbers.astype(float), first, last)
    far: Floats = np.clip(near + np.sign(near - numbers) * length, first, last)
    slopes = (about(far) - about(near)) / np.where(far == near, 1, far - near)
    return np.asarray(about(near) + (numbers - near) * slopes)
