"""What the luck of one split does to its figures, and why they may stray from the verdict."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import special

from regression_core.arrays import Integers, quietly
from regression_core.judging.validation import Validation
from regression_core.judging.verdict import CHANGE_RATIO, NEARLY_ALL, extreme_rows

# A fall in R², and a rise in the share of the baseline's loss saved, that a reader will notice.
NOTICEABLE = 0.25


@dataclass(frozen=True, eq=False)
class Oddity:
    """The rows that it `blames` make up `share` of the test loss."""

    cause: Literal["left_out", "extreme_rows", "narrow", "finding", "unlucky", "lucky"]
    blames: Integers
    share: float = 0


@quietly
def score_limits(validation: Validation) -> tuple[float, float]:
    """The bounds on the test score that endless test rows would give."""
    mean, alpha, tested = validation.fit.mean, validation.fit.alpha, validation.tested
    losses = mean.losses(tested.rows.y, tested.expected)
    average = losses.mean()
    # The mean loss is taken as a scaled chi-square with the losses' own spread. That is exact for
    # normal errors, and wider for heavier tails.
    spread = max(mean.LEAST_LOSS_SPREAD, float(np.std(losses / average)) if average else 0)
    df = 2 * len(losses) / spread**2
    lower, upper = average * df / special.chdtri(df, np.array([alpha / 2, 1 - alpha / 2]))
    return mean.loss_as_score(lower), mean.loss_as_score(upper)


@quietly
def oddity(validation: Validation) -> Oddity | None:
    """Why this split's figures look wild, or belie the verdict. None where they do neither."""
    fit, rows, verdict = validation.fit, validation.tested.rows, validation.verdict
    losses = fit.mean.losses(rows.y, validation.tested.expected)
    saved = 1 - losses.mean() / fit.mean.losses(rows.y, validation.baseline_expected).mean()
    train, test, nobody = validation.train, validation.test, rows.positions[:0]
    is_worse = test[fit.mean.LOSS] > CHANGE_RATIO * train[fit.mean.LOSS] and saved < NEARLY_ALL
    r_squared = test.get("r_squared", np.nan)
    has_fallen = r_squared < np.fmax(train.get("r_squared", 0) - NOTICEABLE, -NOTICEABLE)
    belies = verdict.finding == "holds" and (saved < 0 or r_squared < 0)
    if fit.is_exact or not (is_worse or has_fallen or belies):
        is_lucky = verdict.finding in ("no_better", "overfits") and saved > NOTICEABLE + max(
            1 - verdict.tested.losses.sum() / verdict.tested.baseline.sum(), 0
        )
        return Oddity("lucky", nobody) if is_lucky else None
    left_out = np.isin(rows.positions, fit.left_out.positions)
    if (share := losses[left_out].sum() / losses.sum()) > max(NOTICEABLE, 2 * left_out.mean()):
        return Oddity("left_out", rows.positions[left_out], share)
    if test[fit.mean.LOSS] > train[fit.mean.LOSS] and len(worst := extreme_rows(losses)):
        return Oddity("extreme_rows", rows.positions[worst], losses[worst].sum() / losses.sum())
    is_expected = verdict.finding in ("overfits", "changed", "season", "groups_differ", "no_better")
    # R² falls as the error grows or as y's spread shrinks, and the greater of the two is named.
    growth = max(np.divide(test[fit.mean.LOSS], train[fit.mean.LOSS]), CHANGE_RATIO)
    if (has_fallen or r_squared < 0) and growth * rows.y.std() < validation.trained.rows.y.std():
        return Oddity("narrow", nobody)
    return Oddity("finding" if is_expected else "unlucky", nobody)
