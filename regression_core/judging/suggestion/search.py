"""Finding a better model on the training rows, and trying it on the test rows."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from regression_core.arrays import Floats, quietly
from regression_core.cache import Cache, cached
from regression_core.columns.source import Source
from regression_core.defaults import TEST_SHARE, THRESHOLD
from regression_core.judging.splits import Order, default_columns, runs_on
from regression_core.judging.suggestion import contest
from regression_core.judging.suggestion.proposers import shaped
from regression_core.judging.suggestion.series import favourite
from regression_core.judging.suggestion.training import (
    Reason,
    training_of,
    training_positions,
)
from regression_core.judging.validation import Validation, validate
from regression_core.modelling.chosen import ChosenFit
from regression_core.modelling.fit import Fit
from regression_core.modelling.fitting import fit_spec
from regression_core.modelling.spec import Spec
from regression_core.phrases import counted, listed
from regression_core.progress import part, watching

# From so many test rows on, they overrule the folds whether or not luck could explain it.
DECISIVE_ROWS = 30

# Another model; the present one; the present one, as the folds' choice did worse on the test rows;
# and no column that beats the mean.
Finding = Literal["better", "keep", "overruled", "nothing"]
_REASONS: dict[Reason, str] = {
    "leak": "as likely leaks, which all but equal y",
    "question": "until their question on reading is answered",
    "identifier": "as identifiers",
    "subject": "as naming who was measured, which says nothing of anyone new",
    "constant": "as they do not vary",
}
FLATTERED = "A search chose these terms for fitting well, so their p-values look too good."


def as_chosen(fit: Fit) -> Fit:
    """A fit whose spec a search chose. Only a plain one has p-values to warn of."""
    is_plain = not isinstance(fit, ChosenFit)
    return replace(fit, row_notices=(*fit.row_notices, FLATTERED)) if is_plain else fit


@dataclass(frozen=True, eq=False, repr=False)
class Suggestion:
    """What `suggest` returns.

    Attributes
    ----------
    spec : Spec or None
        The present model's where nothing is better, and None where no column beats the mean.
    fit : Fit
        That model on all the rows; the present one where nothing is better.
    test, present, baseline : dict
        The scores of `fit`, of the present model and of no x, on the same unseen rows.
    finding : {"better", "keep", "overruled", "nothing"}
    leaks : tuple of str
        Columns that all but equal y.
    notices : tuple of str
    """

    finding: Finding
    spec: Spec | None
    # The present model's, on the test rows.
    validation: Validation
    # What the suggested model expects of those rows: NaN where it has no answer.
    answers: Floats
    reasons: dict[str, Reason]
    cache: Cache = field(default_factory=Cache)

    def __repr__(self) -> str:
        return f"<Suggestion {self.finding}: test={self.test} present={self.present}>"

    @property
    @cached
    def fit(self) -> Fit:
        own = self.validation.fit
        if self.spec is None or self.finding != "better":
            return own
        found = as_chosen(fit_spec(own.source, self.spec)).at_level(own.alpha)
        return found.with_threshold(own.threshold or THRESHOLD)

    @property
    def expected(self) -> Floats:
        return contest.or_baseline(self.answers, self.validation.baseline_expected)

    @property
    def test(self) -> dict[str, float]:
        return self.validation.fit.mean.scores(self.validation.tested.rows.y, self.expected)

    @property
    def present(self) -> dict[str, float]:
        return self.validation.test

    @property
    def baseline(self) -> dict[str, float]:
        return self.validation.baseline

    @property
    def unanswered(self) -> int:
        return int(np.isnan(np.atleast_2d(self.answers)).all(axis=0).sum())

    @property
    def leaks(self) -> tuple[str, ...]:
        return tuple(name for name, reason in self.reasons.items() if reason == "leak")

    @property
    def passed_over(self) -> dict[str, Reason]:
        return {k: why for k, why in self.reasons.items() if k not in self.validation.fit.spec.x}

    @property
    def notices(self) -> tuple[str, ...]:
        notices = [
            f"Passed over, {why}: {listed(names)}."
            for reason, why in _REASONS.items()
            if (names := [name for name, own in self.passed_over.items() if own == reason])
        ]
        if unanswered := self.unanswered:
            notices.append(
                f"The suggested model has no answer for {counted(unanswered, 'test row')}, for a "
                "gap or a new label, and is scored there as if it had no x."
            )
        if self.finding == "better" and self.spec and self.spec.method == "least_squares":
            notices.append(FLATTERED)
        return tuple(notices)


@quietly
def suggest(
    fit: Fit,
    test_share: float = TEST_SHARE,
    seed: int = 0,
    *,
    order: Order = None,
    group: str | None = None,
    progress: Callable[[float], object] | None = None,
) -> Suggestion:
    """Look for a better model of this fit's y among all the data's columns.

    Parameters
    ----------
    fit : Fit
    test_share, seed, order, group
        As in `validate`. By default, a search that brings in a date or a year is judged on the
        latest rows.
    progress : callable
        Told what share of the search is done.

    Examples
    --------
    >>> rc.suggest(rc.fit(plotly.data.tips(), "tip", ["day"])).spec.x[0]
    'total_bill'
    """
    with watching(progress) if progress else nullcontext():
        return _search(fit, test_share, seed, order, group)


def _search(fit: Fit, test_share: float, seed: int, order: Order, group: str | None) -> Suggestion:
    with part(0.05):
        validation = validate(fit, test_share, seed, order=order, group=group)
        training, reasons = training_of(validation)
    if order is None and group is None and not any(default_columns(fit)):
        times = [name for name in training.times if runs_on(training.cells(name))]
        chosen = shaped(training) if times else None
        if telling := [name for name in (chosen.x if chosen else ()) if name in times]:
            with part(0.05):
                validation = validate(fit, test_share, seed, order=telling[0])
                training, reasons = training_of(validation)
        else:
            training = replace(training, x=tuple(x for x in training.x if x not in times))
    with part(0.8):
        found = contest.winner(training, validation.split)
    kept = Suggestion("keep", fit.spec, validation, validation.tested.expected, reasons)
    if found is None:
        return replace(kept, finding="nothing", spec=None)
    if _form(found.spec) == _form(fit.spec):
        return kept
    frame = fit.source.frame[list(found.spec.columns)]
    source = Source(frame, fit.source.table)
    learned, test = map(
        source.take, (training_positions(validation), validation.tested.rows.positions)
    )
    answers = contest.expected_by(found.spec, learned, test, fit.mean)
    better = Suggestion("better", found.spec, validation, answers, reasons)
    is_overruled = _does_worse(better) and found.spec != favourite(training, validation.split)
    return replace(kept, finding="overruled") if is_overruled else better


def _form(spec: Spec) -> tuple[object, ...]:
    """A spec, whatever the order of its columns."""
    rest = replace(spec, x=(), log=(), interactions=(), categories=())
    return rest, set(spec.x), set(spec.log), set(map(frozenset, spec.interactions))


def _does_worse(found: Suggestion) -> bool:
    mean, tested = found.validation.fit.mean, found.validation.tested
    own, present = (mean.losses(tested.rows.y, each) for each in (found.expected, tested.expected))
    is_sure = len(own) >= DECISIVE_ROWS or np.mean(own - present) > 2 * contest.standard_error(
        own, present
    )
    return bool(is_sure) and not contest.is_within(mean, own, present, contest.CLOSE)
