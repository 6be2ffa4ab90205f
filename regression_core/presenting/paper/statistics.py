"""Figures, tests and standard errors, written as journals print them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from regression_core.modelling.covariances.newey_west import lag_count
from regression_core.modelling.estimate import Test
from regression_core.modelling.fit import Fit
from regression_core.modelling.means import Classes, Generalised, Share
from regression_core.modelling.solution import Solution
from regression_core.wording.numbers import magnitude

MOST_DECIMALS, MOST_DIGITS, LARGEST_PLAIN = 6, 12, 1e10
RAISED = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"


def rounded(value: float, error: float = math.nan) -> str:
    """To the second digit of its standard error, or without one to three digits."""
    if not math.isfinite(value):
        return "" if math.isnan(value) else "∞" if value > 0 else "−∞"
    place = magnitude(error) - 1 if 0 < error < math.inf else magnitude(value) - 2
    place = max(place, magnitude(value) + 1 - MOST_DIGITS) if value else place
    if (-place <= MOST_DECIMALS or abs(value) >= 0.001) and abs(value) < LARGEST_PLAIN:
        return fixed(value, max(-place, 0))
    digits, power = f"{value:.{min(max(magnitude(value) - place, 1), MOST_DIGITS)}e}".split("e")
    return f"{digits.replace('-', '−')} × 10{raised(int(power))}" if value else "0"


def raised(power: int) -> str:
    return str(power).translate(str.maketrans("-0123456789", RAISED))


def fixed(value: float, decimals: int = 2) -> str:
    if not abs(value) < LARGEST_PLAIN:
        return rounded(value)
    return f"{value:z,.{decimals}f}".replace("-", "−")


def share(value: float) -> str:
    """R² and its kin. Nearly all is not all."""
    return fixed(value, next((d for d in range(3, MOST_DECIMALS) if round(value, d) < 1), 3))


def interval(lower: float, upper: float, error: float) -> str:
    return "" if math.isnan(lower) else f"{rounded(lower, error)} to {rounded(upper, error)}"


def ratio(value: float, lower: float, upper: float) -> tuple[str, str]:
    """An odds or rate ratio and its interval, with the digits that tell them apart."""
    if math.isnan(lower):
        return "", ""
    # Two digits of each, and below 100 at least the customary two decimals.
    sizes = value, lower, upper
    errors = [min((upper - lower) / 4, size, 0.1 if size < 100 else size / 10) for size in sizes]
    value_text, *limits = map(rounded, sizes, errors)
    return value_text, " to ".join(limits)


def p_value(value: float) -> str:
    if value < 0.001 or value > 0.999:
        return "< 0.001" if value < 0.001 else "> 0.999"
    # 0.050 would not say on which side of the usual level it lies.
    return fixed(value, 4 if round(value, 3) == 0.05 else 3)


def p_equals(value: float) -> str:
    text = p_value(value)
    return f"p {text}" if text[0] in "<>" else f"p = {text}"


def degrees(df: float) -> str:
    """Satterthwaite's are not whole."""
    return f"{df:.1f}".removesuffix(".0")


@dataclass(frozen=True)
class Statistic:
    """Such as F(2, 117). It is false where the method gives none."""

    symbol: str
    df: str
    value: float
    p: float

    def __bool__(self) -> bool:
        return math.isfinite(self.value + self.p)

    def __str__(self) -> str:
        return f"{self.symbol}({self.df}) = {fixed(self.value)}, {p_equals(self.p)}"


def overall_test(fit: Fit) -> Statistic:
    """The one whose p-value leads the Fit page."""
    if fit.errors == "classical" and math.isfinite(fit.metrics.get("likelihood_ratio", math.nan)):
        df = (len(fit.factor.kept) - fit.encoding.intercept) * len(fit.mean.sides)
        found = fit.metrics["likelihood_ratio"], fit.p_values[0]
        return Statistic("likelihood-ratio χ²", str(df), *found)
    return wald_test(fit, fit.overall_test)


def of_columns(fit: Fit, columns: Sequence[int]) -> Statistic:
    kept = sorted(set(columns) & set(fit.factor.kept.tolist()))
    return wald_test(fit, partial(Solution.wald_test, columns=kept))


def wald_test(fit: Fit, test: Callable[[Solution], Test]) -> Statistic:
    f, count, p = found = fit.tested(test)
    if fit.is_exact or math.isnan(p):
        return Statistic("", "", math.nan, math.nan)
    # Where the textbook's test is the more cautious, the fit reports that one.
    textbook = fit.uncertainty.textbook
    df = (textbook if found == test(textbook) else fit.solution).covariance.df
    if df is None:
        return Statistic("Wald χ²", str(count), f * count, p)
    return Statistic("F", f"{count}, {degrees(df)}", f, p)


def explained(fit: Fit) -> dict[str, str]:
    """How well it fits, by name."""
    metrics, uncentred = fit.metrics, "" if fit.spec.intercept or fit.spec.curve else "uncentred "
    if fit.spec.method == "forecast":  # whose fitted level follows the rows, whatever they are
        return {}
    if isinstance(fit.mean, Classes):
        names = {"pseudo_r_squared": "McFadden’s pseudo-R²", "auc": "AUC"}
    elif isinstance(fit.mean, Generalised):
        names = {"pseudo_r_squared": "deviance R²"}
    else:
        names = {"r_squared": f"{uncentred}R²", "adj_r_squared": "adjusted R²"}
    found = {name: share(metrics[key]) for key, name in names.items() if key in metrics}
    return {name: text for name, text in found.items() if text}


def standard_errors(fit: Fit) -> list[str]:
    """A sentence, where they are not the textbook's."""
    if fit.terms.empty:
        return []
    match fit.errors:
        case "classical":
            if not isinstance(fit.mean, Share) or fit.mean.is_counted:
                return []
            how = "scaled by the Pearson dispersion (quasi-binomial)"
        case "quasi":
            family = "binomial" if isinstance(fit.mean, Share) else "Poisson"
            dispersion = fixed(fit.metrics["dispersion"])
            how = f"scaled for overdispersion (quasi-{family}, dispersion {dispersion})"
        case "hc3":
            how = "heteroscedasticity-consistent (HC3)"
        case "hc4":
            how = "heteroscedasticity-consistent (HC3, with a capped HC4 correction for leverage)"
        case "hac":
            how = f"Newey-West, up to lag {lag_count(len(fit.rows))}"
        case "cluster":
            groups = len(set(fit.rows.extras["cluster"].tolist()))
            how = f"clustered by {fit.spec.cluster} ({groups:,} clusters)"
        case "serial":
            order = fit.uncertainty.departures.serial
            over = f"over {order.column}" if order and order.column else "in the order of the rows"
            how = (
                f"adjusted for serial correlation {over} (AR(1) plus white noise, with "
                "Satterthwaite’s degrees of freedom)"
            )
    return [f"Standard errors are {how}."]
