"""What a fit says about one x, in the user's own column names."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd

from regression_core.arrays import Floats, quietly, thinned
from regression_core.columns.kinds import MISSING
from regression_core.modelling import effects
from regression_core.modelling.effects import Change
from regression_core.modelling.fit import Fit
from regression_core.modelling.means import Generalised, Numeric, Share
from regression_core.modelling.rows import Rows
from regression_core.modelling.variables import Category, Number, Variable
from regression_core.phrases import joined, listed
from regression_core.wording.numbers import (
    confidence,
    interval,
    number,
    p_equals,
    percent,
    value_of,
)

NOT_CAUSE = "An association does not show a cause."
# Of more, only the highest and the lowest are told.
MOST_LEVELS = 4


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


def repeats(fit: Fit, name: str) -> list[str]:
    """What is said, in place of all else, of a column that was left out."""
    is_in = set(fit.encoding.involving(name)) & set(fit.factor.kept)
    return [] if is_in else [f"{name} only repeats earlier columns, so it has no slope of its own."]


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


def _of_levels(fit: Fit, x: Category) -> str:
    reference = fit.references[x.name]
    steps = "; ".join(
        f"“{level}” is associated with {_step(fit, x.name, [reference, code])}"
        for code, level in enumerate(x.levels)
        if code != reference
    )
    holding = _holding(fit, x.name, is_additive=True)
    return f"Compared with “{x.levels[reference]}” in {x.name}, {steps}{holding}."


def _has_many_levels(x: Variable) -> bool:
    return isinstance(x, Category) and len(x.levels) > MOST_LEVELS


def _of_extremes(fit: Fit, x: Category) -> str:
    """Picked from many levels, they get no interval, which would look surer than it is."""
    expected = fit.solution.expected(effects.along(fit.encoding, x.name))
    lowest, highest = (
        f"{number(expected[i])} for “{x.levels[i]}”" for i in (expected.argmin(), expected.argmax())
    )
    centre = "median" if fit.spec.y in fit.spec.log else "expected"
    return (
        f"Over the {len(expected)} levels of {x.name}{_holding(fit, x.name)}, the {centre} "
        f"{fit.spec.y} runs from {lowest} to {highest}."
    )


@quietly
def of_a_line(fit: Fit, name: str) -> list[str]:
    x = fit.encoding[name]
    extremes = [_of_extremes(fit, x)] if isinstance(x, Category) and len(x.levels) > 2 else []
    return extremes if _has_many_levels(x) else [*extremes, of_a_number(fit, name)]


@quietly
def of_a_number(fit: Fit, name: str) -> str:
    x, by = fit.encoding[name], effects.partner(fit.encoding, name)
    if isinstance(x, Category):
        return _of_levels(fit, x)
    holding = _holding(fit, name, is_additive=True)
    if fit.encoding.bends(name):
        points = np.unique(np.quantile(thinned(fit.rows.x[name], 10_001), [0.05, 0.5, 0.95]))
        points = points if len(points) > 1 else np.array([x.low, x.high])
        steps = [
            f"from {value_of(x, a)} to {value_of(x, b)} in {name} is associated with "
            f"{_step(fit, name, [a, b])}"
            for a, b in pairwise(points)
        ]
        return f"The line bends{holding}. Going {'. Going '.join(steps)}."
    subject, share = _unit_step(fit, x, is_ratio=fit.solution.numeric.multiplies)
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
        return (365.25, "year") if width > 1_000 else (1, "day") if width > 3 else (1 / 24, "hour")
    # A step of 1 is the slope itself, unless it leaves the data or makes a ratio all but 1.
    keeps_to_1 = width >= 1 and (width < 1_000 or not is_ratio)
    return 1 if keeps_to_1 else 10.0 ** math.floor(math.log10(width / 3)), ""


def _unit_step(fit: Fit, x: Number, *, is_ratio: bool) -> tuple[str, float]:
    """A step in x in words, and what share of the whole range's change it brings."""
    if x.log:
        return f"A 10% higher {x.name}", math.log(1.1) / (math.log(x.high) - math.log(x.low))
    if is_indicator(fit, x):
        return f"Having {x.name} at {value_of(x, x.high)} rather than {value_of(x, x.low)}", 1
    step, unit = natural_step(x, is_ratio=is_ratio)
    each = f"{unit} later" if unit else f"rise of {number(step)}"
    is_only_date = [own for own in fit.encoding.numbers if own.kind == "date"] == [x]
    return f"Each {each}" + f" in {x.name}" * (not is_only_date), step / (x.high - x.low)


def _step(
    fit: Fit, name: str, ends: list[float], share: float = 1, held: dict[str, float] | None = None
) -> str:
    return _in_words(fit, _change(fit, name, ends, share, held))


def _change(
    fit: Fit, name: str, ends: list[float], share: float, held: dict[str, float] | None = None
) -> Change:
    whole = effects.change(fit, effects.at(fit.encoding, name, np.array(ends), held or {}))
    return Change(*(share * v for v in (whole.estimate, whole.lower, whole.upper)))


def _in_words(fit: Fit, change: Change) -> str:
    if isinstance(fit.mean, Generalised):
        return _times(fit, change, fit.mean.RATIO_OF)
    is_log, sign = fit.solution.numeric.multiplies, -1 if change.estimate < 0 else 1
    sizes = np.array([change.estimate, change.lower, change.upper])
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


def _times(fit: Fit, change: Change, what: str) -> str:
    ratio, lower, upper = np.exp([change.estimate, change.lower, change.upper])
    text = f"{number(ratio, within=abs(ratio - 1))} times the {what}"
    if math.isnan(lower):
        return text
    return f"{text} ({interval(lower, upper, fit.alpha)})"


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


def _contrasted(fit: Fit, name: str) -> Rows:
    """Made-up rows at each level of a category, or at a low and a high value of a number."""
    x = fit.encoding[name]
    if isinstance(x, Category):
        return effects.along(fit.encoding, name)
    values = thinned(fit.rows.x[name], 10_001)
    ends = np.quantile(values[x.admits(values)], [0.1, 0.9], method="lower")
    ends = ends if ends[0] < ends[1] else np.array([x.low, x.high])
    return effects.at(fit.encoding, name, ends, {})


def _contrast(fit: Fit, name: str, rows: Rows, told: Mapping[int, str]) -> str:
    """What is `told` of two of the rows, by their places, each with its x."""
    x = fit.encoding[name]
    parts = (f"{text} where {name} is {value_of(x, rows.x[name][i])}" for i, text in told.items())
    return ", and ".join(parts) + _holding(fit, name)


def _separates(fit: Fit, name: str) -> bool:
    return not set(fit.encoding.involving(name)).isdisjoint(fit.solution.separating)


@quietly
def of_a_rate(fit: Fit, name: str) -> list[str]:
    """The rates or shares come first, as a ratio alone does not say how large they are."""
    x, mean, rows = fit.encoding[name], fit.solution.numeric, _contrasted(fit, name)
    expected, shown = fit.solution.expected(rows), percent if isinstance(mean, Share) else number
    told = {0: shown(expected[0]), 1: shown(expected[1])}
    if isinstance(x, Category):
        low, *_, high = np.argsort(expected)
        told = {high: f"highest ({shown(expected[high])})", low: f"lowest ({shown(expected[low])})"}
    rates = f"On average, {mean.label} is {_contrast(fit, name, rows, told)}."
    return (
        [rates] if _has_many_levels(x) or _separates(fit, name) else [rates, of_a_number(fit, name)]
    )


@quietly
def of_a_class(fit: Fit, name: str) -> str:
    """How the probability moves: of the modelled class, or of several, the one that moves most."""
    x, mean, rows = fit.encoding[name], fit.solution.classes, _contrasted(fit, name)
    chances = fit.solution.expected(rows)
    code = mean.modelled[0] if len(chances) == 2 else int(np.ptp(chances, axis=1).argmax())
    places = np.argsort(chances[code])[[0, -1]] if isinstance(x, Category) else [0, 1]
    contrast = _contrast(fit, name, rows, {i: percent(chances[code][i]) for i in places})
    told = [f"The probability that {mean.y.name} is {mean.y.levels[code]} is {contrast}."]
    if isinstance(x, Number) and fit.encoding.bends(name):
        values = np.linspace(rows.x[name][0], rows.x[name][1], 41)
        between = fit.solution.expected(effects.at(fit.encoding, name, values, {}))
        told += _turns(x, values, between[code], percent)
    return " ".join(told)


@quietly
def odds(fit: Fit, name: str) -> list[str]:
    x = fit.encoding[name]
    has_one_slope = len(fit.encoding.involving(name)) == len(fit.solution.coefficients) == 1
    if not (isinstance(x, Number) and has_one_slope) or _separates(fit, name):
        return []
    subject, share = _unit_step(fit, x, is_ratio=True)
    change = _change(fit, name, [x.low, x.high], share)
    return [f"{subject} is associated with {_times(fit, change, 'odds')}."]


def of_a_shape(fit: Fit, name: str) -> list[str]:
    """For a number y whose curves were found, not specified: where they start, end and turn."""
    x = fit.encoding[name]
    if isinstance(x, Category):
        return [_of_extremes(fit, x), *_of_gaps(fit, x)]
    values = effects.few_values(fit, x, 41)
    expected = fit.solution.expected(effects.at(fit.encoding, name, values, {}))
    shown = partial(number, within=float(np.ptp(expected)) / 10)
    return [
        f"As {name} goes from {value_of(x, values[0])} to {value_of(x, values[-1])}, the expected "
        f"{fit.spec.y} goes from {shown(expected[0])} to {shown(expected[-1])}"
        f"{_holding(fit, name)}.",
        *_turns(x, values, expected, shown),
        *_of_gaps(fit, x),
    ]


def _turns(x: Number, values: Floats, curve: Floats, shown: Callable[[float], str]) -> list[str]:
    """A peak or a trough that the two ends would hide."""
    told = []
    for word, sign in (("highest", 1), ("lowest", -1)):
        place = np.argmax(sign * curve)
        if sign * curve[place] - max(sign * curve[[0, -1]]) > 0.15 * np.ptp(curve):
            near = value_of(x, values[place])
            told.append(f"It is {word}, at {shown(curve[place])}, near {near}.")
    return told


def _of_gaps(fit: Fit, x: Variable) -> list[str]:
    values = fit.rows.x[x.name]
    gaps = values[values == MISSING] if isinstance(x, Category) else values[~x.admits(values)]
    if not len(gaps):
        return []
    (expected,) = fit.solution.expected(effects.at(fit.encoding, x.name, gaps[:1], {}))
    return [f"Where {x.name} is blank, it is {number(expected)}."]
