"""Tables that every family shows in the same way."""

import math
from collections.abc import Iterable

import numpy as np
import pandas as pd

from regression_core.arrays import quietly
from regression_core.checks.diagnosis import diagnose
from regression_core.checks.residuals import most_influential, row_measures
from regression_core.judging.validation import Validation
from regression_core.modelling.chosen import ChosenFit
from regression_core.modelling.fit import Fit
from regression_core.modelling.inverse import recovery
from regression_core.wording.glossary import HELP, stat
from regression_core.wording.meaning import ratio_of
from regression_core.wording.messages import Stat
from regression_core.wording.numbers import figure, limit_names, number, p_value
from regression_core.wording.validation import SCORES, score_name

# By its label, each figure's key in `Fit.metrics`.
METRICS = {
    "Adjusted R²": "adj_r_squared",
    "F": "f",
    "RSS": "rss",
    "MSE": "mse",
    "Residual SD": "residual_sd",
    "Deviance": "deviance",
    "Dispersion": "dispersion",
    "Likelihood ratio": "likelihood_ratio",
    "Log-likelihood": "log_likelihood",
    "AIC": "aic",
    "BIC": "bic",
} | {label: key for key, label in SCORES.items()}


def rows_used(fit: Fit) -> Stat:
    used, whole = len(fit.rows), len(fit.source.frame)
    return stat("Rows used", f"{used:,}" + f" of {whole:,}" * (used < whole))


def overall_test(fit: Fit) -> Stat:
    """Our p-value, over the textbook's where that is another."""
    ours, textbook = map(p_value, fit.p_values)
    note = "" if ours == textbook else f"Textbook: {textbook}"
    return Stat(f"p-value ({_test_name(fit)})", ours, HELP["p-value"], note)


def _test_name(fit: Fit) -> str:
    if ratio_of(fit):
        is_by_likelihood = fit.errors == "classical" and "likelihood_ratio" in fit.metrics
        return "likelihood ratio" if is_by_likelihood else "Wald test"
    if len(fit.factor.kept) - fit.spec.intercept == 1 and not fit.spec.curve:
        return "slope" if fit.encoding.numbers else "difference"
    return "F test" if fit.solution.covariance.df else "Wald test"


def stats(fit: Fit, labels: Iterable[str], note: str = "") -> list[Stat]:
    """Those of these figures that the fit has."""
    metrics = fit.metrics
    return [
        stat(label, figure(label, metrics[METRICS[label]]), note)
        for label in labels
        if METRICS[label] in metrics
    ]


@quietly
def terms(fit: Fit) -> pd.DataFrame:
    """With odds or rate ratios, the interval is the ratio's."""
    limits = list(limit_names(fit.alpha).values())
    names = ["Estimate", "Std. error", "t" if fit.solution.covariance.df else "z", "p-value"]
    shown = fit.terms.iloc[fit.shown_order].set_axis([*names, *limits], axis=1)
    table = _with_evidence(shown.rename_axis("Term"), fit)
    if not (of := ratio_of(fit)):
        return table
    table[limits] = np.exp(table[limits])
    table.insert(4, f"{of.capitalize()} ratio", np.exp(table["Estimate"]))
    return table.rename(columns={"Estimate": f"Log {of}"})


def importance(fit: Fit) -> pd.DataFrame:
    return fit.importance.rename_axis("Column").to_frame("Importance")


def column_tests(fit: Fit) -> pd.DataFrame:
    """One test for each column that has levels or several terms."""
    tests = fit.column_tests
    is_category = tests.index.isin([x.name for x in fit.encoding.categories])
    has_several = (tests["df"] > 1) & (not fit.spec.curve)
    tests = tests[(is_category | has_several) & (not isinstance(fit, ChosenFit))]
    statistic = (
        {"F": tests["f"]} if fit.solution.covariance.df else {"Wald χ²": tests["f"] * tests["df"]}
    )
    table = pd.DataFrame({**statistic, "df": tests["df"], "p-value": tests["p_value"]})
    return _with_evidence(table.rename_axis("Column as a whole"), fit)


def _with_evidence(table: pd.DataFrame, fit: Fit) -> pd.DataFrame:
    def evidence(p: float) -> str | None:
        return None if math.isnan(p) else "clear" if p < fit.alpha else "not clear"

    return table.assign(Evidence=pd.array(list(map(evidence, table["p-value"])), dtype=object))


def scoreboard(validation: Validation) -> pd.DataFrame:
    parts = {"Training": validation.train, "Test": validation.test, "Baseline": validation.baseline}
    if naive := validation.naive:
        del parts["Baseline"]
        parts |= {name.removeprefix("the same as ").capitalize(): naive[name] for name in naive}
    rows = {
        label: [part[key] for part in parts.values()]
        for key, label in SCORES.items()
        if key in validation.test
    }
    return pd.DataFrame(rows.values(), pd.Index(rows, name="Score"), list(parts), dtype=object)


def folds(scores: pd.DataFrame, loss: str) -> tuple[str, pd.DataFrame]:
    """Cross-validation in a sentence and a table."""
    own = scores[loss]
    sentence = (
        f"Over {own.count()} folds the test {score_name(loss)} is {number(own.mean())} on average, "
        f"with an SD of {number(own.std())}; "
        f"it runs from {number(own.min())} to {number(own.max())}."
    )
    return sentence, scores.rename(columns=SCORES).rename_axis("Fold")


def comparison(compared: pd.DataFrame) -> pd.DataFrame:
    names = {key: label for label, key in METRICS.items()} | {
        "cv_rmse": "Cross-validated RMSE",
        "cv_log_loss": "Cross-validated log loss",
        "cv_sd": "SD over folds",
        "pseudo_r_squared": "Pseudo R²",
    }
    table = compared.rename(columns=names).rename_axis("Model")
    table["Bayes factor against no x (from BIC)"] = table.pop("log10_bayes_factor").map(_ten_to)
    return table


@quietly
def _ten_to(power: float) -> str:
    is_beyond_floats = 300 < abs(power) < math.inf
    return f"1e{power:+.0f}" if is_beyond_floats else number(np.power(10.0, power))


def before_and_after(before: Validation, after: Validation) -> pd.DataFrame:
    """What a change did to the test score, the p-value and the checks, on the same rows."""
    rows = before.test_rows.intersection(after.test_rows)
    found = diagnose(before.fit).alarms

    def row(validation: Validation) -> dict[str, object]:
        mean, tested, diagnosis = validation.fit.mean, validation.tested, diagnose(validation.fit)
        losses = mean.losses(tested.rows.y, tested.expected)[validation.test_rows.isin(rows)]
        # A check that no longer applies has not been passed.
        checks = {check.name: type(check)(None) for check in found} | diagnosis.checks
        if "lack_of_fit" in diagnosis.checks:  # which is a curve's check of its shape
            checks = checks | {"linearity": checks["lack_of_fit"]}
        unknown = [check for was in found if (check := checks[was.name]).passed is None]
        faults = [check.fault for check in diagnosis.alarms]
        if unknown:
            faults.append(f"not checked for {' or '.join(check.fault for check in unknown)}")
        return {
            f"Test {score_name(mean.LOSS)}": mean.loss_as_score(float(losses.mean())),
            "p-value": validation.fit.p_values[0],
            "Faults found": ", ".join(faults) or "none",
        }

    return pd.DataFrame([row(before), row(after)], pd.Index(["Before", "After"], name="Model"))


def standards(fit: Fit) -> pd.DataFrame:
    """How well each standard is read back. Empty where x has too many values to be standards."""
    if (found := recovery(fit)).empty:
        return found
    names = ["Replicates", f"Mean {fit.spec.y}", f"Estimated {fit.spec.x[0]}", "Recovery (%)"]
    found["recovery"] *= 100
    return found.set_axis(names, axis=1).rename_axis(f"Known {fit.spec.x[0]}")


def influential_rows(fit: Fit, count: int = 8) -> pd.DataFrame:
    """Indexed by the rows' labels in the data."""
    top = most_influential(fit, count)
    positions, measures = fit.rows.positions[top], row_measures(fit).iloc[top]
    cells = fit.source.frame.iloc[positions][[*fit.spec.x[:3], fit.spec.y]]
    own = ["Line", "Leverage", "Studentized residual", "Cook's distance"]
    cells = cells.rename(columns={name: f"{name} (in the file)" for name in own})
    table = pd.concat([cells, measures.set_axis(own[1:], axis=1)], axis=1)
    table.insert(0, own[0], fit.source.lines(positions))
    return table
