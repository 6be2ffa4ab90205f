"""The named curves. Each is one or two heights, times a shape with parameters of its own."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from regression_core.arrays import Floats
from regression_core.modelling.spec import CurveName
from regression_core.modelling.terms import Argument

# What each height is multiplied by, and how the last of those moves with each shape parameter.
Parts = tuple[list[Floats], list[Floats]]


@dataclass(frozen=True)
class Bounds:
    """Where a parameter is looked for. It is searched as asinh((value − centre) / unit), which is
    free of units, and is a logarithm far from the centre."""

    low: float
    high: float
    unit: float
    centre: float = 0.0
    # Whether it is a place along x, so that its distance from zero means nothing.
    is_place: bool = False


def _positive(low: float, high: float) -> Bounds:
    return Bounds(low, high, low)


def _signed(span: float, most: float) -> Bounds:
    return Bounds(-most, most, 1 / span)


def _rate(x: Argument) -> Bounds:
    return _signed(x.span, 50 / min(x.smallest, x.span / 4))


def _half(x: Argument) -> Bounds:
    return _positive(x.smallest / 1e3, x.column.high * 1e3)


def _middle(x: Argument) -> Bounds:
    low, high, typical = x.column.low, x.column.high, x.column.typical
    return Bounds(low - 5 * x.span, high + 5 * x.span, x.span / 10, typical, is_place=True)


@dataclass(frozen=True)
class Shape:
    # In the Model box, and in a sentence.
    label: str
    noun: str
    heights: tuple[str, ...]
    bounds: dict[str, Callable[[Argument], Bounds]]
    parts: Callable[..., Parts]
    # For a reader and, with its signs replaced, for a spreadsheet.
    expression: str
    customary: dict[str, str]
    lowest_x: float = -np.inf
    # The expression with `start` fixed at zero, where it can be.
    from_zero: str = ""
    # Whether a height is the value at zero, which data far from zero puts out of a float's range.
    starts_at_zero: bool = False
    levels_off: bool = True


def _exponential(x: Floats, rate: Any) -> Parts:
    grown = np.exp(rate * x)
    return [grown], [x * grown]


def _power(x: Floats, power: Any) -> Parts:
    raised = x**power
    return [raised], [special.xlogy(raised, x)]


def _saturation(x: Floats, half: Any) -> Parts:
    share = x / (half + x)
    return [share], [-share / (half + x)]


def _plateau(x: Floats, rate: Any) -> Parts:
    rest = np.exp(-rate * x)
    return [rest, -np.expm1(-rate * x)], [x * rest]


def _growth(x: Floats, middle: Any, rate: Any) -> Parts:
    share, rest = special.expit(rate * (x - middle)), special.expit(rate * (middle - x))
    return [share], [-rate * share * rest, (x - middle) * share * rest]


def _dose_response(x: Floats, half: Any, slope: Any) -> Parts:
    log_odds = slope * np.log(x / half)
    share, rest = special.expit(log_odds), special.expit(-log_odds)
    return [rest, share], [-slope / half * share * rest, special.xlogy(share * rest, x / half)]


SHAPES: dict[CurveName, Shape] = {
    "exponential": Shape(
        "Exponential rise or decay",
        "an exponential curve",
        ("start",),
        {"rate": _rate},
        _exponential,
        "{start} × exp({rate} × {x})",
        {},
        starts_at_zero=True,
        levels_off=False,
    ),
    "power": Shape(
        "Power law",
        "a power law",
        ("scale",),
        {"power": lambda x: _signed(1, 50)},
        _power,
        "{scale} × {x}^{power}",
        {"power": "exponent"},
        lowest_x=0,
        levels_off=False,
    ),
    "saturation": Shape(
        "Saturation curve (Km)",
        "a saturation curve",
        ("top",),
        {"half": _half},
        _saturation,
        "{top} × {x} / ({half} + {x})",
        {"top": "Vmax", "half": "Km"},
        lowest_x=0,
    ),
    "plateau": Shape(
        "Rise or fall to a plateau",
        "a curve that reaches a plateau",
        ("start", "end"),
        {"rate": lambda x: _positive(1e-3 / x.span, _rate(x).high)},
        _plateau,
        "{end} + ({start} − {end}) × exp(−{rate} × {x})",
        {"end": "plateau", "rate": "rate constant"},
        from_zero="{end} × (1 − exp(−{rate} × {x}))",
        starts_at_zero=True,
    ),
    "growth": Shape(
        "S-shaped growth",
        "an S-shaped growth curve",
        ("top",),
        {"middle": _middle, "rate": lambda x: _signed(x.span, 500 / x.span)},
        _growth,
        "{top} / (1 + exp(−{rate} × ({x} − {middle})))",
        {"top": "capacity", "middle": "inflection point"},
    ),
    "dose_response": Shape(
        "Dose-response (EC50)",
        "a dose-response curve",
        ("start", "end"),
        {"half": _half, "slope": lambda x: _positive(0.05, 30)},
        _dose_response,
        "{end} + ({start} − {end}) / (1 + ({x} / {half})^{slope})",
        {"half": "EC50", "slope": "Hill slope"},
        from_zero="{end} × (1 − 1 / (1 + ({x} / {half})^{slope}))",
        lowest_x=0,
    ),
}
