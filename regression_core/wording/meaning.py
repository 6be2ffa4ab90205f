"""What a fit says about one x, in the user's own column names."""

import math
from collections.abc import Callable
from dataclasses import astuple
from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd

from regression_core.arrays import Floats, quietly, thinned
from regression_core.columns.kinds import MISSING
from regression_core.modelling import effects
from regression_core.modelling.effects import Change
from regression_core.modelling.fit import Fit
from regression_core.modelling.means import Classes, Generalised, Numeric, Share
from regression_core.modelling.rows import Rows
from regression_core.modelling.spacing import MONTH, YEAR
from regression_core.modelling.variables import Category, Number, Variable
from regression_core.phrases import joined, listed
from regression_core.wording.forecast import of_seasons
from regression_core.wording.numbers import (
    being,
    confidence,
    interval,
    number,
    p_equals,
    percent,
    value_of,
)

NOT_CAUSE = "An association does not show a cause."


def ratio_of(fit: Fit) -> str | None:
    """The odds or the rate, where the terms add up to the logarithm of one."""
    if isinstance(fit.mean, Generalised):
        return fit.mean.RATIO_OF
    return "odds" if isinstance(fit.mean, Classes) else None


def of_terms(fit: Fit, name: str) -> list[str]:
    """Rates and probabilities come first, as a ratio alone does not say how large they are."""
    x, own = fit.encoding[name], set(fit.encoding.involving(name))
    if own.isdisjoint(fit.factor.kept):
        return [f"{name} only repeats earlier columns, so it has no slope of its own."]
    # Of more levels or classes, the table of terms has each against its reference.
    has_one_effect = len(fit.mean.sides) == 1 and (isinstance(x, Number) or len(x.levels) == 2)
    has_one_effect &= own.isdisjoint(fit.solution.separating)
    if isinstance(fit.mean, Classes) and (by := effects.partner(fit.encoding, name)):
        has_one_effect &= len(by.levels) <= effects.MOST_LINES
    return [
        *(contrast(fit, name) if ratio_of(fit) or not has_one_effect else []),
        *([effect(fit, name)] if has_one_effect else []),
        *([] if ratio_of(fit) == "odds" else of_seasons(fit, name)),
        *evidence(fit, name),
        *([] if ratio_of(fit) else strength(fit)),
    ]


def evidence(fit: Fit, name: str) -> list[str]:
    changes = _changes_of_many(fit, name)
    is_in_the_panel = len(fit.spec.x) == 1 and fit.spec.intercept
    p_value = fit.p_values[0] if is_in_the_panel else fit.column_tests["p_value"][name]
    if changes is not None:
        _, p_value = effects.average_change(changes.to_numpy(), fit.alpha)
    if math.isnan(p_value) or fit.is_exact:
        return []
    level = f"at the {fit.alpha:g} level" + ("" if is_in_the_panel else f" ({p_equals(p_value)})")
    if p_value >= fit.alpha:
        return [f"There is no clear evidence of an association with {name} {level}."]
    # The test is of all its terms, so it can be clear where the effect just told is slight.
    others = _partners(fit, name) if changes is None else []
    also = f", counting its interaction with {joined(others, 3)}" * bool(others)
    return [f"The evidence is clear {level}{also}."]


def _partners(fit: Fit, name: str) -> list[str]:
    pairs = (pair for pair in fit.spec.interactions if name in pair)
    return [other for pair in pairs for other in pair if other != name]


def _holding(fit: Fit, name: str, *, is_additive: bool = False, told: str | None = None) -> str:
    """Where the other x stand. `told` is one whose values the sentence gives itself."""
    others = [x for x in fit.encoding.x if x.name not in (name, told)]
    paired = [x for x in others if x.name in _partners(fit, name)]
    held = [f"{x.name} at {value_of(x, x.typical)}" for x in paired]
    if len(paired) < len(others):
        held.append(f"the other columns {'held fixed' if is_additive else 'at typical values'}")
    return f", with {joined(held)}" * bool(held)


@quietly
def effect(fit: Fit, name: str) -> str:
    """What goes with a step in a number, or with one of two levels, and its interval."""
    x, by = fit.encoding[name], effects.partner(fit.encoding, name)
    holding = _holding(fit, name, is_additive=True)
    if isinstance(x, Category):
        old, new = fit.references[name], 1 - fit.references[name]
        return (
            f"Compared with “{x.levels[old]}” in {name}, “{x.levels[new]}” is associated with "
            f"{_step(fit, name, [old, new])}{holding}."
        )
    if fit.encoding.bends(name):
        points = np.unique(np.quantile(thinned(fit.rows.x[name], 10_001), [0.05, 0.5, 0.95]))
        points = points if len(points) > 1 else np.array([x.low, x.high])
        steps = [
            f"from {value_of(x, a)} to {value_of(x, b)} in {name} is associated with "
            f"{_step(fit, name, [a, b])}"
            for a, b in pairwise(points)
        ]
        return f"The line bends{holding}. Going {'. Going '.join(steps)}."
    subject, share = _unit_step(fit, x)
    if not by:
        return f"{subject} is associated with {_step(fit, name, [x.low, x.high], share)}{holding}."
    if (changes := _changes_of_many(fit, name)) is not None:
        return _on_average(fit, subject, by, share * changes)
    steps = [
        f"{_step(fit, name, [x.low, x.high], share, {by.name: code})} where {by.name} is {level}"
        for code, level in enumerate(by.levels)
    ]
    holding = _holding(fit, name, is_additive=True, told=by.name)
    return f"{subject} is associated with {'; '.join(steps)}{holding}."


def _changes_of_many(fit: Fit, name: str) -> pd.Series | None:
    """Where many groups have a slope each: what each one's line does over the range of x."""
    x, by = fit.encoding[name], effects.partner(fit.encoding, name)
    is_line = isinstance(fit.mean, Numeric) and not fit.encoding.bends(name)
    if not (is_line and by and len(by.levels) > effects.MOST_LINES and isinstance(x, Number)):
        return None
    ends = effects.lines_by_level(fit, name, by, np.array([x.low, x.high]))
    return ends[1] - ends[0] if len(ends) else None


def _on_average(fit: Fit, subject: str, by: Category, changes: pd.Series) -> str:
    average, _ = effects.average_change(changes.to_numpy(), fit.alpha)
    least, most = (
        f"{_in_words(fit, Change(changes[code], math.nan, math.nan))} for “{by.levels[code]}”"
        for code in changes.sort_values().index.to_numpy()[[0, -1]]
    )
    return (
        f"{subject} is associated with {_in_words(fit, average)}, on average over the "
        f"{len(changes)} levels of {by.name}. That runs from {least} to {most}."
    )


def is_indicator(fit: Fit, x: Number) -> bool:
    """Whether it only codes two groups, as 0 and 1 do."""
    is_one_step = x.kind == "number" and not x.log and x.high - x.low == 1
    return is_one_step and bool(np.isin(fit.rows.x[x.name], [x.low, x.high]).all())


def natural_step(x: Number, *, is_ratio: bool) -> tuple[float, str]:
    """The rise in x for which to tell its effect, and for a date what that is called."""
    width = x.high - x.low
    if x.kind == "date":
        if width <= 1_000 and x.spacing and x.spacing.days >= 7:
            return (MONTH, "month") if x.spacing.unit == "month" else (7, "week")
        return (YEAR, "year") if width > 1_000 else (1, "day") if width > 3 else (1 / 24, "hour")
    # A step of 1 is the slope itself, unless it leaves the data or makes a ratio all but 1.
    keeps_to_1 = width >= 1 and (width < 1_000 or not is_ratio)
    return 1 if keeps_to_1 else 10.0 ** math.floor(math.log10(width / 3)), ""


def _unit_step(fit: Fit, x: Number) -> tuple[str, float]:
    """A step in x in words, and what share of the whole range's change it brings."""
    if x.log:
        return f"A 10% higher {x.name}", math.log(1.1) / (math.log(x.high) - math.log(x.low))
    if is_indicator(fit, x):
        return f"Having {x.name} at {value_of(x, x.high)} rather than {value_of(x, x.low)}", 1
    step, unit = natural_step(x, is_ratio=bool(ratio_of(fit)) or fit.solution.numeric.multiplies)
    each = f"{unit} later" if unit else f"rise of {number(step)}"
    is_only_date = [own for own in fit.encoding.numbers if own.kind == "date"] == [x]
    return f"Each {each}" + f" in {x.name}" * (not is_only_date), step / (x.high - x.low)


def _step(
    fit: Fit, name: str, ends: list[float], share: float = 1, held: dict[str, float] | None = None
) -> str:
    whole = effects.change(fit, effects.at(fit.encoding, name, np.array(ends), held or {}))
    return _in_words(fit, Change(*(share * v for v in astuple(whole))))


def _in_words(fit: Fit, change: Change) -> str:
    sizes = np.array(astuple(change))
    if of := ratio_of(fit):
        ratio, lower, upper = np.exp(sizes)
        text = f"{number(ratio, within=abs(ratio - 1))} times the {of}"
        return text if math.isnan(lower) else f"{text} ({interval(lower, upper, fit.alpha)})"
    is_log, sign = fit.solution.numeric.multiplies, -1 if change.estimate < 0 else 1
    size, *limits = sign * (100 * np.expm1(sizes) if is_log else sizes)
    unit = "%" if is_log else ""
    way, other = ("fall", "rise") if sign < 0 else ("rise", "fall")
    text = f"a {way} of {number(size)}{unit} in {fit.spec.y}"
    if math.isnan(change.lower) or fit.is_exact:
        return text
    least, most = sorted(limits)
    if least < 0:
        ends = f"a {other} of {number(-least)}{unit} to a {way} of {number(most)}{unit}"
        return f"{text} ({confidence(fit.alpha)} interval: {ends})"
    return f"{text} ({interval(least, most, fit.alpha)}{unit})"


def strength(fit: Fit) -> list[str]:
    r = effects.correlation(fit)
    if math.isnan(r):
        return []
    size = ["very weak", "weak", "moderate", "strong"][int(np.digitize(abs(r), [0.1, 0.3, 0.7]))]
    (x,), (y,) = fit.encoding.numbers, fit.mean.sides
    what = "weighted correlation" if fit.spec.weights else "correlation"
    of_logs = f" of {x.label} and {y}" if fit.spec.log else ""
    return [f"The {what}{of_logs} is {size}: r = {number(r)}."]


def intercept(fit: Fit) -> str:
    encoding = fit.encoding
    if not encoding.intercept:
        return "The model has no intercept, so its R² is uncentred and runs high."

    def is_far(x: Number) -> bool:
        low, high = np.log([x.low, x.high]) if x.log else (x.low, x.high)
        return x.kind == "date" or max(low, -high) > 0.05 * (high - low)

    if far := [x.name for x in encoding.numbers if is_far(x)]:
        return f"The intercept only anchors the line: it is far from the data on {listed(far, 3)}."
    where = [
        f"{x.name} is {x.levels[fit.references[x.name]] if isinstance(x, Category) else int(x.log)}"
        for x in encoding.x
    ]
    logged = " (1 where its log is taken)" * any(x.log for x in encoding.numbers)
    place = (
        " and ".join(where)
        if len(where) < 4
        else f"every number is 0{logged} and every category at its reference"
    )
    value = number(fit.terms["estimate"].iloc[0])
    return f"The intercept, {value}, is the expected {fit.mean.sides[0]} where {place}."


@quietly
def contrast(fit: Fit, name: str) -> list[str]:
    """What is expected at a low and a high x, or at the highest level and the lowest.

    Levels that are picked for being extreme get no interval, which would look surer than it is.
    """
    x, fitted = fit.encoding[name], fit.rows.x[name]
    values = _usual_values(fit, x)
    gap = fitted[fitted == MISSING if isinstance(x, Category) else ~x.admits(fitted)][:1]
    subject, found, shown = _expected(fit, effects.at(fit.encoding, name, np.r_[values, gap], {}))
    expected, if_blank = np.split(found, [len(values)])
    ends = {0: shown(expected[0]), -1: shown(expected[-1])}
    if isinstance(x, Category) and len(values) > 2:
        low, *_, high = np.argsort(expected)
        ends = {high: f"highest ({shown(expected[high])})", low: f"lowest ({shown(expected[low])})"}
    parts = (f"{text} where {name} is {value_of(x, values[i])}" for i, text in ends.items())
    told = [f"{subject} is {', and '.join(parts)}{_holding(fit, name)}."]
    if isinstance(x, Number) and (fit.terms.empty or fit.encoding.bends(name)):
        told += _turns(x, values, expected, shown)
    return told + [f"Where {name} is blank, it is {shown(value)}." for value in if_blank]


def _usual_values(fit: Fit, x: Variable) -> np.ndarray:
    """Every level, or the middle nine tenths of a number."""
    if isinstance(x, Category):
        return np.arange(len(x.levels))
    values = thinned(fit.rows.x[x.name], 10_001)
    found = np.unique(
        np.quantile(values[x.admits(values)], np.linspace(0.05, 0.95, 41), method="lower")
    )
    return found if len(found) > 1 else np.array([x.low, x.high])


def _expected(fit: Fit, rows: Rows) -> tuple[str, Floats, Callable[[float], str]]:
    """Its name, values and format. Of several classes, it is the one that moves most."""
    expected, mean = fit.solution.expected(rows), fit.mean
    if isinstance(mean, Classes):
        code = mean.modelled[0] if len(expected) == 2 else int(np.ptp(expected, axis=1).argmax())
        return f"The probability of {being(mean.y, code)}", expected[code], percent
    centre = "The median" if fit.spec.y in fit.spec.log else "On average,"
    shown = partial(number, within=float(np.ptp(expected)) / 10)
    label = fit.solution.numeric.label
    return f"{centre} {label}", expected, percent if isinstance(mean, Share) else shown


def _turns(x: Number, values: Floats, curve: Floats, shown: Callable[[float], str]) -> list[str]:
    """A peak or a trough that the two ends would hide."""
    told = []
    for word, sign in (("highest", 1), ("lowest", -1)):
        place = np.argmax(sign * curve)
        if sign * curve[place] - max(sign * curve[[0, -1]]) > 0.15 * np.ptp(curve):
            near = value_of(x, values[place])
            told.append(f"It is {word}, at {shown(curve[place])}, near {near}.")
    return told
