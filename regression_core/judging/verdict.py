"""What a validation amounts to, allowing for the luck of a small test set."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import special

from regression_core.arrays import Floats, quietly
from regression_core.judging.validation import Validation

FEWEST_TEST_ROWS = 10
# The test score over the training score, and the share of the baseline's loss saved, that matter.
OVERFIT_RATIO, SEVERE_RATIO = 1.2, 2
SMALLEST_GAIN, CLEAR_GAIN, NEARLY_ALL = 0.01, 0.1, 0.99
ROWS_FOR_A_TERM = 15

Finding = Literal["holds", "overfits", "no_better", "too_few"]


@dataclass(frozen=True)
class Verdict:
    """`lower` and `upper` bound the test score that endless test rows would give."""

    finding: Finding
    lower: float
    upper: float


@quietly
def verdict_of(validation: Validation) -> Verdict:
    mean, alpha, tested = validation.fit.mean, validation.fit.alpha, validation.tested
    losses = mean.losses(tested.rows.y, tested.expected)
    average = losses.mean()
    # The mean loss is taken as a scaled chi-square with the losses' own spread. That is exact for
    # normal errors, and wider for heavier tails.
    spread = max(mean.LEAST_LOSS_SPREAD, float(np.std(losses / average)) if average else 0)
    df = 2 * len(losses) / spread**2
    limits = average * df / special.chdtri(df, np.array([alpha / 2, 1 - alpha / 2]))
    gain, margin = _gain(losses, mean.losses(tested.rows.y, validation.baseline_expected), alpha)
    finding: Finding = "too_few"
    if len(losses) >= FEWEST_TEST_ROWS:
        if gain < NEARLY_ALL and _falls_off(validation, df):
            finding = "overfits"
        elif gain >= SMALLEST_GAIN and gain > margin:
            finding = "holds"
        elif gain < SMALLEST_GAIN or gain + margin < CLEAR_GAIN:
            finding = "no_better"
    return Verdict(finding, *map(mean.loss_as_score, limits))


def _falls_off(validation: Validation, test_df: float) -> bool:
    """Whether a good training score gives way to a worse test score, by more than luck."""
    fit, split, mean = validation.fit, validation.split, validation.fit.mean
    parts = validation.train, validation.test, validation.baseline
    train, test, baseline = (scores[mean.LOSS] for scores in parts)
    if not OVERFIT_RATIO * train < min(test, baseline):
        return False
    trained, tested = validation.trained, validation.tested
    before = mean.losses(trained.rows.y, trained.expected).mean()
    after = mean.losses(tested.rows.y, tested.expected).mean()
    alone = mean.losses(tested.rows.y, validation.baseline_expected).mean()
    matters = split.order or test > SEVERE_RATIO * train or after - before > CLEAR_GAIN * alone
    rows, terms = len(trained.rows), len(validation.sample.factor.kept) * len(mean.sides)
    chance = special.fdtrc(test_df, 2 * rows / mean.LEAST_LOSS_SPREAD**2, after / before)
    # A few terms on many random rows have little room to overfit, so luck must be ruled out harder.
    has_room = split.order or split.group or terms * ROWS_FOR_A_TERM > rows
    return bool(matters and chance < fit.alpha / (1 if has_room else 50))


def _gain(losses: Floats, baseline: Floats, alpha: float) -> tuple[float, float]:
    """The share of the baseline's loss that the model saves, and its margin of error."""
    ratio = losses.mean() / baseline.mean()
    error = np.std(losses - ratio * baseline) / baseline.mean() / np.sqrt(len(losses) - 1)
    return float(1 - ratio), float(special.stdtrit(len(losses) - 1, 1 - alpha) * error)
