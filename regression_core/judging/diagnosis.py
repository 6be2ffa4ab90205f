"""Six checks. One fails only where the departure is beyond chance and large enough to matter."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from scipy import special

from regression_core.arrays import Floats, quietly
from regression_core.errors import require
from regression_core.judging import collinearity
from regression_core.judging.residuals import (
    FEWEST_ROWS,
    Spread,
    bend_test,
    classic_tests,
    row_measures,
    spread_test,
)
from regression_core.modelling.fit import Fit
from regression_core.modelling.robust_errors import FULL_LEVERAGE
from regression_core.modelling.variables import Number

LEVEL = 0.01
BEND_SHARE = 0.01
SKEW, EXCESS_KURTOSIS = 0.5, 1
LAG_CORRELATION = 0.15
VARIANCE_VARIATION = 0.2
COOKS_DISTANCE, OVERWHELMING = 1, 10
VIF = 10

RESIDUAL_CHECKS = ["linearity", "normality", "independence", "equal_variance", "influence"]
TESTS = [
    *("durbin_watson", "omnibus", "omnibus_p_value", "jarque_bera", "jarque_bera_p_value"),
    *("breusch_pagan", "breusch_pagan_p_value", "skew", "kurtosis", "condition_number"),
]
Reason = Literal["not_applicable", "few_rows", "exact", "sorted_by_y"]


@dataclass(frozen=True)
class Check:
    """`size` is what the rule measures. `reason` says why `passed` is None, where it is."""

    passed: bool | None
    size: float = np.nan
    p_value: float = np.nan
    column: str | None = None
    reason: Reason | None = None
    # It failed, but the model's errors or method are made for that.
    allowed_for: bool = False
    heavy_tails: bool = False


@dataclass(frozen=True, eq=False)
class Diagnosis:
    checks: dict[str, Check]
    rows: pd.DataFrame
    vif: pd.Series
    tests: dict[str, float]
    column_vif: pd.Series

    @property
    def failed(self) -> list[str]:
        """The checks that fail and that the model does not already allow for."""
        return [name for name, c in self.checks.items() if c.passed is False and not c.allowed_for]


def diagnose(fit: Fit) -> Diagnosis:
    """The checks, each row's influence, the VIFs and the classic statistics."""
    require(fit, Fit, "the first argument")
    return fit.remember("diagnosis", lambda: _diagnose(fit))


@quietly
def _diagnose(fit: Fit) -> Diagnosis:
    rows, columns = row_measures(fit), collinearity.column_inflation(fit)
    tests = dict.fromkeys(TESTS, np.nan) | {"condition_number": collinearity.condition_number(fit)}
    reason: Reason | None = None
    if not isinstance(fit.encoding.y, Number):
        reason = "not_applicable"
    elif fit.is_exact or not fit.residuals.std() > 1e-9 * np.abs(fit.residuals).max():
        reason = "exact"
    else:
        residuals, spread = fit.rows.weighted(fit.residuals), spread_test(fit)
        tests |= classic_tests(residuals)
        tests |= {"breusch_pagan": spread.statistic, "breusch_pagan_p_value": spread.p_value}
        if len(fit.rows) < max(FEWEST_ROWS, len(fit.factor.kept) + 4):
            reason = "few_rows"
    if reason:
        checks = dict.fromkeys(RESIDUAL_CHECKS, Check(None, reason=reason))
    else:
        checks = {
            "linearity": _linearity(fit),
            "normality": _normality(fit, tests),
            "independence": _independence(fit, residuals),
            "equal_variance": _equal_variance(fit, spread),
            "influence": _influence(fit, rows),
        }
    checks["collinearity"] = _collinearity(columns)
    return Diagnosis(checks, rows, collinearity.term_inflation(fit), tests, columns["vif"])


def _judged(
    matters: bool, size: float, p_value: float, column: str | None = None, allowed: bool = False
) -> Check:
    fails = bool(matters and p_value < LEVEL)
    return Check(not fails, float(size), float(p_value), column, allowed_for=fails and allowed)


def _linearity(fit: Fit) -> Check:
    if (bend := bend_test(fit)) is None:
        return Check(None, reason="not_applicable")
    return _judged(bend.share > BEND_SHARE, bend.share, bend.p_value, bend.column)


def _normality(fit: Fit, tests: dict[str, float]) -> Check:
    skew, heavy = tests["skew"], tests["kurtosis"] - 3 > EXCESS_KURTOSIS
    resists = fit.spec.method != "least_squares"
    check = _judged(abs(skew) > SKEW or heavy, skew, tests["omnibus_p_value"], allowed=resists)
    return replace(check, heavy_tails=heavy)


def _independence(fit: Fit, residuals: Floats) -> Check:
    # Sorting by y makes neighbours' residuals alike, unless the order is really that of an x.
    if _is_sorted(fit.rows.y) and not any(
        _is_sorted(fit.rows.x[number.name], 1) for number in fit.encoding.numbers
    ):
        return Check(None, reason="sorted_by_y")
    centred = residuals - residuals.mean()
    lag = np.einsum("i,i", centred[1:], centred[:-1]) / np.einsum("i,i", centred, centred)
    p_value = 2 * special.ndtr(-abs(lag) * np.sqrt(len(centred)))
    return _judged(abs(lag) > LAG_CORRELATION, lag, p_value, allowed=fit.spec.errors == "hac")


def _is_sorted(values: Floats, share: float = 0.9) -> bool:
    """Whether this share of the steps go one way. Below 1, that includes sorting within groups."""
    up, down = np.sum(values[1:] > values[:-1]), np.sum(values[1:] < values[:-1])
    return bool(max(up, down) >= share * (up + down))


def _equal_variance(fit: Fit, spread: Spread) -> Check:
    matters, robust = spread.variation > VARIANCE_VARIATION, fit.spec.errors != "classical"
    return _judged(matters, spread.variation, spread.p_value, allowed=robust)


def _influence(fit: Fit, rows: pd.DataFrame) -> Check:
    if fit.spec.method != "least_squares":
        return Check(None, reason="not_applicable")
    if rows["leverage"].max() >= FULL_LEVERAGE:
        return Check(False, np.inf, 0.0)
    if (largest := rows["cooks_distance"].max()) > OVERWHELMING:
        return Check(False, float(largest))
    terms, pulling = len(fit.factor.kept), rows[rows["cooks_distance"] > COOKS_DISTANCE]
    # A sound row far out in x often has a large distance, so it must also be off the others' line.
    # Bonferroni's correction is shared out by leverage, which adds up to the number of terms.
    alone = 2 * special.stdtr(len(rows) - terms - 1, -pulling["studentized"].abs().to_numpy())
    p_value = (alone * terms / pulling["leverage"].to_numpy()).min(initial=1)
    return _judged(len(pulling) > 0, largest, p_value)


def _collinearity(columns: pd.DataFrame) -> Check:
    # Of equals the later column is named, as it is the one that adds least to the earlier ones.
    name = columns["vif"].round(6)[::-1].idxmax()
    vif, p_value = columns.loc[name]
    return _judged(vif >= VIF, vif, min(p_value * len(columns), 1), name)
