"""What monitoring found, as a verdict and a few figures."""

import math

from regression_core.judging.monitoring import Monitoring
from regression_core.judging.performance import WORSE_RATIO, Performance
from regression_core.judging.verdict import FEWEST_TEST_ROWS
from regression_core.modelling.model import Model
from regression_core.phrases import counted, listed
from regression_core.wording.equation import scale_note
from regression_core.wording.glossary import HELP, stat
from regression_core.wording.messages import Message, Stat, Tone
from regression_core.wording.numbers import confidence, number, percent
from regression_core.wording.validation import SCORES, score_name

# Past this many times the promised score, the verdict is never green.
SUSPECT_RATIO = 1.5


def verdict(seen: Monitoring) -> Message:
    now, inputs = seen.performance, _of_inputs(seen)
    if seen.broken:
        worst = sorted(seen.unusable, key=lambda name: -seen.unusable[name])[:3]
        where = ", ".join(f"“{x}” ({seen.unusable[x]:,})" for x in worst if seen.unusable[x])
        text = f"They have a blank cell, an unreadable one or a new label in {where}."
        title = f"{percent(seen.unpredicted)} of the rows cannot be predicted."
        if seen.model.encoding.fills_gaps:
            title = "Many rows had to be filled in."
        return Message("bad", f"{text} Check the file.", title)
    if not seen.alarm and (judged := now.n if now else seen.n) < FEWEST_TEST_ROWS:
        return Message("info", f"Only {counted(judged)} could be checked.", "Too few rows to say.")
    if now is None:
        text = f"{inputs} These rows have no {seen.model.spec.y}, so the error cannot be checked."
        if not seen.drifts:
            return Message("info", f"A date always moves on. {text}", "Nothing could be compared.")
        if seen.drifted:
            return Message("warn", text, "The inputs have changed.")
        return Message("good", text, "The inputs look the same.")
    tone, title, why = _judged(seen, now)
    return Message(tone, " ".join(filter(None, [_of_errors(seen.model, now), why, inputs])), title)


def _judged(seen: Monitoring, now: Performance) -> tuple[Tone, str, str]:
    """With the title, and what explains any gap between the error and its promise."""
    if seen.worse:
        return "bad", "Refit." if seen.needs_refit else "Check the file before you refit.", ""
    if now.now <= SUSPECT_RATIO * now.promised or not now.promised:
        luck = "That gap is within what luck and the line's own uncertainty allow."
        has_gap = bool(now.now > WORSE_RATIO * now.promised)
        return "warn" if seen.drifted else "good", "Still good.", luck * has_gap
    if count := len(now.far_misses):
        names = listed(seen.source.row_names(now.far_misses[:3])) + ", …" * (count > 3)
        why = f"The gap comes from {counted(count)} alone: {names}."
        return "warn", "A few rows miss by far.", why
    return "warn", "It may have got worse.", "On so few rows, old or new, that could still be luck."


def _of_inputs(seen: Monitoring) -> str:
    if not seen.drifted:
        return "No input has drifted." if seen.drifts else ""
    wild = (
        f" {percent(drift.wild)} of “{name}” lies far outside the fitted range."
        for name in seen.drifted[:3]
        if (drift := seen.drifts[name]).wild
    )
    return f"The values of {listed(seen.drifted)} have drifted." + "".join(wild)


def _of_errors(model: Model, now: Performance) -> str:
    loss = score_name(model.mean.LOSS) + scale_note(model.spec)
    text = (
        f"On {counted(now.n, 'new row')} the {loss} is {number(now.now)}, and the model promised "
        f"{number(now.promised)}."
    )
    if now.is_biased:
        side = "above" if now.bias > 0 else "below"
        size = _bias(model, now).removeprefix("-")
        text += f" On average, {model.spec.y} is {size} {side} its prediction."
    if now.is_uncovered:
        level = confidence(model.alpha)
        text += f" Only {percent(now.coverage)} of them fall inside their {level} range."
    return text


def _bias(model: Model, now: Performance) -> str:
    is_ratio = model.solution.numeric.multiplies
    # On the fitted rows themselves, only rounding is left.
    bias = 0 if abs(now.bias) < 1e-9 * now.now else now.bias
    return f"{number(100 * math.expm1(min(bias, 700)), 3)}%" if is_ratio else number(bias)


def figures(seen: Monitoring) -> list[Stat]:
    model, stats = seen.model, []
    if now := seen.performance:
        loss, note = SCORES[model.mean.LOSS], scale_note(model.spec)
        promise = "What the fit led one to expect on new rows from the same world."
        stats += [
            stat(loss, number(now.now), f" now{note}"),
            Stat(f"{loss} promised", number(now.promised), promise),
        ]
        if not math.isnan(now.bias):
            stats.append(stat("Bias", _bias(model, now)))
        if not math.isnan(now.coverage):
            label = f"Inside the {confidence(model.alpha)} range"
            stats.append(Stat(label, percent(now.coverage), HELP["Coverage"]))
        if "accuracy" in now.scores:
            stats.append(stat("Accuracy", percent(now.scores["accuracy"]), " now"))
    if seen.unpredicted < 1:
        help_text = HELP["Interpolation and extrapolation"]
        stats.append(Stat("Rows that extrapolate", percent(seen.extrapolated), help_text))
    return stats
