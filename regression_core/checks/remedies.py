"""The one change worth making next. It is offered only once it has been tried, and has helped."""

from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from regression_core import progress
from regression_core.arrays import Floats, quietly, thinned
from regression_core.checks.base import Check, Remedy
from regression_core.checks.diagnosis import diagnose
from regression_core.checks.influence import Influence
from regression_core.checks.residuals import FEWEST_ROWS
from regression_core.errors import RegressionError
from regression_core.judging.resampling import gain, resample
from regression_core.judging.splits import Splitter, arrangement
from regression_core.judging.validation import Validation
from regression_core.judging.verdict import extreme_rows
from regression_core.modelling.fit import Fit
from regression_core.modelling.fitting import fit_spec
from regression_core.modelling.spec import Spec

MOST_ROWS, MOST_SPLITS = 20_000, 10
# A remedy must save this share of the loss, and be better at this one-sided level.
SMALLEST_GAIN, LEVEL = 0.1, 0.05
# Of remedies that save this much of what the best one does, the likeliest is offered.
AS_GOOD = 0.9
# A trial leaves out the first of these shares that covers the test rows, so that one trial
# serves a whole stretch of the slider.
SHARES = 0.2, 0.35, 0.5


@dataclass(frozen=True)
class NextStep:
    """`check` found the fault, unless the verdict did. `cut` is the fall in the tried score."""

    remedy: Remedy
    check: Check | None
    cut: float = np.nan


def next_step(validation: Validation, unrelated: Container[str] = ()) -> NextStep | None:
    """`unrelated` are the columns whose rows, the user has said, do not belong together."""
    fit, split = validation.fit, validation.split
    offers = [
        NextStep(remedy, check) for check in diagnose(fit).alarms for remedy in check.remedies(fit)
    ]
    for offer in offers:
        if offer.remedy.is_question and offer.remedy.spec.cluster not in unrelated:
            return offer
    offers = [offer for offer in offers if not offer.remedy.is_question]
    if validation.finding == "overfits":
        offers = [NextStep(remedy, None) for remedy in _simpler(fit.spec)]
    elif validation.finding == "extreme_rows":  # what is aimed at those rows is likeliest
        offers.sort(key=lambda offer: not isinstance(offer.check, Influence))
    elif (
        validation.finding == "changed" and (time := fit.encoding.time) and time.name == split.order
    ):
        forecast = Remedy("Forecast from the latest level", fit.spec.of_kind(method="forecast"))
        offers.insert(0, NextStep(forecast, None))
    if not offers:
        return None
    share = next((s for s in SHARES if s >= validation.test_share), validation.test_share)
    return fit.cache.get((_best, share), (split, offers), partial(_best, fit, split, share, offers))


def _simpler(spec: Spec) -> Iterator[Remedy]:
    for name, degree in spec.degree.items():
        others = {other: power for other, power in spec.degree.items() if other != name}
        yield Remedy(f"Take the curve out of {name}", replace(spec, degree=others))
        if degree > 2:
            yield Remedy(f"Let {name} bend only once", replace(spec, degree=others | {name: 2}))
    if spec.interactions:
        yield Remedy("Take out the interactions", replace(spec, interactions=()))


@quietly
def _best(fit: Fit, split: Splitter, share: float, offers: list[NextStep]) -> NextStep | None:
    """Every model is resampled within the training rows, on the same splits."""
    arranged = arrangement(fit, split)
    training = arranged.rows.positions[arranged.test_size(share) :]
    source = fit.source.take(np.sort(thinned(training, MOST_ROWS)))

    def losses(spec: Spec) -> Floats:
        """By row; NaN for one that was not scored."""
        found = np.full(len(source.frame), np.nan)
        with suppress(RegressionError):
            # Ranges are not judged, and the textbook's cost nothing.
            quick = spec if spec.cluster else replace(spec, errors="classical")
            tested = resample(fit_spec(source, quick), split, MOST_SPLITS)
            found[tested.positions] = tested.losses
        return found

    with progress.part(1 / (1 + len(offers))):
        present, helpful = losses(fit.spec), []
    for place, offer in enumerate(progress.steps(offers)):
        if any(offer.remedy.spec == earlier.remedy.spec for earlier in offers[:place]):
            continue
        tried = losses(offer.remedy.spec)
        both = ~np.isnan(present + tried) & ~source.frame.index.isin(offer.remedy.spec.leave_out)
        if both.sum() < FEWEST_ROWS:
            continue
        before, after = present[both], tried[both]
        # It must also help the ordinary rows, or a curve would be bent to reach one stray row.
        # Where the model overfits, the wild errors are its own doing, and count.
        strays = extreme_rows(before) if offer.check else np.array([], dtype=int)
        saved, margin = gain(np.delete(after, strays), np.delete(before, strays), LEVEL)
        ratio = after.sum() / before.sum()
        if saved > margin and min(saved, 1 - ratio) > SMALLEST_GAIN:
            helpful.append((saved, replace(offer, cut=1 - fit.mean.loss_as_score(ratio))))
    best = max((saved for saved, _ in helpful), default=0)
    return next((offer for saved, offer in helpful if saved >= AS_GOOD * best), None)
