"""Why a prediction may mislead or is missing, and an x that was solved for."""

import math
from collections.abc import Mapping
from typing import Any

from regression_core.modelling.inverse import Answer, Solved
from regression_core.modelling.means import Curve
from regression_core.modelling.model import Model
from regression_core.modelling.noises import Fanning
from regression_core.modelling.variables import Number
from regression_core.phrases import listed
from regression_core.wording.messages import Message, Stat
from regression_core.wording.numbers import ABSENT, confidence, number, span, value_of


def caution(model: Model, given: Mapping[str, Any], status: str) -> Message | None:
    if status == "ok":
        return None
    values, numbers = model.held(given), model.encoding.numbers
    if status == "filled_in":
        blank = [name for name in model.spec.x if given[name] is None]
        return Message("info", f"This allows for {listed(blank)} being blank.")
    if status == "missing":
        needed = (*model.encoding.x, *model.mean.multipliers)
        names = [column.name for column in needed if given[column.name] is None]
        typed = [own for own in model.recipe.given(names) if own in given]
        blank = [name for name in typed or names if given[name] is None]
        if names and not blank:
            text = f"The formula of {listed(names)} has no answer for these values."
            return Message("bad", text, "No prediction.")
        if not blank:
            text = "One of these values stood for missing in the file that was fitted."
            return Message("info", text, "No prediction.")
        return Message("info", f"Type a value for {listed(blank)} to get a prediction.")
    if status != "extrapolated":
        no_log = [x.name for x in numbers if x.log and values[x.name] <= 0]
        reason = f"{listed(no_log)} must be above zero, as the model takes its logarithm."
        if isinstance(model.mean, Curve) and values[model.spec.x[0]] < model.mean.lowest_x:
            return Message(
                "bad", f"This curve starts where {model.spec.x[0]} is 0.", "No prediction."
            )
        return Message(
            "bad", reason if no_log else "These values are too far out.", "No prediction."
        )
    beyond = [x for x in numbers if values[x.name] < x.low or values[x.name] > x.high]
    if (
        isinstance(model.noise, Fanning)
        and beyond == [time := model.encoding.timeline[0]]
        and values[time.name] > time.high
    ):
        return None  # which is what a forecast is for
    outside = [f"{x.name} ran from {value_of(x, x.low)} to {value_of(x, x.high)}" for x in beyond]
    reason = (
        f"In the data, {' and '.join(outside)}."
        if outside
        else ("Each value is within its range, but no row of the data has a combination like this.")
    )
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
    return (
        value
        if math.isnan(answer.lower)
        else f"{value} ({confidence(model.alpha)} interval {limits})"
    )
