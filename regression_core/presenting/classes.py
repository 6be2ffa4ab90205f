"""How the tests and predictions of classes are shown."""

import pandas as pd
from plotly.graph_objects import Figure

from regression_core.defaults import THRESHOLD
from regression_core.figures import classes as charts
from regression_core.judging import class_scores
from regression_core.judging.validation import Validation
from regression_core.modelling.means import Logit
from regression_core.modelling.model import Model
from regression_core.presenting.judgement import judgement_of
from regression_core.wording import validation as validation_words
from regression_core.wording.messages import Message, Stat
from regression_core.wording.numbers import percent

# Where always guessing is right this often, accuracy says little.
LOPSIDED = 0.7

CHARTS_ALONG_X = False

prediction_chart = charts.prediction
split_chart = charts.confusion


def verdict(validation: Validation) -> tuple[Message, list[str]]:
    notes = [validation_words.score_range(validation)]
    if (guessing := validation.baseline["accuracy"]) >= LOPSIDED:
        rarest = class_scores.by_class(validation).query("n > 0").sort_values("n").iloc[0]
        notes.insert(
            0,
            f"Do not go by accuracy alone: always guessing gets {percent(guessing)}. Of the rarest "
            f"class, “{rarest.name}”, the model finds {percent(rarest['recall'])}.",
        )
    return judgement_of(validation).in_full(), notes


def test_charts(validation: Validation) -> list[Figure]:
    if validation.fit.threshold is None:
        return []
    return [charts.roc(validation), charts.calibration(validation)]


def test_tables(validation: Validation) -> list[pd.DataFrame]:
    names = ["Test rows", "Precision", "Recall", "Baseline precision", "Baseline recall"]
    table = class_scores.by_class(validation).set_axis(names, axis=1)
    return [table.rename(index=str).rename_axis("Class")]


def prediction(model: Model, found: pd.Series) -> tuple[list[Stat], str]:
    mean, y = model.mean, model.solution.classes.y
    likeliest = found["predicted"]
    told = y.levels[mean.positive] if isinstance(mean, Logit) else likeliest
    chance = percent(found[f"p_{told}"])
    sentence = f"For rows like this one, the probability of {y.name} being {told} is {chance}."
    if isinstance(mean, Logit) and mean.threshold != THRESHOLD:
        sentence += f" By your threshold, “{told}” is predicted above {percent(mean.threshold)}."
    about = "The likeliest class, or the one past the threshold."
    return [
        Stat(f"Predicted {y.name}", str(likeliest), about),
        Stat(f"Probability of {told}", chance, "How often rows like this one are of that class."),
    ], sentence
