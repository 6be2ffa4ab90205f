"""The one judgement of a model, with its one next step."""

from collections.abc import Container
from dataclasses import dataclass, replace

from regression_core.checks.base import Remedy
from regression_core.checks.diagnosis import Diagnosis, diagnose
from regression_core.checks.independence import Independence
from regression_core.checks.remedies import next_step
from regression_core.judging.validation import Validation
from regression_core.phrases import joined
from regression_core.wording import verdict as words
from regression_core.wording.messages import Message


@dataclass(frozen=True)
class Judgement:
    """The next step is a `remedy`, with `why` it is offered, or failing that some `advice`."""

    verdict: Message
    this_split: str
    remedy: Remedy | None = None
    why: str = ""
    advice: str = ""

    def in_full(self) -> Message:
        """For a reader who has no button to press."""
        step = self.advice
        if self.remedy and not self.remedy.is_question:
            step = f"Next step: {self.remedy.label}."
        text = " ".join(filter(None, [self.verdict.text, self.this_split, step, self.why]))
        return replace(self.verdict, text=text)


def without_unrelated(diagnosis: Diagnosis, unrelated: Container[str]) -> Diagnosis:
    """`unrelated` are the columns whose rows, the user has said, do not belong together."""
    checks = {
        name: check
        for name, check in diagnosis.checks.items()
        if not (isinstance(check, Independence) and check.is_alarm and check.cluster in unrelated)
    }
    return replace(diagnosis, checks=checks)


def judgement_of(validation: Validation, unrelated: Container[str] = ()) -> Judgement:
    verdict, this_split = words.verdict(validation), words.this_split(validation)
    alarms = without_unrelated(diagnose(validation.fit), unrelated).alarms
    # Overlapping columns blur the slopes, and do no harm to predictions.
    faults = [check.fault for check in alarms if check.needs_residuals]
    if validation.finding == "holds" and faults:
        text = f"{verdict.text} But the checks find {joined(faults, 3)}."
        verdict = replace(verdict, tone="info", text=text)
    if not (step := next_step(validation, unrelated)):
        return Judgement(verdict, this_split, advice=words.advice(validation))
    if step.check and step.remedy.is_question:
        why = f"{step.check.measured()} Only you can tell whether they belong together."
    else:
        why = f"Tried on the training rows, that cut the error by {min(step.cut, 0.99):.0%}."
    return Judgement(verdict, this_split, step.remedy, why)
