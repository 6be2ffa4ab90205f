"""What a fit says about one x, in the user's own column names."""

import math
from itertools import pairwise

import numpy as np
import pandas as pd

from regression_core.arrays import quietly, thinned
from regression_core.modelling import effects
from regression_core.modelling.effects import Change
from regression_core.modelling.fit import Fit
from regression_core.modelling.means import Generalised, Numeric
from regression_core.modelling.rows import Rows
from regression_core.modelling.variables import Category, Number
from regression_core.phrases import listed
from regression_core.wording.numbers import confidence, number, p_equals, percent, span, value_of

NOT_CAUSE = "An association does not show a cause."
MOST_LEVELS = 3


def evidence(fit: Fit, name: str) -> list[str]:
    p_value = fit.column_tests["p_value"][name]
    if len(fit.spec.x) == 1 and fit.spec.intercept:  # the panel's test is of the same thing
        p_value = fit.p_values[0]
    if (changes := _changes_of_many(fit, name)) is not None:
        _, p_value = effects.average_change(changes.to_numpy(), fit.alpha)
    if math.isnan(p_value) or fit.is_exact:
        return []
    if p_value < fit.alpha:
        return [f"The evidence is clear at the {fit.alpha:g} level ({p_equals(p_value)})."]
    return [
        f"But there is no clear evidence of an association with {name} at the "
        f"{fit.alpha:g} level ({p_equals(p_value)})."
    ]


def repeats(fit: Fit, name: str) -> list[str]:
    """What is said, in place of all else, of a column that was left out."""
    is_in = set(fit.encoding.involving(name)) & set(fit.factor.kept)
    return [] if is_in else [f"{name} only repeats earlier columns, so it has no slope of its own."]


def held_fixed(fit: Fit, name: str, *, is_additive: bool) -> str:
    if len(fit.spec.x) == 1:
        return ""
    if is_additive and not any(name in pair for pair in fit.spec.interactions):
        return ", with the other columns held fixed"
    return ", with the other columns at typical values"


def _of_levels(fit: Fit, x: Category, holding: str) -> str:
    reference = fit.references[x.name]
    others = [code for code in range(len(x.levels)) if code != reference]
    if len(others) <= MOST_LEVELS:
        steps = "; ".join(
            f"“{x.levels[code]}” is associated with {_step(fit, x.name, [reference, code])}"
            for code in others
        )
        return f"Compared with “{x.levels[reference]}” in {x.name}, {steps}{holding}."
    return of_extremes(fit, x)


def of_extremes(fit: Fit, x: Category) -> str:
    """Picked from many levels, they get no interval, which would look surer than it is."""
    line = fit.solution.expected(effects.along(fit.encoding, x.name))
    lowest, highest = (
        f"{number(line[i])} for “{x.levels[i]}”" for i in (line.argmin(), line.argmax())
    )
    holding = held_fixed(fit, x.name, is_additive=False)
    return (
        f"Over the {len(line)} levels of {x.name}{holding}, the expected {fit.spec.y} "
        f"runs from {lowest} to {highest}."
    )


@quietly
def of_a_number(fit: Fit, name: str) -> str:
    x, holding = fit.encoding[name], held_fixed(fit, name, is_additive=True)
    if isinstance(x, Category):
        return _of_levels(fit, x, holding)
    if fit.encoding.bends(name):
        points = np.unique(np.quantile(thinned(fit.rows.x[name], 10_001), [0.05, 0.5, 0.95]))
        points = points if len(points) > 1 else np.array([x.low, x.high])
        steps = [
            f"from {value_of(x, a)} to {value_of(x, b)} in {name} is associated with "
            f"{_step(fit, name, [a, b])}"
            for a, b in pairwise(points)
        ]
        return f"The line bends{holding}. Going {'. Going '.join(steps)}."
    subject, share = _unit_step(x, is_ratio=fit.solution.numeric.multiplies)
    if other := effects.partner(fit.encoding, name):
        if (changes := _changes_of_many(fit, name)) is not None:
            return _on_average(fit, subject, other, share * changes)
        steps = [
            f"{_step(fit, name, [x.low, x.high], share, {other.name: code})} "
            f"where {other.name} is {level}"
            for code, level in enumerate(other.levels)
        ]
        holding = holding if len(fit.spec.x) > 2 else ""
        return f"{subject} is associated with {'; '.join(steps)}{holding}."
    return f"{subject} is associated with {_step(fit, name, [x.low, x.high], share)}{holding}."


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


def _unit_step(x: Number, *, is_ratio: bool) -> tuple[str, float]:
    """A natural step in x, and what share of the whole range's change it brings."""
    width = x.high - x.low
    if x.log:
        return f"A 10% higher {x.name}", math.log(1.1) / (math.log(x.high) - math.log(x.low))
    if x.kind == "date":
        unit, days = (
            ("year", 365.25) if width > 1_000 else ("day", 1) if width > 3 else ("hour", 1 / 24)
        )
        return f"Each {unit} later in {x.name}", days / width
    # A step of 1 is the slope itself, unless it leaves the data or makes a ratio all but 1.
    keeps_to_1 = width >= 1 and (width < 1_000 or not is_ratio)
    step = 1 if keeps_to_1 else 10.0 ** math.floor(math.log10(width / 3))
    return f"Each rise of {number(step)} in {x.name}", step / width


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
    (least, most), level = sorted(limits), confidence(fit.alpha)
    if least < 0:
        ends = f"a {other} of {number(-least)}{unit} to a {way} of {number(most)}{unit}"
        return f"{text} ({level} interval: {ends})"
    return f"{text} ({level} interval {span(least, most)}{unit})"


def _times(fit: Fit, change: Change, what: str) -> str:
    ratio, lower, upper = np.exp([change.estimate, change.lower, change.upper])
    text = f"{number(ratio, within=abs(ratio - 1))} times the {what}"
    if math.isnan(lower):
        return text
    return f"{text} ({confidence(fit.alpha)} interval {span(lower, upper)})"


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
        zero, margin = float(x.log), 0.05 * (x.high - x.low)
        return x.kind == "date" or not x.low - margin <= zero <= x.high + margin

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


def contrasted(fit: Fit, name: str) -> Rows:
    """Made-up rows at each level of a category, or at a low and a high value of a number."""
    x = fit.encoding[name]
    if isinstance(x, Category):
        return effects.along(fit.encoding, name)
    values = thinned(fit.rows.x[name], 10_001)
    ends = np.quantile(values[x.admits(values)], [0.1, 0.9], method="lower")
    ends = ends if ends[0] < ends[1] else np.array([x.low, x.high])
    return effects.at(fit.encoding, name, ends, {})


@quietly
def of_a_class(fit: Fit, name: str) -> str:
    """How the probability moves: of the modelled class, or of several, the one that moves most."""
    x, y = fit.encoding[name], fit.solution.classes.y
    rows = contrasted(fit, name)
    chances = fit.solution.expected(rows)
    code = (
        fit.solution.classes.modelled[0]
        if len(chances) == 2
        else int(np.ptp(chances, axis=1).argmax())
    )
    order = [chances[code].argmin(), chances[code].argmax()] if isinstance(x, Category) else [0, 1]
    first, second = (
        f"{percent(chances[code][i])} where {name} is {value_of(x, rows.x[name][i])}" for i in order
    )
    holding = held_fixed(fit, name, is_additive=False)
    return f"The probability that {y.name} is {y.levels[code]} is {first}, and {second}{holding}."


@quietly
def odds(fit: Fit, name: str) -> list[str]:
    x = fit.encoding[name]
    is_plain = isinstance(x, Number) and len(fit.encoding.involving(name)) == 1
    if not isinstance(x, Number) or not is_plain or len(fit.solution.coefficients) > 1:
        return []
    if set(fit.encoding.involving(name)) & set(fit.solution.separating):
        return []
    subject, share = _unit_step(x, is_ratio=True)
    change = _change(fit, name, [x.low, x.high], share)
    return [f"{subject} is associated with {_times(fit, change, 'odds')}."]
