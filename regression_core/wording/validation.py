"""A validation's verdict, and which rows it rests on."""

import math

from regression_core.judging.validation import Validation
from regression_core.judging.verdict import Verdict
from regression_core.phrases import counted
from regression_core.wording.messages import Message
from regression_core.wording.numbers import confidence, number, percent, span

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


def verdict(validation: Validation, found: Verdict, baseline: str) -> Message:
    """`baseline` names what predicts with no x: the mean, or the classes' shares."""
    loss = validation.fit.mean.LOSS
    train, test, base = (
        number(scores[loss]) for scores in (validation.train, validation.test, validation.baseline)
    )
    rows = counted(int(validation.test["n"]), "test row")
    scored = f"On {rows} the {score_name(loss)} is {test}"
    if found.finding == "holds":
        text = f"{scored}, against {train} in training and {base} for {baseline}."
        return Message("good", text, "It holds up.")
    if found.finding == "no_better":
        text = f"{scored}, and {baseline} alone gives {base}."
        return Message("bad", text, f"It is no better than {baseline}.")
    if found.finding == "too_few":
        text = f"{scored}, against {base} for {baseline}, but luck could explain that."
        return Message(
            "info", f"{text} Raise the test share, or cross-validate.", "Too few test rows to say."
        )
    text = f"{scored}, against only {train} in training."
    if validation.split.order:
        return Message(
            "warn",
            f"{text} The pattern of earlier rows does not carry on.",
            "It overfits the past.",
        )
    return Message("warn", f"{text} Try fewer columns or a lower degree.", "It overfits.")


def score_range(validation: Validation, found: Verdict) -> str:
    level, name = confidence(validation.fit.alpha), score_name(validation.fit.mean.LOSS)
    limits = span(found.lower, found.upper)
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
