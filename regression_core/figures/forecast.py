"""A series with its points joined, and the fan of its next periods."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from plotly.graph_objects import Figure

from regression_core.figures import lines, style
from regression_core.figures.cloud import Cloud
from regression_core.figures.style import ORANGE, axis, figure, placed
from regression_core.modelling import effects
from regression_core.modelling.fit import Fit
from regression_core.modelling.model import Model
from regression_core.modelling.noises import Noise
from regression_core.modelling.solution import Solution
from regression_core.modelling.variables import MAX_PERIODS
from regression_core.wording.forecast import usual_periods
from regression_core.wording.numbers import confidence

# The fan's inner band holds half of the outcomes.
INNER = 0.5
# Before a fan come this many times its periods, so that it is never a sliver.
SHOWN_BEFORE, FEWEST_SHOWN = 6, 60


def _fan(
    solution: Solution, noise: Noise, periods: int, alpha: float, weight: float
) -> lines.Traces:
    """Any other x is at its typical value."""
    time, spacing = solution.encoding.timeline
    times = spacing.times(np.arange(1, periods + 1))
    rows = solution.numeric.made_up(effects.at(solution.encoding, time.name, times, {}), weight)
    x, traces = placed(time, times), []
    for level, opacity in ((alpha, 0.15), (INNER, 0.25)):
        predicted, lower, upper, *_ = solution.predictions(noise, rows, level)
        if np.isfinite([lower, upper]).all():
            label = f"{confidence(level)} range"
            traces.append(style.band(x, lower, upper, label, ORANGE, opacity))
    return [style.line(x, predicted, "Forecast"), *traces]


def fitted_and_next(fit: Fit) -> Figure:
    """All the rows, the level and seasons that were found in them, and the next periods."""
    time, spacing = fit.encoding.timeline
    cloud, *left_out = lines.clouds(fit, time.name)
    rows = effects.along(fit.encoding, time.name)
    periods = max(usual_periods(time), int(-spacing.periods(np.array([time.low]))[0]) // 10)
    found = style.line(placed(time, rows.x[time.name]), fit.solution.expected(rows), "Fitted")
    traces = [
        *cloud.joined(),
        found | {"line": {"color": style.tint(ORANGE, 0.7), "width": 1}},
        *_fan(fit.solution, fit.noise, min(periods, MAX_PERIODS), fit.alpha, 1),
        *(out.trace("Left out", style.GREY, "x") for out in left_out),
    ]
    about = f"{fit.spec.y} over {time.name}, with its forecast"
    return figure(lines.behind(traces), axis(time.name, time), lines.up_axis(fit, time.name), about)


def next_periods(model: Model, periods: int, given: Mapping[str, Any], fit: Fit | None) -> Figure:
    """The latest rows, the fan, and the prediction for the date that was typed."""
    (time, spacing), traces = model.encoding.timeline, []
    if fit:
        (start,) = spacing.times(np.array([-max(SHOWN_BEFORE * periods, FEWEST_SHOWN)]))
        rows = fit.rows.where(fit.rows.x[time.name] >= min(start, model.held(given)[time.name]))
        traces += Cloud(fit.source, rows.positions, rows.x[time.name], rows.y, time).joined()
    traces += _fan(model.solution, model.noise, periods, model.alpha, model.weight_of(given))
    traces.append(lines.predicted_point(model, time.name, given))
    about = f"The forecast of {model.spec.y} for the next periods"
    return figure(lines.behind(traces), axis(time.name, time), axis(model.spec.y), about, 340)
