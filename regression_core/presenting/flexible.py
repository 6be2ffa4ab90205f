"""How a flexible fit is described: by what its curves do, with no coefficient and no p-value."""

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from regression_core.columns.kinds import MISSING
from regression_core.modelling import effects
from regression_core.modelling.fit import Fit
from regression_core.modelling.means import Classes, Smeared
from regression_core.modelling.variables import Category
from regression_core.phrases import listed
from regression_core.presenting import classes, linear, tables
from regression_core.wording import meaning as words
from regression_core.wording.glossary import HELP
from regression_core.wording.messages import Stat
from regression_core.wording.numbers import number, value_of

# An x whose importance is under this share of the first's is said to add little.
NOTHING = 0.02


def panel(fit: Fit) -> list[Stat]:
    of_family = classes.scores(fit) if isinstance(fit.mean, Classes) else linear.scores(fit)
    matter = int(np.sum(fit.importance > NOTHING * fit.importance.max()))
    columns = Stat("Columns that matter", f"{matter} of {len(fit.spec.x)}", HELP["Importance"])
    return [columns, *of_family, tables.rows_used(fit)]


def effect_chart(fit: Fit, name: str) -> Figure:
    return (classes if isinstance(fit.mean, Classes) else linear).effect_chart(fit, name)


def residual_charts(fit: Fit, name: str) -> list[Figure]:
    return [] if isinstance(fit.mean, Classes) else linear.residual_charts(fit, name)


def meaning(fit: Fit, name: str) -> list[str]:
    if not fit.importance[name] > NOTHING * fit.importance.max():
        return [f"The predictions are about as good without {name}."]
    x = fit.encoding[name]
    if isinstance(fit.mean, Classes):
        told = [words.of_a_class(fit, name)]
    else:
        told = [words.of_extremes(fit, x)] if isinstance(x, Category) else _of_a_curve(fit, name)
        told += _of_gaps(fit, name)
    others = [v.name for pair in effects.pairs(fit) if x in pair for v in pair if v != x]
    return told + [f"How much it matters depends on {listed(others, 3)}."] * bool(others)


def _of_a_curve(fit: Fit, name: str) -> list[str]:
    x = fit.encoding[name]
    values = effects.few_values(fit, x, 41)
    line = fit.solution.expected(effects.at(fit.encoding, name, values, {}))

    def at(place: int | np.integer) -> str:
        return number(line[place], within=float(np.ptp(line)) / 10)

    holding = ", with the other columns at typical values" * (len(fit.spec.x) > 1)
    told = [
        f"As {name} goes from {value_of(x, values[0])} to {value_of(x, values[-1])}, the expected "
        f"{fit.spec.y} goes from {at(0)} to {at(-1)}{holding}."
    ]
    for word, sign in (("highest", 1), ("lowest", -1)):
        place = np.argmax(sign * line)
        if sign * line[place] - max(sign * line[[0, -1]]) > 0.15 * np.ptp(line):
            told.append(f"It is {word}, at {at(place)}, near {value_of(x, values[place])}.")
    return told


def _of_gaps(fit: Fit, name: str) -> list[str]:
    x, values = fit.encoding[name], fit.rows.x[name]
    gaps = values[values == MISSING] if isinstance(x, Category) else values[~x.admits(values)]
    if not len(gaps):
        return []
    (expected,) = fit.solution.expected(effects.at(fit.encoding, name, gaps[:1], {}))
    return [f"Where {name} is blank, it is {number(expected)}."]


def caveats(fit: Fit) -> list[str]:
    flatter = "The curves were chosen on these rows, so the figures flatter: go by the test rows."
    return [flatter, words.NOT_CAUSE]


def terms(fit: Fit) -> pd.DataFrame:
    return tables.importance(fit)


def summary(fit: Fit) -> list[Stat]:
    labels = {"rss": "RSS", "mse": "MSE", "mae": "MAE", "log_loss": "Log loss", "auc": "AUC"}
    stats = tables.stats(fit, {key: label for key, label in labels.items() if key in fit.metrics})
    if isinstance(fit.mean, Smeared):
        stats.append(Stat("Power of y", number(fit.mean.power), HELP["Power of y"]))
    return stats
