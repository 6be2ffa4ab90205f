"""A forecast is favoured for a series: a few latest rows are too noisy to choose by."""

from dataclasses import replace

import numpy as np

from regression_core.judging.seasons import missed_season
from regression_core.judging.splits import Splitter
from regression_core.judging.suggestion.training import Training
from regression_core.modelling.fitting import fit_spec
from regression_core.modelling.methods.forecast import FEWEST_PERIODS
from regression_core.modelling.spec import Spec

# With fewer rows, finding nothing in a line's errors shows nothing.
PLAIN_ROWS = 60


def forecast_of(training: Training, x: tuple[str, ...]) -> Spec | None:
    """On these x, where one of them is a time and y is a plain number."""
    own = training.present.spec
    is_plain = training.present.mean.FAMILY == "linear" and not own.extras
    is_timed = any(name in training.times for name in x)
    return training.spec(x).of_kind(method="forecast") if is_plain and is_timed else None


def favourite(training: Training, split: Splitter) -> Spec | None:
    """A forecast, where the only x is the time and the present model is not plainly as good."""
    own = training.present.spec
    if own.x != (split.order,) or not (spec := forecast_of(training, own.x)):
        return None
    time, spacing = training.present.encoding.timeline
    times = training.cells(time.name)
    if len(np.unique(spacing.periods(times[np.isfinite(times)]))) <= FEWEST_PERIODS:
        return None
    if own.method in ("flexible", "forecast"):
        return spec
    fit = fit_spec(training.source, replace(own, errors="auto", leave_out=()))
    has_pattern = fit.uncertainty.departures.serial or missed_season(fit, time.name)
    return spec if not fit.is_exact and (has_pattern or len(fit.rows) < PLAIN_ROWS) else None
