"""A predicted number, why a prediction may mislead or is missing, and an x that was solved for."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from regression_core.modelling.inverse import Answer, Solved
from regression_core.modelling.means import Curve, Share
from regression_core.modelling.methods import method_named
from regression_core.modelling.model import Model
from regression_core.modelling.variables import Number
from regression_core.phrases import listed
from regression_core.wording.glossary import HELP
from regression_core.wording.messages import Message, Stat
from regression_core.wording.numbers import ABSENT, confidence, number, percent, span, value_of


def of_a_number(model: Model, found: pd.Series) -> tuple[list[Stat], str]:
    mean, level = model.solution.numeric, confidence(model.alpha)
    predicted, lower, upper, mean_lower, mean_upper = found[mean.prediction_names]
    is_share, label = isinstance(mean, Share), mean.predicted_label
    value = percent(predicted) if is_share else number(predicted, within=(upper - lower) / 2)
    of_one_y, of_the_line = (
        " to ".join(map(percent, ends)) if is_share else span(*ends)
        for ends in ((lower, upper), (mean_lower, mean_upper))
    )
    resists = method_named(model.spec.method).resists_outliers
    centre = "median" if mean.y.log else "typical" if resists else "average"
    about = f"The {centre} y that the model expects for these values."
    stats = [Stat(f"Predicted {label}", value, about)]
    told = [f"Here the {centre} {label} is about {value}."]
    if predicted < 0 <= lower:
        told = [f"The line has run below zero here, which {label} never does."]
    if math.isnan(lower):
        told.append("This method gives no range for a single new row.")
    else:
        stats.append(Stat(f"{level} range for one new y", of_one_y, HELP["Range for one new y"]))
        told.append(f"A new row should be {of_one_y}, {level} of the time.")
    if not math.isnan(mean_lower):
        stats.append(Stat(f"{level} range for the line", of_the_line, HELP["Range for the line"]))
    # For counts and shares, only rounding to whole numbers can make it so.
    if upper - lower < mean_upper - mean_lower and mean.FAMILY == "linear":
        told.append(
            f"The line's own range is wider, as {_why_wider(model, mean_lower < 0 <= lower)}."
        )
    return stats, " ".join(told)


def _why_wider(model: Model, stops_at_zero: bool) -> str:
    if stops_at_zero and model.solution.numeric.y.low >= 0:
        return f"it can run below zero and {model.spec.y} does not"
    if model.solution.covariance.kind == "serial":
        return "errors that carry over could have put the line elsewhere"
    return "a few rows sway the line, while most lie close to it"


def caution(model: Model, given: Mapping[str, Any], status: str) -> Message | None:
    if status == "ok":
        return None
    if status == "filled_in":
        blank = [name for name in model.spec.x if given[name] is None]
        return Message("info", f"This allows for {listed(blank)} being blank.")
    if status == "missing":
        return _of_a_gap(model, given)
    if status == "extrapolated":
        return _of_extrapolation(model, model.held(given))
    return Message("bad", _why_invalid(model, model.held(given)), "No prediction.")


def _of_a_gap(model: Model, given: Mapping[str, Any]) -> Message:
    needed = (*model.encoding.x, *model.mean.multipliers)
    names = [column.name for column in needed if given[column.name] is None]
    typed = [own for own in model.recipe.given(names) if own in given]
    if blank := [name for name in typed or names if given[name] is None]:
        return Message("info", f"Type a value for {listed(blank)} to get a prediction.")
    if names:
        text = f"The formula of {listed(names)} has no answer for these values."
        return Message("bad", text, "No prediction.")
    text = "One of these values stood for missing in the file that was fitted."
    return Message("info", text, "No prediction.")


def _why_invalid(model: Model, values: Mapping[str, float]) -> str:
    if isinstance(model.mean, Curve) and values[model.spec.x[0]] < model.mean.lowest_x:
        return f"This curve starts where {model.spec.x[0]} is 0."
    if no_log := [x.name for x in model.encoding.numbers if x.log and values[x.name] <= 0]:
        return f"{listed(no_log)} must be above zero, as the model takes its logarithm."
    return "These values are too far out."


def _of_extrapolation(model: Model, values: Mapping[str, float]) -> Message:
    highest = {x.name: x.high for x in model.covered if isinstance(x, Number)}
    beyond = [
        x
        for x in model.encoding.numbers
        if values[x.name] < x.low or values[x.name] > highest[x.name]
    ]
    outside = [f"{x.name} ran from {value_of(x, x.low)} to {value_of(x, x.high)}" for x in beyond]
    reason = "Each value is within its range, but no row of the data has a combination like this."
    if outside:
        reason = f"In the data, {' and '.join(outside)}."
    return Message("warn", f"{reason} The pattern may not hold here.", "This extrapolates.")


def solved(model: Model, y: float, found: Solved) -> Message:
    (x,) = model.encoding.numbers
    if found.status == "too_flat":
        text = f"{model.spec.y} changes too little with {x.name} to point to any one value."
        return Message("warn", text, "The line is too flat to tell.")
    if found.status == "unreachable":
        return Message("warn", f"The curve never reaches {number(y)}.", "No answer.")
    answers = " or ".join(_answer(model, x, answer) for answer in found.answers)
    text = f"The estimate of {x.name} is {answers}."
    if found.status == "several":
        count = "two" if len(found.answers) == 2 else "several"
        return Message("warn", text, f"The curve has {count} answers.")
    if found.status == "extrapolated":
        return Message("warn", f"{text} That is outside the data.", "This extrapolates.")
    return Message("good", text)


def solved_figures(model: Model, found: Solved) -> list[Stat]:
    (x,) = model.encoding.numbers
    values, limits = map(" or ".join, zip(*(_figures(x, a) for a in found.answers), strict=True))
    about = "The values of x whose range for one new y holds this reading."
    return [
        Stat(f"Estimated {x.name}", values, "Where the line reaches the measured y."),
        *[Stat(f"{confidence(model.alpha)} range", limits, about)] * (ABSENT not in limits),
    ]


def _figures(x: Number, answer: Answer) -> tuple[str, str]:
    if x.kind == "date":
        return value_of(x, answer.x), f"{value_of(x, answer.lower)} to {value_of(x, answer.upper)}"
    value = number(answer.x, within=(answer.upper - answer.lower) / 2)
    return value, span(answer.lower, answer.upper)


def _answer(model: Model, x: Number, answer: Answer) -> str:
    value, limits = _figures(x, answer)
    interval = f" ({confidence(model.alpha)} interval {limits})"
    return value if math.isnan(answer.lower) else value + interval
