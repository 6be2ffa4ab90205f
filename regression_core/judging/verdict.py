"""What a validation amounts to, allowing for the luck of a small test set."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import special

from regression_core.arrays import Floats, quietly
from regression_core.judging.validation import Validation

FEWEST_TEST_ROWS = 10
# The test score over the training score, and the share of the baseline's loss saved, that matter.
OVERFIT_RATIO = 1.2
SMALLEST_GAIN = 0.01

Finding = Literal["holds", "overfits", "no_better", "too_few"]


@dataclass(frozen=True)
class Verdict:
    """`lower` and `upper` bound the test score that endless test rows would give."""

    finding: Finding
    lower: float
    upper: float


@quietly
def verdict_of(validation: Validation) -> Verdict:
    family, alpha, actual = (
        validation.fit.family,
        validation.fit.spec.alpha,
        validation.tested.rows.y,
    )
    losses = family.losses(actual, validation.tested.expected)
    baseline = family.losses(actual, validation.baseline_expected)
    mean, count = losses.mean(), len(losses)
    # A scaled chi-square with the losses' own spread: exact for normal errors, wider for others.
    df = 2 * count / max(family.LEAST_LOSS_SPREAD, np.std(losses / mean) if mean else 0) ** 2
    limits = mean * df / special.chdtri(df, np.array([alpha / 2, 1 - alpha / 2]))
    lower, upper = map(family.loss_as_score, limits)
    train, test = validation.train[family.LOSS], validation.test[family.LOSS]
    gain, luck = _gain(losses, baseline, alpha)
    # A near-perfect training score is passed many times over by a test score that is still good.
    falls_off = lower > train and test > OVERFIT_RATIO * train and gain < 0.99
    finding: Finding = "too_few"
    if count >= FEWEST_TEST_ROWS:
        if falls_off and train < validation.baseline[family.LOSS] / OVERFIT_RATIO:
            finding = "overfits"
        elif gain < SMALLEST_GAIN:
            finding = "no_better"
        elif gain > luck:
            finding = "holds"
        elif gain + luck < 10 * SMALLEST_GAIN:
            finding = "no_better"
    return Verdict(finding, lower, upper)


def _gain(losses: Floats, baseline: Floats, alpha: float) -> tuple[float, float]:
    """The share of the baseline's loss that the model saves, and how much of that may be luck."""
    ratio = losses.mean() / baseline.mean()
    error = np.std(losses - ratio * baseline) / baseline.mean() / np.sqrt(len(losses) - 1)
    return float(1 - ratio), float(special.stdtrit(len(losses) - 1, 1 - alpha) * error)
