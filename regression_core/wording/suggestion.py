"""What the search for a better model found."""

from regression_core.judging.suggestion import Suggestion
from regression_core.phrases import counted
from regression_core.wording.messages import Message
from regression_core.wording.numbers import number
from regression_core.wording.validation import score_name


def suggestion(found: Suggestion, loss: str, described: str) -> list[Message]:
    leaks = [
        Message(
            "warn",
            f"{name} all but equals y. Use it only if it is known before y is.",
            "A likely leak.",
        )
        for name in found.leaks
    ]
    if found.spec is None:
        text = "No column predicts unseen rows clearly better than a model with no x."
        return [Message("info", text, "Nothing to suggest."), *leaks]
    text = f"{described}."
    if found.test:
        text += (
            f" On {counted(int(found.test['n']), 'test row')} that the search never saw, its "
            f"{score_name(loss)} is {number(found.test[loss])}, against "
            f"{number(found.baseline[loss])} with no x."
        )
    text += " Its p-values will flatter, as its columns were picked for looking good."
    return [Message("good", text, "Suggested:"), *leaks]
