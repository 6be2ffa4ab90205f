"""The forecasting model. Whatever it finds, it finds in the sample's rows alone."""

import numpy as np
import pandas as pd

from regression_core.arrays import Floats, thinned
from regression_core.errors import RegressionError
from regression_core.modelling.encoding import Encoding
from regression_core.modelling.forecasting.decomposition import Decomposition, Periods
from regression_core.modelling.forecasting.smoothing import Smoother
from regression_core.modelling.means import Mean, Numeric, Smeared
from regression_core.modelling.noises import Fanning
from regression_core.modelling.piecewise import Piecewise
from regression_core.modelling.rows import SCREENED, Rows
from regression_core.modelling.sample import Sample
from regression_core.modelling.solution import Chosen, Solution
from regression_core.modelling.terms import Intercept, Trend
from regression_core.modelling.variables import MAX_PERIODS

FEWEST_PERIODS, MOST_SMOOTHED = 5, 4_000
# The periods ahead at which the level and the range are worked out.
STEPS = np.union1d(np.arange(1, 25), np.geomspace(24, MAX_PERIODS, 50).astype(np.int64))
# The past is kept in outline, so that the model holds no rows.
FEWEST_IN_A_STRETCH, MOST_STRETCHES = 3, 100
# Real series surprise more often than a normal bell allows, however long they are.
MOST_DF = 10


def solve(mean: Mean, sample: Sample, start: Solution | None) -> Chosen:
    assert isinstance(mean, Numeric)
    encoding, rows = sample.encoding, Rows.joined(sample.blocks)
    time, spacing = encoding.timeline
    if len(periods := Periods.of(spacing, rows.x[time.name])) < FEWEST_PERIODS:
        raise RegressionError(
            f"A forecast takes at least {FEWEST_PERIODS} periods of “{time.name}”, and these rows "
            f"have {len(periods)}. Use a straight line."
        )
    others = tuple(term for term in encoding.terms[1:] if time not in term.variables)
    parts = Decomposition.of(time, periods, Encoding(encoding.x, others), rows)
    levels, multiplies = parts.levels[-MOST_SMOOTHED:], parts.multiplies
    sizes = pd.Series(levels).ewm(alpha=0.3).mean().to_numpy() if multiplies else 1 + 0 * levels
    smoother = Smoother.of(levels, sizes)

    # Gaps are closed up, so a step of the smoother may be more than one period.
    gaps = np.diff(periods.numbers[-MOST_SMOOTHED:])
    steps = np.append(0, STEPS) / np.minimum(gaps, np.quantile(gaps, 0.9, method="lower")).mean()
    future = np.append(periods.times[-1], spacing.times(periods.numbers[-1] + STEPS))
    ahead = np.maximum(smoother.ahead(steps), levels.min() / 5 if multiplies else -np.inf)
    past, outline = _outline(periods.times, np.log(parts.levels) if multiplies else parts.levels)
    path = np.append(outline, np.log(ahead) if multiplies else ahead)
    trend = Trend(time, Piecewise.of(np.append(past, future), path))

    def scatter(levels: Floats) -> float:
        """Of the rows about these levels of their periods."""
        expected = parts.restored(levels[periods.of_row])
        return float(np.mean(((rows.y - expected) / (expected if multiplies else 1)) ** 2))

    variances = smoother.variances(np.maximum(steps[1:], 1)) / (ahead[1:] ** 2 if multiplies else 1)
    on_trend = trend.level(periods.times)
    inside = scatter(np.exp(on_trend) if multiplies else on_trend)
    # The seasons and slopes were fitted to the rows that their errors are measured on.
    spent = min(len(parts.coefficients) / len(rows), 0.5)
    scales = np.sqrt(
        np.append(inside, variances + scatter(parts.levels)) * (1 + spent) / (1 - spent)
    )
    # Before the data, the range widens as it does after.
    knots = np.append(past[0] + future[0] - future[::-1], future)
    floor = 0.0 if rows.y.min() >= 0 else None
    df = 1 / (1 / len(levels) + 1 / MOST_DF)
    noise = Fanning(
        time.name, Piecewise.of(knots, np.append(scales[::-1], scales)), multiplies, df, floor
    )

    one_ahead = np.full(len(periods), np.nan)
    one_ahead[1 - len(levels) :] = smoother.ahead(1, np.arange(len(levels) - 1))
    foreseen = parts.restored(one_ahead[periods.of_row])
    checked = thinned(np.flatnonzero(np.isfinite(foreseen)), SCREENED)
    return Chosen(
        np.array([[parts.intercept, 1, *parts.coefficients]]),
        encoding=Encoding(encoding.x, (Intercept(), trend, *parts.terms)),
        mean=Smeared(mean.y, 0.0, float(not multiplies), _inverse_link(rows.y, multiplies, floor)),
        checked=rows[checked],
        left_out=foreseen[checked],
        noise=noise,
    )


def _outline(times: Floats, levels: Floats) -> tuple[Floats, Floats]:
    """The means of stretches of periods, carried back as a line to the first period."""
    count = np.clip(len(times) // FEWEST_IN_A_STRETCH, 2, MOST_STRETCHES)
    t, y = (np.array([*map(np.mean, np.array_split(v, count))]) for v in (times, levels))
    first = y[0] - (t[0] - times[0]) * (y[1] - y[0]) / (t[1] - t[0])
    return np.append(times[0], t), np.append(first, y)


def _inverse_link(y: Floats, multiplies: bool, floor: float | None) -> Piecewise:
    if multiplies:
        logs = np.linspace(np.log(y.min()) - 3, np.log(y.max()) + 5, 400)
        return Piecewise.of(logs, np.exp(logs))
    far = 1_000 * (np.ptp(y) or 1)
    ends = np.array([y.min() - far if floor is None else floor, y.max() + far])
    return Piecewise.of(ends, ends)
