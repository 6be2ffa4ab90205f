"""All that a formula can do: what each operation takes, how it is worked out, and Excel's for it.

Every value is a float: a date is its days since 1970, text is a code, and true is 1.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from regression_core.arrays import Floats
from regression_core.columns.kinds import Kind, dates_of

# By the kinds of the arguments, the kind of the result.
Signatures = Mapping[tuple[Kind, ...], Kind]
MILLISECONDS_A_DAY = 86_400_000


@dataclass(frozen=True)
class Function:
    # What it takes, as an error says it.
    usage: str
    signatures: Signatures
    compute: Callable[..., Any]
    # With {} for each argument, or one for all where it takes any number of them.
    excel: str
    # The value of a last argument that may be left out.
    default: float | None = None
    # Whether its one signature's pair of arguments may be followed by more of their kind.
    takes_more: bool = False
    # Otherwise a gap in any argument gives a gap.
    sees_gaps: bool = False


def _as_shown(values: Floats) -> Floats:
    """To a spreadsheet's 15 digits, in which 0.1 + 0.2 is 0.3, and 100 × 2.675 is 267.5."""
    places = 14 - np.floor(np.log10(np.abs(values)))
    scale = 10.0**places
    return np.where((places >= 0) & (places <= 22), np.round(values * scale) / scale, values)


def _rounding(name: str, whole: Callable[[Floats], Floats]) -> Function:
    """Of the size, so that a half goes away from zero."""

    def compute(values: Floats, digits: Floats) -> Floats:
        # Only whole powers of ten are exact.
        up, down = (10.0 ** np.trunc(places).clip(0, 300) for places in (digits, -digits))
        size = whole(_as_shown(np.abs(values) * up / down)) / up * down
        return np.where(np.isfinite(size), np.sign(values) * size, values)

    usage = f"a number and how many decimals to keep, as in {name}(x, 2)"
    return Function(usage, _TWO, compute, f"{name.upper()}({{}},{{}})", default=0)


def _of_a_number(compute: Callable[[Floats], Any], excel: str) -> Function:
    return Function("one number", {("number",): "number"}, compute, excel)


def _of_numbers(compute: Callable[..., Any], excel: str, signatures: Signatures) -> Function:
    usage = "two or more numbers of one row, with commas between them"
    return Function(usage, signatures, compute, excel, takes_more=True)


def _logical(join: np.ufunc, excel: str) -> Function:
    def compute(*tests: Floats) -> Any:
        return reduce(join, tests)

    return Function("two or more tests, such as x > 0", _TWO, compute, excel, takes_more=True)


def _part_of_a_date(part: str, excel: str) -> Function:
    return Function(
        "one date", {("date",): "number"}, lambda days: getattr(dates_of(days), part), excel
    )


def _weekday(days: Floats, start: Floats) -> Any:
    from_monday = np.asarray(dates_of(days).day_of_week)
    return np.select([start == 1, start == 2], [(from_monday + 1) % 7 + 1, from_monday + 1], np.nan)


def _date(year: Floats, month: Floats, day: Floats) -> Floats:
    """Month 13 is next January. A year such as 24 could be of any century."""
    months = (np.trunc(year) - 1970) * 12 + np.trunc(month) - 1
    is_known = (year >= 1000) & (np.abs(months) < 1e6)
    first = np.where(is_known, months, 0).astype("datetime64[M]").astype("datetime64[D]")
    return np.where(is_known, first.astype(float) + np.trunc(day) - 1, np.nan)


def _days(end: Floats, start: Floats) -> Floats:
    return np.asarray(np.floor(end) - np.floor(start))


def _between(end: Floats, start: Floats) -> Floats:
    """To the millisecond, so that eight hours is not a hair under a third of a day."""
    return np.asarray(np.round((end - start) * MILLISECONDS_A_DAY) / MILLISECONDS_A_DAY)


def _choose(test: Floats, yes: Floats, no: Floats) -> Floats:
    return np.where(np.isnan(test), np.nan, np.where(test != 0, yes, no))


def _comparison(sign: str, holds: np.ufunc, *kinds: Kind) -> Function:
    usage = "two numbers" + ", two texts" * ("text" in kinds) + " or two dates"
    return Function(
        f'{usage}, where a date can be written as "2024-01-31"',
        {(kind, kind): "number" for kind in kinds},
        lambda left, right: holds(_as_shown(left), _as_shown(right)),
        f"(({{}}{sign}{{}})*1)",
    )


_TWO: Signatures = {("number", "number"): "number"}
_IN_ORDER: Signatures = {**_TWO, ("date", "date"): "date"}
_KINDS: tuple[Kind, ...] = ("number", "text", "date")
_SUBTRACTING = "two numbers, two dates, or a date and then days"

NEGATIVE = _of_a_number(np.negative, "(-{})")
PERCENT = _of_a_number(lambda values: values / 100, "({}/100)")
DATE_DIFFERENCE = Function(_SUBTRACTING, {("date", "date"): "number"}, _between, "({}-{})")

OPERATORS: dict[str, Function] = {
    "+": Function(
        "two numbers, or a date and days",
        {**_TWO, ("date", "number"): "date", ("number", "date"): "date"},
        np.add,
        "({}+{})",
    ),
    "-": Function(_SUBTRACTING, {**_TWO, ("date", "number"): "date"}, np.subtract, "({}-{})"),
    "*": Function("two numbers", _TWO, np.multiply, "({}*{})"),
    "/": Function("two numbers", _TWO, np.divide, "({}/{})"),
    "^": Function(
        "two numbers", _TWO, lambda x, n: np.where((x == 0) & (n == 0), np.nan, x**n), "({}^{})"
    ),
    "=": _comparison("=", np.equal, *_KINDS),
    "<>": _comparison("<>", np.not_equal, *_KINDS),
    "<": _comparison("<", np.less, "number", "date"),
    "<=": _comparison("<=", np.less_equal, "number", "date"),
    ">": _comparison(">", np.greater, "number", "date"),
    ">=": _comparison(">=", np.greater_equal, "number", "date"),
}

FUNCTIONS: dict[str, Function] = {
    "ln": _of_a_number(np.log, "LN({})"),
    "log": Function(
        "a number and, unless it is 10, the base",
        _TWO,
        lambda x, base: np.where(base > 0, np.log10(x) / np.log10(base), np.nan),
        "LOG({},{})",
        default=10,
    ),
    "log10": _of_a_number(np.log10, "LOG10({})"),
    "log2": _of_a_number(np.log2, "LOG({},2)"),
    "exp": _of_a_number(np.exp, "EXP({})"),
    "sqrt": _of_a_number(np.sqrt, "SQRT({})"),
    "power": OPERATORS["^"],
    "abs": _of_a_number(np.abs, "ABS({})"),
    "sin": _of_a_number(np.sin, "SIN({})"),
    "cos": _of_a_number(np.cos, "COS({})"),
    "pi": Function("nothing, as in pi()", {(): "number"}, lambda: math.pi, "PI()"),
    "round": _rounding("round", lambda size: np.floor(size) + (size % 1 >= 0.5)),
    "roundup": _rounding("roundup", np.ceil),
    "rounddown": _rounding("rounddown", np.floor),
    "int": _of_a_number(lambda values: np.floor(_as_shown(values)), "INT({})"),
    "mod": Function("a number and what it is divided by", _TWO, np.mod, "MOD({},{})"),
    "min": _of_numbers(lambda *values: reduce(np.minimum, values), "MIN({})", _IN_ORDER),
    "max": _of_numbers(lambda *values: reduce(np.maximum, values), "MAX({})", _IN_ORDER),
    "sum": _of_numbers(lambda *values: sum(values), "SUM({})", _TWO),
    "average": _of_numbers(lambda *values: sum(values) / len(values), "AVERAGE({})", _TWO),
    "if": Function(
        'a test and two results of one kind, as in if(x > 0, "up", "down")',
        {("number", kind, kind): kind for kind in _KINDS},
        _choose,
        "IF({},{},{})",
        sees_gaps=True,
    ),
    "and": _logical(np.logical_and, "(AND({})*1)"),
    "or": _logical(np.logical_or, "(OR({})*1)"),
    "not": _of_a_number(np.logical_not, "(NOT({})*1)"),
    "isblank": Function(
        "one column",
        {(kind,): "number" for kind in _KINDS},
        np.isnan,
        "(ISERROR({})*1)",
        sees_gaps=True,
    ),
    "year": _part_of_a_date("year", "YEAR({})"),
    "quarter": _part_of_a_date("quarter", "ROUNDUP(MONTH({})/3,0)"),
    "month": _part_of_a_date("month", "MONTH({})"),
    "day": _part_of_a_date("day", "DAY({})"),
    "weekday": Function(
        "a date, and then 2 to count from Monday in place of Sunday",
        {("date", "number"): "number"},
        _weekday,
        "WEEKDAY({},{})",
        default=1,
    ),
    "hour": _part_of_a_date("hour", "HOUR({})"),
    "minute": _part_of_a_date("minute", "MINUTE({})"),
    "date": Function(
        "a year, a month and a day",
        {("number", "number", "number"): "date"},
        _date,
        "DATE({},{},{})",
    ),
    "days": Function(
        "the later date and the earlier one",
        {("date", "date"): "number"},
        _days,
        "(INT({})-INT({}))",
    ),
}
