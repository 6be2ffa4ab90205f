"""How far off a scored file's predictions are, where it has y too."""

import math

from regression_core.columns.source import Data, Source
from regression_core.errors import RegressionError
from regression_core.judging.monitoring import monitor
from regression_core.modelling.model import Model
from regression_core.phrases import counted, joined
from regression_core.wording.numbers import confidence, number, percent
from regression_core.wording.validation import score_name


def error_on(model: Model, data: Data) -> str:
    """A sentence, or none for a file without y. A faulty y never holds up the predictions."""
    if Source.of(data).find(y := model.spec.y) is None:
        return ""
    try:
        found = monitor(model, data).performance
    except RegressionError as refusal:
        return f"This file has {y} too, but the error is not known. {refusal}"
    if found is None:
        return ""
    scores = joined(
        f"the {score_name(key)} is {(percent if key == 'accuracy' else number)(value)}"
        for key, value in found.scores.items()
        if key != "n" and not math.isnan(value)
    )
    told = f"This file has {y} too. On the {counted(found.n)} that can be compared, {scores}."
    if math.isnan(found.coverage):
        return told
    return f"{told} {percent(found.coverage)} fall inside their {confidence(model.alpha)} range."
