"""How a forecast is described: by its latest level, its trend and its seasons."""

import math

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from regression_core.figures import forecast as figures
from regression_core.modelling import effects
from regression_core.modelling.fit import Fit
from regression_core.modelling.model import Model
from regression_core.modelling.terms import Trend
from regression_core.phrases import counted, joined
from regression_core.presenting import flexible, regression, tables
from regression_core.wording import forecast as words
from regression_core.wording.glossary import HELP
from regression_core.wording.meaning import NOT_CAUSE
from regression_core.wording.messages import Stat
from regression_core.wording.numbers import confidence, limit_names, number, span, value_of

residual_charts = regression.residual_charts
summary = flexible.summary


def next_period(fit: Fit) -> tuple[str, float, float, float]:
    """What a period is called, and the next one's forecast with its limits."""
    time, spacing = fit.encoding.timeline
    rows = effects.at(fit.encoding, time.name, np.array([spacing.following]), {})
    value, lower, upper, *_ = fit.solution.predictions(fit.noise, rows, fit.alpha)[:, 0]
    return words.period(spacing), value, lower, upper


def panel(fit: Fit) -> list[Stat]:
    unit, value, lower, upper = next_period(fit)
    limits = f"{confidence(fit.alpha)} range {span(lower, upper)}"
    cycles = joined(map(words.cycle, fit.encoding.seasons))
    way = "Multiplies" if words.multiplies(fit) else "Adds"
    error = number(math.sqrt(fit.profile.promised_loss))
    return [
        Stat(f"Next {unit}", number(value, within=(upper - lower) / 2), HELP["Next"], limits),
        Stat("Season", f"By {cycles}" if cycles else "None", HELP["Season"], cycles and way),
        Stat(f"RMSE, one {unit} ahead", error, HELP["One period ahead"]),
        tables.rows_used(fit),
    ]


def effect_chart(fit: Fit, name: str) -> Figure:
    is_time = fit.encoding.follows(name)
    return figures.fitted_and_next(fit) if is_time else regression.effect_chart(fit, name)


def meaning(fit: Fit, name: str) -> list[str]:
    if not fit.encoding.follows(name):
        return flexible.meaning(fit, name)
    time, spacing = fit.encoding.timeline
    (trend,) = (term for term in fit.encoding.terms if isinstance(term, Trend))
    times = spacing.times(np.array([0, words.usual_periods(time)]))
    levels = np.exp(trend.level(times)) if words.multiplies(fit) else trend.level(times)
    now, then = (number(level, within=float(np.ptp(levels))) for level in levels)
    aside = "Seasons aside, the" if fit.encoding.seasons else "The"
    told = [
        f"{aside} latest level of {fit.spec.y} is {now}. The trend takes it to {then} by "
        f"{value_of(time, times[1])}, and fades further ahead.",
        *words.of_seasons(fit, name),
    ]
    if len(np.unique(spacing.periods(fit.rows.x[name]))) < len(fit.rows):
        told.append(f"Rows of one {words.period(spacing)} are averaged: it predicts one row.")
    return told


def caveats(fit: Fit) -> list[str]:
    known = "A forecast carries on the past, and knows nothing of what may change."
    return [known, *[NOT_CAUSE] * (len(fit.spec.x) > 1)]


def terms(fit: Fit) -> pd.DataFrame:
    """The seasons, time by time."""
    scale, unit = (100, "%") if words.multiplies(fit) else (1, fit.spec.y)
    found = {
        label: scale * index
        for season in fit.encoding.seasons
        for label, index in zip(season.labels, words.indices(fit, season), strict=True)
    }
    return pd.Series(found, dtype=float).rename_axis("Season").to_frame(f"Above average ({unit})")


def outlook(model: Model, periods: int, fit: Fit | None) -> str:
    """An average, as a total would mean nothing for a price or a temperature."""
    time, spacing = model.encoding.timeline
    ahead = number(model.forecast(periods)["predicted"].mean())
    told = (
        f"Over the next {counted(periods, words.period(spacing))}, {model.spec.y} averages {ahead}"
    )
    if fit and (ago := spacing.periods(fit.rows.x[time.name])).min() <= 1 - periods:
        told += f", against {number(fit.rows.y[ago > -periods].mean())} over the last {periods:,}"
    return f"{told}."


def next_periods(model: Model, periods: int) -> pd.DataFrame:
    names = {"predicted": "Forecast", **limit_names(model.alpha)}
    table = model.forecast(periods)[list(names)].rename(columns=names)
    return table.rename_axis("Period") if table.index.name in table else table
