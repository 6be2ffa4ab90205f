"""How a model of a number is shown."""

import math

import pandas as pd
from plotly.graph_objects import Figure

from regression_core.figures import lines, residuals
from regression_core.judging.validation import Validation
from regression_core.modelling.fit import Fit
from regression_core.modelling.methods import method_named
from regression_core.modelling.model import Model
from regression_core.presenting import tables
from regression_core.presenting.judgement import judgement_of
from regression_core.wording import meaning as words
from regression_core.wording import validation as validation_words
from regression_core.wording.equation import scale_note
from regression_core.wording.forecast import of_seasons
from regression_core.wording.glossary import HELP
from regression_core.wording.messages import Message, Stat
from regression_core.wording.numbers import ABSENT, confidence, number, span

CHARTS_ALONG_X = True

effect_chart = lines.effect
prediction_chart = lines.prediction
split_chart = lines.split
terms = tables.terms


def panel(fit: Fit) -> list[Stat]:
    is_one_slope = len(fit.factor.kept) - fit.spec.intercept == 1
    test = "slope" if is_one_slope else "F test" if fit.solution.covariance.df else "Wald test"
    return [tables.overall_test(fit, test), *scores(fit), tables.rows_used(fit)]


def scores(fit: Fit) -> list[Stat]:
    metrics, note = fit.metrics, scale_note(fit.spec)
    centred = "" if fit.encoding.intercept else ", uncentred"
    return [
        Stat(f"R²{centred}{note}", number(metrics["r_squared"]), HELP["R²"]),
        # Weights have no natural size, so the error is told for a row of the median weight.
        Stat(f"RMSE{note}", number(metrics["rmse"] / math.sqrt(fit.typical_weight)), HELP["RMSE"]),
    ]


def meaning(fit: Fit, name: str) -> list[str]:
    return words.repeats(fit, name) or [
        words.of_a_number(fit, name),
        *of_seasons(fit, name),
        *words.evidence(fit, name),
        *words.strength(fit),
    ]


def caveats(fit: Fit) -> list[str]:
    return [words.intercept(fit), words.NOT_CAUSE]


def summary(fit: Fit) -> list[Stat]:
    labels = {
        "adj_r_squared": "Adjusted R²",
        "f": "F",
        "rss": "RSS",
        "mse": "MSE",
        "mae": "MAE",
        "residual_sd": "Residual SD",
        "log_likelihood": "Log-likelihood",
        "aic": "AIC",
        "bic": "BIC",
    }
    return tables.stats(fit, labels, scale_note(fit.spec))


def residual_charts(fit: Fit, name: str) -> list[Figure]:
    charts = [residuals.against_fitted(fit), residuals.against_x(fit, name)]
    return [lines.predicted_against_actual(fit), *charts] if len(fit.spec.x) > 1 else charts


def verdict(validation: Validation) -> tuple[Message, list[str]]:
    notes = [validation_words.score_range(validation), *validation_words.coverage(validation)]
    return judgement_of(validation).in_full(), notes


def test_charts(validation: Validation) -> list[Figure]:
    return residuals.of_test_rows(validation)


def test_tables(validation: Validation) -> list[pd.DataFrame]:
    return []


def prediction(model: Model, found: pd.Series) -> tuple[list[Stat], str]:
    spec, level = model.spec, confidence(model.alpha)
    value = number(found["predicted"], within=(found["upper"] - found["lower"]) / 2)
    new, line = (
        ABSENT
        if math.isnan(found[f"{kind}lower"])
        else span(found[f"{kind}lower"], found[f"{kind}upper"])
        for kind in ("", "mean_")
    )
    resists = method_named(spec.method).resists_outliers
    centre = "median" if model.solution.numeric.y.log else "typical" if resists else "average"
    sentence = f"For rows like this one, the {centre} value of {spec.y} is about {value}."
    if found["predicted"] < found["lower"]:
        sentence = f"The line has run below zero here, which {spec.y} never does."
    if new == ABSENT:
        sentence += " This method gives no range for a single new row."
    else:
        sentence += f" A single new row should fall within {new}, {level} of the time."
    stats = [
        Stat(
            f"Predicted {spec.y}", value, f"The {centre} y that the model expects for these values."
        ),
        Stat(f"{level} range for one new y", new, HELP["Range for one new y"]),
        Stat(f"{level} range for the line", line, HELP["Range for the line"]),
    ]
    return [stat for stat in stats if stat.value != ABSENT], sentence
