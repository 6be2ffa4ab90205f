"""A validation's scores, and which rows they rest on."""

import math

from regression_core.judging.one_split import score_limits
from regression_core.judging.validation import Validation
from regression_core.wording.numbers import confidence, percent, span

SCORES = {
    "n": "Rows",
    "r_squared": "R²",
    "rmse": "RMSE",
    "mae": "MAE",
    "accuracy": "Accuracy",
    "log_loss": "Log loss",
    "auc": "AUC",
}


def score_name(key: str) -> str:
    """A score as it reads inside a sentence."""
    return SCORES[key] if SCORES[key].isupper() else SCORES[key].lower()


def score_range(validation: Validation) -> str:
    level, name = confidence(validation.fit.alpha), score_name(validation.fit.mean.LOSS)
    limits = span(*score_limits(validation))
    return f"Allowing for luck, the test {name} could be {limits} ({level} range)."


def coverage(validation: Validation) -> list[str]:
    if math.isnan(share := validation.coverage):
        return []
    level = confidence(validation.fit.alpha)
    return [f"{percent(share)} of test rows fall inside their {level} range for one new y."]


def how_split(validation: Validation) -> str:
    split = validation.split
    if split.order:
        return (
            f"The last rows by {split.order} are held out, as predicting what comes later is the "
            "real test: a random split would only fill gaps between known rows, and flatter."
        )
    if split.group:
        return f"Whole groups of {split.group} are held out, so that no group is on both sides."
    return f"The test rows are drawn at random, with seed {split.seed}."
