"""How a model of a number is shown."""

import math

import pandas as pd
from plotly.graph_objects import Figure

from regression_core.figures import lines, residuals
from regression_core.judging.validation import Validation
from regression_core.modelling.fit import Fit
from regression_core.presenting import tables
from regression_core.presenting.judgement import judgement_of
from regression_core.wording import meaning as words
from regression_core.wording import prediction as prediction_words
from regression_core.wording import validation as validation_words
from regression_core.wording.equation import scale_note
from regression_core.wording.forecast import of_seasons
from regression_core.wording.glossary import HELP
from regression_core.wording.messages import Message, Stat
from regression_core.wording.numbers import COMPARED, number

CHARTS_ALONG_X = True

effect_chart = lines.effect
prediction = prediction_words.of_a_number
prediction_chart = lines.prediction
split_chart = lines.split
terms = tables.terms


def panel(fit: Fit) -> list[Stat]:
    return [tables.overall_test(fit), *scores(fit), tables.rows_used(fit)]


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
        *words.of_a_line(fit, name),
        *of_seasons(fit, name),
        *words.evidence(fit, name),
        *words.strength(fit),
    ]


def caveats(fit: Fit) -> list[str]:
    return [words.intercept(fit), words.NOT_CAUSE]


def summary(fit: Fit) -> list[Stat]:
    labels = ["Adjusted R²", "F", "RSS", "MSE", "MAE", "Residual SD", *COMPARED]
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
