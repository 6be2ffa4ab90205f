"""What monitoring found, as a verdict and a few figures."""

import math

from regression_core.judging.monitoring import WORSE_RATIO, Monitoring
from regression_core.judging.verdict import FEWEST_TEST_ROWS
from regression_core.modelling.family import family_of
from regression_core.phrases import counted, listed
from regression_core.wording.equation import scale_note
from regression_core.wording.glossary import HELP
from regression_core.wording.messages import Message, Stat
from regression_core.wording.numbers import confidence, number, percent
from regression_core.wording.validation import SCORES, score_name


def verdict(seen: Monitoring) -> Message:
    spec, now = seen.model.spec, seen.performance
    drift = (
        f"The values of {listed(seen.drifted)} have drifted."
        if seen.drifted
        else "No input has drifted."
    )
    if not (seen.worse or seen.drifted):
        if (judged := now.n if now else seen.n) < FEWEST_TEST_ROWS:
            return Message(
                "info", f"Only {counted(judged)} could be checked.", "Too few rows to say."
            )
        if seen.unpredicted > 0.5:
            text = (
                f"{percent(seen.unpredicted)} of them have a missing or unusable x. Check the file."
            )
            return Message("warn", text, "Most rows cannot be predicted.")
    if now is None:
        text = f"{drift} These rows have no {spec.y}, so the error cannot be checked."
        if seen.drifted:
            return Message("warn", text, "The inputs have changed.")
        return Message("good", text, "The inputs look the same.")
    loss = score_name(family_of(seen.model.encoding).LOSS) + scale_note(spec)
    text = (
        f"On {counted(now.n, 'new row')} the {loss} is {number(now.now)}, and the model promised "
        f"{number(now.promised)}."
    )
    if now.is_biased:
        side = "low" if now.bias > 0 else "high"
        text += f" It predicts too {side}, by {number(abs(now.bias))} on average."
    if seen.worse:
        return Message("bad", f"{text} {drift}", "Refit.")
    if now.now > WORSE_RATIO * now.promised:
        text += " That gap is within what luck and the line's own uncertainty allow."
    return Message("warn" if seen.drifted else "good", f"{text} {drift}", "Still good.")


def figures(seen: Monitoring) -> list[Stat]:
    spec, stats = seen.model.spec, []
    if now := seen.performance:
        loss = SCORES[family_of(seen.model.encoding).LOSS]
        promise = "What the fit led one to expect on new rows from the same world."
        stats += [
            Stat(f"{loss} now{scale_note(spec)}", number(now.now), HELP[loss]),
            Stat(f"{loss} promised", number(now.promised), promise),
        ]
        if not math.isnan(now.bias):
            stats.append(Stat("Bias", number(now.bias), HELP["Bias"]))
        if not math.isnan(now.coverage):
            label = f"Inside the {confidence(spec.alpha)} range"
            stats.append(Stat(label, percent(now.coverage), HELP["Coverage"]))
        if "accuracy" in now.scores:
            stats.append(Stat("Accuracy now", percent(now.scores["accuracy"]), HELP["Accuracy"]))
    help_text = HELP["Interpolation and extrapolation"]
    return [*stats, Stat("Rows that extrapolate", percent(seen.extrapolated), help_text)]
