"""How a model of counts or shares is described: by its rates, and by their ratios."""

from regression_core.modelling.fit import Fit
from regression_core.modelling.means import Count
from regression_core.presenting import linear, tables
from regression_core.wording import meaning as words
from regression_core.wording.forecast import of_seasons
from regression_core.wording.glossary import HELP
from regression_core.wording.messages import Stat
from regression_core.wording.numbers import COMPARED, percent

effect_chart = linear.effect_chart
residual_charts = linear.residual_charts
terms = tables.terms


def panel(fit: Fit) -> list[Stat]:
    share, label = percent(fit.metrics["pseudo_r_squared"]), "Variation explained"
    scores = [Stat(label, share, HELP[label]), *tables.stats(fit, ["RMSE"])]
    return [tables.overall_test(fit), *scores, tables.rows_used(fit)]


def meaning(fit: Fit, name: str) -> list[str]:
    return words.repeats(fit, name) or [
        *words.of_a_rate(fit, name),
        *(of_seasons(fit, name) if isinstance(fit.mean, Count) else []),
        *words.evidence(fit, name),
    ]


def caveats(fit: Fit) -> list[str]:
    return [words.NOT_CAUSE]


def summary(fit: Fit) -> list[Stat]:
    return tables.stats(fit, ["Deviance", "Dispersion", "MAE", *COMPARED])
