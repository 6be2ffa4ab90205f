"""All the checks of a fit, and the statistics of a textbook summary."""

from dataclasses import dataclass
from typing import Any, get_args

import numpy as np
import pandas as pd

from regression_core import progress
from regression_core.cache import cached
from regression_core.checks import collinearity
from regression_core.checks.base import Check
from regression_core.checks.collinearity import Collinearity
from regression_core.checks.dispersion import Dispersion
from regression_core.checks.equal_variance import EqualVariance, breusch_pagan
from regression_core.checks.independence import Independence
from regression_core.checks.influence import Influence
from regression_core.checks.lack_of_fit import LackOfFit
from regression_core.checks.linearity import Linearity
from regression_core.checks.normality import Normality
from regression_core.checks.residuals import FEWEST_ROWS, classic_tests, row_measures
from regression_core.checks.seasonality import Seasonality
from regression_core.errors import require
from regression_core.modelling.chosen import ChosenFit
from regression_core.modelling.fit import Fit
from regression_core.modelling.means import Numeric
from regression_core.phrases import joined
from regression_core.wording.glossary import HELP
from regression_core.wording.messages import Message, Stat, Tone
from regression_core.wording.numbers import number, p_value

AnyCheck = (
    Linearity
    | LackOfFit
    | Seasonality
    | Normality
    | Independence
    | EqualVariance
    | Dispersion
    | Influence
    | Collinearity
)
# Every diagnosis lists these, and the others only where they suit the model.
_GENERAL = get_args(Linearity | Normality | Independence | EqualVariance | Influence | Collinearity)
TESTS = {
    "durbin_watson": "Durbin-Watson",
    "omnibus": "Omnibus",
    "omnibus_p_value": "Omnibus p",
    "jarque_bera": "Jarque-Bera",
    "jarque_bera_p_value": "Jarque-Bera p",
    "breusch_pagan": "Breusch-Pagan",
    "breusch_pagan_p_value": "Breusch-Pagan p",
    "skew": "Skew",
    "kurtosis": "Kurtosis",
    "condition_number": "Condition number",
}


@dataclass(frozen=True, eq=False)
class Diagnosis:
    checks: dict[str, AnyCheck]
    rows: pd.DataFrame
    vif: pd.Series
    tests: dict[str, float]
    column_vif: pd.Series

    @property
    def applicable(self) -> list[AnyCheck]:
        return [check for check in self.checks.values() if check.applies]

    @property
    def alarms(self) -> list[AnyCheck]:
        """The checks that fail and that the model does not already allow for."""
        return [check for check in self.checks.values() if check.is_alarm]

    @property
    def failed(self) -> list[str]:
        return [check.name for check in self.alarms]

    def summary(self) -> Message:
        if not (checks := self.applicable):
            return Message("info", "This model has no assumptions to check.")
        if faults := [check.fault for check in self.alarms]:
            return Message("warn", f"The checks find {joined(faults)}.")
        if (passed := sum(check.passed is True for check in checks)) == len(checks):
            alone = "The one check that applies passes."
            return Message("good", f"All {passed} checks pass." if passed > 1 else alone)
        allowed = sum(bool(check.allowance) for check in checks)
        rest = {"allowed for": allowed, "cannot tell": len(checks) - passed - allowed}
        tone: Tone = "info" if rest["cannot tell"] else "good"
        told = ", ".join(f"{count} {what}" for what, count in rest.items() if count)
        return Message(tone, f"No check fails: {passed} passed, {told}.")

    def classic(self) -> list[Stat]:
        """The statistics of a textbook summary, less those that this model has none of."""
        stats = []
        for key, label in TESTS.items():
            if not np.isnan(value := self.tests[key]):
                shown = p_value(value) if key.endswith("p_value") else number(value)
                stats.append(Stat(label, shown, HELP[label.removesuffix(" p")]))
        return stats


def diagnose(fit: Fit) -> Diagnosis:
    """Check a fit's assumptions.

    Parameters
    ----------
    fit : Fit

    Returns
    -------
    Diagnosis
        `checks` by name, each with `passed` (True, False or None); each row's influence in
        `rows`; `vif` by term and `column_vif` by x; and the classic statistics in `tests`.

    Examples
    --------
    >>> fit = rc.fit(plotly.data.tips(), "tip", ["total_bill"])
    >>> rc.diagnose(fit).checks["equal_variance"].passed
    False
    """
    require(fit, Fit, "the first argument")
    return _diagnosis(fit)


@cached
def _diagnosis(fit: Fit) -> Diagnosis:
    if isinstance(fit, ChosenFit):  # which rests on no assumptions, but may miss a season
        checks, none = {kind.name: kind(None) for kind in _GENERAL}, pd.Series(dtype=float)
        if Seasonality.suits(fit):
            checks[Seasonality.name] = Seasonality.of(fit)
        return Diagnosis(checks, row_measures(fit), none, dict.fromkeys(TESTS, np.nan), none)
    tests = dict.fromkeys(TESTS, np.nan) | {"condition_number": collinearity.condition_number(fit)}
    doubt = ""
    if isinstance(fit.mean, Numeric):
        if fit.is_exact or not fit.residuals.std() > 1e-9 * np.abs(fit.residuals).max():
            doubt = "The fit is exact, so there are no errors to look at."
        else:
            tests |= classic_tests(fit)
            tests["breusch_pagan"], tests["breusch_pagan_p_value"], _ = breusch_pagan(fit)
            if len(fit.rows) < max(FEWEST_ROWS, len(fit.tangent.factor.kept) + 4):
                doubt = "There are too few rows to tell."

    def run(kind: type[Check]) -> Any:
        if not kind.suits(fit):
            return kind(None)
        return kind(None, doubt=doubt) if doubt and kind.needs_residuals else kind.of(fit)

    kinds = [kind for kind in get_args(AnyCheck) if kind in _GENERAL or kind.suits(fit)]
    checks = {kind.name: run(kind) for kind in progress.steps(kinds)}
    vif = collinearity.term_inflation(fit), collinearity.column_inflation(fit)["vif"]
    return Diagnosis(checks, row_measures(fit), vif[0], tests, vif[1])
