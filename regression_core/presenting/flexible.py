"""How a flexible fit is described: by what its curves do, with no coefficient and no p-value."""

import numpy as np
from plotly.graph_objects import Figure

from regression_core.modelling import effects
from regression_core.modelling.fit import Fit
from regression_core.modelling.means import Classes, Smeared
from regression_core.phrases import listed
from regression_core.presenting import classes, linear, tables
from regression_core.wording import meaning as words
from regression_core.wording.glossary import HELP
from regression_core.wording.messages import Stat
from regression_core.wording.numbers import number

# An x whose importance is under this share of the first's is said to add little.
NOTHING = 0.02

terms = tables.importance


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
    x, has_classes = fit.encoding[name], isinstance(fit.mean, Classes)
    told = [words.of_a_class(fit, name)] if has_classes else words.of_a_shape(fit, name)
    others = [v.name for pair in effects.pairs(fit) if x in pair for v in pair if v != x]
    return told + [f"How much it matters depends on {listed(others, 3)}."] * bool(others)


def caveats(fit: Fit) -> list[str]:
    flatter = "The curves were chosen on these rows, so the figures flatter: go by the test rows."
    return [flatter, words.NOT_CAUSE]


def summary(fit: Fit) -> list[Stat]:
    stats = tables.stats(fit, ["RSS", "MSE", "MAE", "Log loss", "AUC"])
    if isinstance(fit.mean, Smeared):
        stats.append(Stat("Power of y", number(fit.mean.power), HELP["Power of y"]))
    return stats
