"""The verdict in words, and the sentence that squares one split's figures with it."""

import numpy as np

from regression_core.arrays import Integers, quietly
from regression_core.judging.one_split import oddity
from regression_core.judging.validation import Validation
from regression_core.judging.verdict import FEWEST_TEST_ROWS, is_weak, term_count
from regression_core.modelling.fit import Fit
from regression_core.modelling.means import Classes
from regression_core.phrases import counted, joined
from regression_core.wording.messages import Message
from regression_core.wording.numbers import number, percent
from regression_core.wording.validation import score_name

# Errors that differ by less than this share read as the same.
SAME = 0.005
ADVICE = {
    "overfits": "Try fewer x columns, or more rows.",
    "no_better": "Try other x columns.",
    "too_few": "More rows would settle it.",
    "extreme_rows": "Look for a mistake in the file.",
    "left_out": "Trust it only where such rows cannot occur.",
    "changed": "Do not forecast far with it.",
    "groups_differ": "Trust it only for the groups that it has seen.",
}


@quietly
def verdict(validation: Validation) -> Message:
    fit, split, found = validation.fit, validation.split, validation.verdict
    tested = found.tested
    if len(tested) < FEWEST_TEST_ROWS:
        text = f"Only {counted(len(tested))} could be tested, and it takes {FEWEST_TEST_ROWS}."
        return Message("info", text, "Too few rows to say.")
    baseline = f"“{tested.rival}”" if tested.rival else fit.mean.BASELINE
    loss, alone = tested.losses.mean(), tested.baseline.mean()
    test, train, base = np.array(
        [*map(fit.mean.loss_as_score, (loss, tested.training_loss, alone))]
    )
    rows = "later rows" if split.order else "new groups" if split.group else "unseen rows"
    where = f"Over {tested.splits} splits, its" if tested.splits > 1 else "Its"
    error = f"{where} error on {rows} is"
    against, falls = _than(test / base, f"that of {baseline}"), _than(test / train, "in training")
    match found.finding:
        case "holds" if is_weak(tested):
            return Message("info", f"{error} only {against}.", "It holds up, but predicts little.")
        case "holds":
            return Message("good", f"{error} {against}.", "It holds up.")
        case "no_better":
            slight = ", which is next to nothing" * bool(test < (1 - SAME) * base)
            title = f"It is no better than {baseline}."
            return Message("bad", f"{error} {against}{slight}.", title)
        case "too_few":
            text = f"{error} {against}, but luck could explain that."
            return Message("info", text, "Too few rows to say.")
        case "overfits":
            terms = f"{counted(term_count(fit), 'term')} on {counted(len(fit.rows))}"
            return Message("warn", f"{error} {falls}: {terms} follow the noise.", "It overfits.")
        case "extreme_rows" | "left_out":
            which = "extreme row" if found.finding == "extreme_rows" else "left-out row"
            text = f"Without {_named(fit, found.blames)}, its error on {rows} is {against}."
            title = f"It holds up, but for {counted(len(found.blames), which)}."
            return Message("warn", text, title)
        case "changed":
            also = f" It also misses a pattern by {found.season.name}." if found.season else ""
            return Message("warn", f"{error} {falls}.{also}", "The pattern changes over time.")
        case "season":
            assert found.season
            share = percent(found.season.share, 2)
            text = f"A pattern by {found.season.name} makes up {share} of its squared error."
            return Message("warn", text, "It misses a season.")
        case "groups_differ":
            title = f"It does not carry over to a new {split.group}."
            return Message("warn", f"{error} {falls}.", title)


def advice(validation: Validation) -> str:
    """What to do where no remedy has helped."""
    found = validation.verdict
    if found.finding == "season" and found.season:
        return f"With the date as an x, add a season by {found.season.name} in Model options."
    if found.finding == "no_better" and found.tested.rival:
        return "Go by its range more than by its middle."
    if found.finding == "overfits" and len(validation.fit.spec.x) == 1:
        return "Try a simpler model, or more rows."
    return ADVICE.get(found.finding, "")


def this_split(validation: Validation) -> str:
    """Empty where the split's figures need no explaining."""
    if validation.naive and validation.split.order:
        return "Every test row is forecast from the end of the training rows."
    if not (odd := oddity(validation)):
        return ""
    fit, test = validation.fit, validation.test
    key = "r_squared" if test.get("r_squared", 1) < 1 else fit.mean.LOSS
    score = f"This split's test {score_name(key)} is {number(test[key])}"
    rows = counted(int(test["n"]), "test row")
    make = "make" if len(odd.blames) > 1 else "makes"
    loss = "loss" if isinstance(fit.mean, Classes) else "squared error"
    blame = f"{_named(fit, odd.blames)} {make} up {percent(odd.share)} of the {loss}"
    match odd.cause:
        case "left_out":
            return f"{score}, as rows left out of the fit are still scored: {blame}."
        case "extreme_rows":
            return f"{score}, as {blame}."
        case "narrow":
            return f"{score}: R² is harsh where {fit.spec.y} varies as little as in these {rows}."
        case "finding":
            return f"{score} for that reason." if test.get("r_squared", 0) < 0 else ""
        case "unlucky" if validation.split.order:
            return f"{score}: these {rows} stray further than earlier ones did."
        case "unlucky" if validation.split.group:
            return f"{score}, by the luck of which groups it holds out."
        case "unlucky":
            return f"{score}, by the luck of its {rows}."
        case "lucky":
            return f"This split flatters it, by the luck of its {rows}."


def _than(ratio: float, other: str) -> str:
    """One error over another."""
    if ratio >= 1e6:
        return f"far more than {other}"
    if ratio >= 2:
        times = number(ratio, 2)
        return f"{'twice' if times == '2' else f'{times} times'} as large as {other}"
    if np.isnan(ratio) or abs(ratio - 1) < SAME:
        return f"the same as {other}"
    change = "over 99%" if ratio < 0.01 else f"{abs(1 - ratio):.0%}"
    return f"{change} {'less' if ratio < 1 else 'more'} than {other}"


def _named(fit: Fit, positions: Integers) -> str:
    if len(positions) > 3:
        return f"{len(positions):,} rows"
    unit = ("line" if fit.source.table else "row") + "s" * (len(positions) > 1)
    return f"{unit} {joined(map(str, fit.source.lines(np.sort(positions))))}"
