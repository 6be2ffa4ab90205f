"""A forecast's Fit, which is judged beside repeating the past, not beside the mean."""

from dataclasses import dataclass

import numpy as np

from regression_core.arrays import Floats
from regression_core.modelling.chosen import ChosenFit
from regression_core.modelling.forecasting.decomposition import Periods
from regression_core.modelling.rows import Rows
from regression_core.modelling.sample import Sample
from regression_core.modelling.spacing import YEAR

LAGS = {"a year": YEAR, "a week": 7, "a day": 1}


@dataclass(frozen=True, eq=False, repr=False)
class ForecastFit(ChosenFit):
    def naive(self, training: Sample, rows: Rows) -> dict[str, Floats]:
        """The latest period, and the same one of the longest cycle that the rows span twice."""
        (time, spacing), known = self.encoding.timeline, Rows.joined(training.blocks)
        periods, times = Periods.of(spacing, known.x[time.name]), rows.x[time.name]
        means, step = periods.means(known.y), spacing.days
        before = np.maximum(np.searchsorted(periods.times, times) - 1, 0)
        found = {"the same as last time": means[before]}
        for name, lag in LAGS.items():
            if time.kind == "date" and 1.9 * step < lag <= (time.high - time.low + step) / 1.9:
                cycles = np.maximum(np.ceil((times - periods.times[-1] - step / 2) / lag), 1)
                middles = (periods.times[1:] + periods.times[:-1]) / 2
                then = np.searchsorted(middles, times - cycles * lag)
                return found | {f"the same as {name} ago": means[then]}
        return found
