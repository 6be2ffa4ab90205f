"""How a model that has a table of terms is described. The other kinds borrow from it."""

import math

from plotly.graph_objects import Figure

from regression_core.defaults import THRESHOLD
from regression_core.figures import classes, lines, residuals
from regression_core.modelling.fit import Fit
from regression_core.modelling.means import Classes, Generalised
from regression_core.presenting import tables
from regression_core.wording import meaning as words
from regression_core.wording.equation import scale_note
from regression_core.wording.glossary import HELP, stat
from regression_core.wording.messages import Stat
from regression_core.wording.numbers import COMPARED, number, percent

meaning = words.of_terms
terms = tables.terms


def panel(fit: Fit) -> list[Stat]:
    return [tables.overall_test(fit), *scores(fit), tables.rows_used(fit)]


def scores(fit: Fit) -> list[Stat]:
    metrics = fit.metrics
    if isinstance(fit.mean, Classes):
        at = "" if fit.threshold in (None, THRESHOLD) else f", at {fit.threshold:g}"
        guessing = f"Always guessing: {percent(metrics['baseline_accuracy'])}"
        return [
            stat("Pseudo R²", number(metrics["pseudo_r_squared"])),
            Stat(
                f"Accuracy on these rows{at}",
                percent(metrics["accuracy"]),
                HELP["Accuracy"],
                guessing,
            ),
        ]
    if isinstance(fit.mean, Generalised):
        share = percent(metrics["pseudo_r_squared"])
        return [stat("Variation explained", share), stat("RMSE", number(metrics["rmse"]))]
    note, centred = scale_note(fit.spec), "" if fit.encoding.intercept else ", uncentred"
    return [
        stat("R²", number(metrics["r_squared"]), centred + note),
        # Weights have no natural size, so the error is told for a row of the median weight.
        stat("RMSE", number(metrics["rmse"] / math.sqrt(fit.typical_weight)), note),
    ]


def effect_chart(fit: Fit, name: str) -> Figure:
    return (classes if isinstance(fit.mean, Classes) else lines).effect(fit, name)


def caveats(fit: Fit) -> list[str]:
    return [words.NOT_CAUSE] if words.ratio_of(fit) else [words.intercept(fit), words.NOT_CAUSE]


def summary(fit: Fit) -> list[Stat]:
    if isinstance(fit.mean, Classes):
        return tables.stats(fit, ["Likelihood ratio", "Log loss", "AUC", *COMPARED])
    if isinstance(fit.mean, Generalised):
        return tables.stats(fit, ["Deviance", "Dispersion", "MAE", *COMPARED])
    labels = ["Adjusted R²", "F", "RSS", "MSE", "MAE", "Residual SD", *COMPARED]
    return tables.stats(fit, labels, scale_note(fit.spec))


def residual_charts(fit: Fit, name: str) -> list[Figure]:
    if isinstance(fit.mean, Classes):
        return []
    charts = [residuals.against_fitted(fit), residuals.against_x(fit, name)]
    return [lines.predicted_against_actual(fit), *charts] if len(fit.spec.x) > 1 else charts
