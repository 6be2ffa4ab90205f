"""What a model of counts or shares says, of one x and of one prediction."""

import pandas as pd

from regression_core.arrays import quietly
from regression_core.modelling.fit import Fit
from regression_core.modelling.means import Share
from regression_core.modelling.model import Model
from regression_core.modelling.spec import Spec
from regression_core.modelling.variables import Category
from regression_core.wording import meaning as words
from regression_core.wording.glossary import HELP
from regression_core.wording.messages import Stat
from regression_core.wording.numbers import confidence, number, percent, span, value_of


@quietly
def meaning(fit: Fit, name: str) -> list[str]:
    """The rates or shares come first, as a ratio alone does not say how large they are."""
    x, mean = fit.encoding[name], fit.solution.numeric
    rows = words.contrasted(fit, name)
    line, shown = fit.solution.expected(rows), percent if isinstance(mean, Share) else number
    ends = [int(line.argmax()), int(line.argmin())] if isinstance(x, Category) else [0, 1]
    forms = ["highest ({})", "lowest ({})"] if isinstance(x, Category) else ["{}", "{}"]
    first, second = (
        f"{form.format(shown(line[i]))} where {name} is {value_of(x, rows.x[name][i])}"
        for form, i in zip(forms, ends, strict=True)
    )
    holding = words.held_fixed(fit, name, is_additive=False)
    told = [f"On average, {mean.label} is {first}, and {second}{holding}."]
    has_many = isinstance(x, Category) and len(x.levels) > words.MOST_LEVELS + 1
    runs_off = set(fit.encoding.involving(name)) & set(fit.solution.separating)
    ratios = [] if has_many or runs_off else [words.of_a_number(fit, name)]
    return [*told, *ratios, *words.evidence(fit, name)]


def prediction(model: Model, found: pd.Series) -> tuple[list[Stat], str]:
    mean, level = model.solution.numeric, confidence(model.alpha)
    value = number(found["predicted"], within=(found["upper"] - found["lower"]) / 2)
    new, line = (span(found[f"{kind}lower"], found[f"{kind}upper"]) for kind in ("", "mean_"))
    if isinstance(mean, Share):
        value = percent(found["predicted"])
        new, line = (
            " to ".join(percent(found[kind + end]) for end in ("lower", "upper"))
            for kind in ("", "mean_")
        )
    label = mean.predicted_label
    stats = [
        Stat(f"Predicted {label}", value, "The average that the model expects for these values."),
        Stat(f"{level} range for one new y", new, HELP["Range for one new y"]),
        Stat(f"{level} range for the line", line, HELP["Range for the line"]),
    ]
    return stats, (
        f"For rows like this one, {label} is about {value} on average. A single new row should "
        f"fall within {new}, {level} of the time."
    )


def better_suited(spec: Spec) -> tuple[str, str]:
    """Why a line does not suit this y, and what the button that leads to this model says."""
    if spec.trials:
        why = f"{spec.y} looks like so many out of {spec.trials}, which a line ignores."
        return why, "Model it as a share"
    if spec.exposure:
        why = f"{spec.y} looks like a count that grows with {spec.exposure}, so compare its rates."
        return why, "Model it as a rate"
    if spec.family == "poisson":
        return f"{spec.y} looks like a count, and a line can run below zero.", "Model it as a count"
    return f"{spec.y} looks like a share, and a line can leave 0 to 1.", "Model it as a share"
