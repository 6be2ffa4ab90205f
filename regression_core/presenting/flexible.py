"""How a flexible fit is described: by what its curves do, with no coefficient and no p-value."""

import numpy as np

from regression_core.modelling import effects
from regression_core.modelling.fit import Fit
from regression_core.modelling.means import Smeared
from regression_core.phrases import listed
from regression_core.presenting import regression, tables
from regression_core.wording import meaning as words
from regression_core.wording.glossary import HELP, stat
from regression_core.wording.messages import Stat
from regression_core.wording.numbers import number

# An x whose importance is under this share of the first's is said to add little.
NOTHING = 0.02

effect_chart = regression.effect_chart
residual_charts = regression.residual_charts
terms = tables.importance


def panel(fit: Fit) -> list[Stat]:
    matter = int(np.sum(fit.importance > NOTHING * fit.importance.max()))
    columns = Stat("Columns that matter", f"{matter} of {len(fit.spec.x)}", HELP["Importance"])
    return [columns, *regression.scores(fit), tables.rows_used(fit)]


def meaning(fit: Fit, name: str) -> list[str]:
    if not fit.importance[name] > NOTHING * fit.importance.max():
        return [f"The predictions are about as good without {name}."]
    x, told = fit.encoding[name], words.contrast(fit, name)
    others = [v.name for pair in effects.pairs(fit) if x in pair for v in pair if v != x]
    return told + [f"How much it matters depends on {listed(others, 3)}."] * bool(others)


def caveats(fit: Fit) -> list[str]:
    chosen = "The curves were chosen on these rows, so go by the test rows' figures."
    return [chosen, words.NOT_CAUSE]


def summary(fit: Fit) -> list[Stat]:
    stats = tables.stats(fit, ["RSS", "MSE", "MAE", "Log loss", "AUC"])
    if isinstance(fit.mean, Smeared):
        stats.append(stat("Power of y", number(fit.mean.power)))
    return stats
