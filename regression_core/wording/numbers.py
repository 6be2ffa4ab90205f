"""The one number format: four significant digits."""

import math

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from regression_core.columns.kinds import dates_of
from regression_core.modelling.variables import Category, Variable

ABSENT = "—"
# Table columns with these names hold p-values.
P_VALUE_COLUMNS = ("p-value", "p_value")
# Only differences between these mean anything, so they keep a decimal however large they are.
COMPARED = ("Log-likelihood", "AIC", "BIC")


def number(value: float, digits: int = 4, within: float = math.nan) -> str:
    """`within` is a difference that must stay visible, such as an interval's half width."""
    if math.isnan(value):
        return ABSENT
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if value and 0 < within < math.inf:
        digits = min(max(digits, magnitude(value) - magnitude(within) + 2), 12)
    rounded = float(f"{value:.{digits}g}") + 0.0
    if rounded and not 1e-4 <= abs(rounded) < 10 ** max(digits, 9):
        return f"{value:.{digits}g}"
    text = f"{rounded:,.{max(digits - 1 - magnitude(rounded), 0)}f}"
    text = text.rstrip("0").rstrip(".") if "." in text else text
    # Four-digit numbers, years among them, read better without a mark.
    return text if abs(rounded) >= 10_000 else text.replace(",", "")


def magnitude(value: float) -> int:
    return math.floor(math.log10(abs(value) or 1))


def resolution(estimates: ArrayLike, lower: ArrayLike, upper: ArrayLike) -> float:
    """The `within` that tells estimates shown together from their limits and from each other."""
    values = np.atleast_1d(estimates)
    gaps = np.append(np.subtract(upper, lower) / 2, np.ptp(values) / len(values))
    # Smaller gaps are rounding.
    return float(gaps[gaps > 1e-13 * np.abs(values).max()].min(initial=math.inf))


def p_value(value: float) -> str:
    if math.isnan(value):
        return ABSENT
    return "< 1e-300" if value < 1e-300 else f"{value:.2e}" if value < 0.001 else f"{value:.3g}"


def p_equals(value: float) -> str:
    text = p_value(value)
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def percent(share: float, digits: int = 3) -> str:
    if math.isnan(share):
        return ABSENT
    # Nearly certain is not certain.
    if 0.9995 <= share < 1 or 0 < share < 0.0001:
        return "over 99.9%" if share > 0.5 else "under 0.01%"
    return f"{number(100 * share, digits)}%"


def confidence(alpha: float) -> str:
    return f"{100 * (1 - alpha):g}%"


def limit_names(alpha: float) -> dict[str, str]:
    """The headings of an interval's two columns."""
    return {end: f"{confidence(alpha)} {end}" for end in ("lower", "upper")}


def span(lower: float, upper: float) -> str:
    half = (upper - lower) / 2
    return f"{number(lower, within=half)} to {number(upper, within=half)}"


def interval(lower: float, upper: float, alpha: float) -> str:
    return f"{confidence(alpha)} interval {span(lower, upper)}"


def date(days: float) -> str:
    if not abs(days) < 2e6:
        return number(days * math.inf)
    return str(dates_of(np.array([days]))[0].round("s")).removesuffix(" 00:00:00")


def value_of(variable: Variable, value: float) -> str:
    """A value as the model holds it, as the user knows it."""
    if isinstance(variable, Category):
        return str(variable.levels[int(value)])
    if variable.kind == "date":
        return date(np.floor(value) if variable.high - variable.low > 60 else value)
    return number(value, within=(variable.high - variable.low) / 10)


def being(y: Category, code: int) -> str:
    """A class under its column's name, without which “yes” or “1” would say nothing."""
    return f"{y.name} being {y.levels[code]}"


def figure(name: object, value: float) -> str:
    """A named statistic, in the format that suits it."""
    if name in P_VALUE_COLUMNS:
        return p_value(value)
    return number(value, within=1 if name in COMPARED else math.nan)


def formatted(frame: pd.DataFrame) -> pd.DataFrame:
    """A table as text: counts in full, p-values and other numbers in their formats."""

    def cell(value: object, name: object) -> str:
        if isinstance(value, float | np.floating):
            return figure(name, float(value))
        if isinstance(value, int | np.integer) and not isinstance(value, bool):
            return f"{value:,}" if abs(int(value)) >= 10_000 else str(value)
        return ABSENT if value is None or value is pd.NA else str(value)

    cells = [[cell(value, name) for value in column] for name, column in frame.items()]
    return pd.DataFrame(zip(*cells, strict=True), frame.index, frame.columns.map(str))
