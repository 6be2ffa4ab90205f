"""The flexible model's prediction interval, from its left-out errors."""

from dataclasses import replace

import numpy as np

from regression_core.modelling.noises import Drifting, Empirical
from regression_core.modelling.noises.drifting import Drift
from regression_core.modelling.noises.empirical import stretch
from regression_core.modelling.noises.learning import empirical_noise
from regression_core.modelling.rows import Rows
from regression_core.modelling.solution import Chosen

FEWEST_DATES = 8


def noise_of(solution: Chosen) -> Empirical | Drifting:
    rows, x, mean = solution.checked, solution.encoding.x, solution.numeric
    errors, widths = rows.y - solution.left_out, stretch(rows, np.zeros(len(rows)), 1)
    noise = empirical_noise(x, rows, solution.fitted(rows), errors, widths, 1.0, mean.floor)
    if not (time := solution.encoding.time):
        return noise
    rows = rows.where(np.isfinite(rows.x[time.name]))
    if len(np.unique(times := rows.x[time.name])) < FEWEST_DATES:
        return noise
    # The curve has taken up the drift that a line would leave, so that is measured on the curve.
    at_one_time = {**rows.x, time.name: np.array([time.typical])}
    path = solution.fitted(rows) - solution.fitted(Rows.without_y(at_one_time))
    about_a_line = path - np.polynomial.Polynomial.fit(times, path, 1)(times)
    # The curve itself ends where the series left off.
    drift = replace(Drift.of(time.name, times, about_a_line), offsets=(0.0, 0.0))
    return Drifting(**vars(drift), inside=noise)
