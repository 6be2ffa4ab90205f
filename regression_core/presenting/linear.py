"""How the tests and predictions of a number are shown."""

import pandas as pd
from plotly.graph_objects import Figure

from regression_core.figures import lines, residuals
from regression_core.judging.validation import Validation
from regression_core.presenting.judgement import judgement_of
from regression_core.wording import prediction as prediction_words
from regression_core.wording import validation as validation_words
from regression_core.wording.messages import Message

CHARTS_ALONG_X = True

prediction = prediction_words.of_a_number
prediction_chart = lines.prediction
split_chart = lines.split


def verdict(validation: Validation) -> tuple[Message, list[str]]:
    notes = [validation_words.score_range(validation), *validation_words.coverage(validation)]
    return judgement_of(validation).in_full(), notes


def test_charts(validation: Validation) -> list[Figure]:
    return residuals.of_test_rows(validation)


def test_tables(validation: Validation) -> list[pd.DataFrame]:
    return []
