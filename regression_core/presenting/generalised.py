"""How a model of counts or shares is shown. Its charts and its tests are those of a line."""

import pandas as pd

from regression_core.modelling.fit import Fit
from regression_core.modelling.means import Generalised
from regression_core.presenting import linear, tables
from regression_core.wording import counts as count_words
from regression_core.wording import meaning as words
from regression_core.wording.glossary import HELP
from regression_core.wording.messages import Stat
from regression_core.wording.numbers import number, percent

CHARTS_ALONG_X = True

effect_chart = linear.effect_chart
residual_charts = linear.residual_charts
verdict = linear.verdict
split_chart = linear.split_chart
test_charts = linear.test_charts
test_tables = linear.test_tables
prediction = count_words.prediction
prediction_chart = linear.prediction_chart


def panel(fit: Fit) -> list[Stat]:
    is_ratio = fit.errors == "classical" and "likelihood_ratio" in fit.metrics
    test = "likelihood ratio" if is_ratio else "Wald test"
    return [tables.overall_test(fit, test), *scores(fit), tables.rows_used(fit)]


def scores(fit: Fit) -> list[Stat]:
    explained = percent(fit.metrics["pseudo_r_squared"])
    return [
        Stat("Variation explained", explained, HELP["Variation explained"]),
        Stat("RMSE", number(fit.metrics["rmse"]), HELP["RMSE"]),
    ]


def meaning(fit: Fit, name: str) -> list[str]:
    return words.repeats(fit, name) or count_words.meaning(fit, name)


def caveats(fit: Fit) -> list[str]:
    return [words.NOT_CAUSE]


def terms(fit: Fit) -> pd.DataFrame:
    assert isinstance(fit.mean, Generalised)
    return tables.with_ratios(fit, fit.mean.RATIO_OF)


def summary(fit: Fit) -> list[Stat]:
    labels = {
        "deviance": "Deviance",
        "dispersion": "Dispersion",
        "mae": "MAE",
        "log_likelihood": "Log-likelihood",
        "aic": "AIC",
        "bic": "BIC",
    }
    return tables.stats(fit, labels)
