"""Each row's loss over many splits, which no seed or test share moves."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, islice

import numpy as np
from scipy import special

from regression_core import progress
from regression_core.arrays import Flags, Floats, Integers, quietly
from regression_core.errors import RegressionError
from regression_core.judging.holdout import score, train
from regression_core.judging.splits import Arrangement, Splitter, arrangement
from regression_core.modelling.fit import Fit
from regression_core.modelling.means import Numeric

FOLDS = 5
# Splits stop at either bound, so that a large file is refitted only once.
MOST_SPLITS, ENOUGH_TEST_ROWS = 20, 2_500
# By order, how far from the end each tested stretch lies, as a share of the rows.
ORIGINS = 0, 0.1, 0.2, 0.3


@dataclass(frozen=True, eq=False)
class Resampled:
    """By tested row, the mean loss of the model and of the baseline. The rest are by split."""

    positions: Integers
    losses: Floats
    baseline: Floats
    splits: int
    training_loss: float
    training_rows: float
    # The share of the test loss that comes from running high or low throughout a split.
    bias: float
    # What the baseline is, unless it is having no x.
    rival: str = ""

    def __len__(self) -> int:
        return len(self.positions)

    def where(self, keep: Flags) -> "Resampled":
        rows = {name: vars(self)[name][keep] for name in ("positions", "losses", "baseline")}
        return replace(self, **rows)

    def without(self, positions: Integers) -> "Resampled":
        return self.where(~np.isin(self.positions, positions))


@quietly
def gain(losses: Floats, rival: Floats, alpha: float) -> tuple[float, float]:
    """The share of a rival's loss that is saved, and its one-sided margin of error."""
    ratio = losses.mean() / rival.mean()
    error = np.std(losses - ratio * rival) / rival.mean() / np.sqrt(len(losses) - 1)
    return float(1 - ratio), float(special.stdtrit(len(losses) - 1, 1 - alpha) * error)


@quietly
def resample(fit: Fit, split: Splitter, most: int = MOST_SPLITS) -> Resampled:
    """Split in this way, whatever its seed. A split that cannot be fitted is passed over."""
    mean, size = fit.mean, len(fit.source.frame)
    wanted = min(math.ceil(ENOUGH_TEST_ROWS * FOLDS / len(fit.usable)), most)
    totals, by_split = np.zeros((3, size)), []
    naive: dict[str, Floats] = {}
    for arranged, start, stop in progress.steps(list(islice(_stretches(fit, split), wanted)), 0.6):
        training = fit.sample.of(arranged.training(start, stop))
        try:
            solution = train(fit, training, "")
        except RegressionError:
            continue
        tested = score(fit, solution, training, arranged.rows[start:stop])
        if not len(rows := tested.rows):
            continue
        losses = mean.losses(rows.y, tested.expected)
        baseline = mean.losses(rows.y, mean.baseline(training, rows))
        totals[:, rows.positions] += np.ones(len(rows)), losses, baseline
        for name, expected in fit.naive(training, rows).items():
            naive.setdefault(name, np.zeros(size))[rows.positions] += mean.losses(rows.y, expected)
        own = sum(mean.losses(b.y, solution.expected(b)).sum() for b in training.blocks)
        bias = np.mean(rows.y - tested.expected) ** 2 if isinstance(mean, Numeric) else 0
        by_split.append((own / len(training), len(training), bias, losses.mean()))
    positions = np.flatnonzero(totals[0])
    if rival := min(naive, key=lambda name: naive[name].sum(), default=""):
        totals[2] = naive[rival]
    losses, baseline = totals[1:, positions] / totals[0, positions]
    own, trained, bias, whole = np.mean(by_split or [(np.nan, 0, np.nan, np.nan)], axis=0)
    return Resampled(positions, losses, baseline, len(by_split), own, trained, bias / whole, rival)


def _stretches(fit: Fit, split: Splitter) -> Iterator[tuple[Arrangement, int, int]]:
    if split.order:
        arranged = arrangement(fit, split)
        edges = {
            (origin and arranged.test_size(origin), arranged.test_size(origin + 1 / FOLDS))
            for origin in ORIGINS
        }
        yield from ((arranged, int(start), stop) for start, stop in sorted(edges) if start < stop)
        return
    for seed in count():
        arranged = arrangement(fit, replace(split, seed=seed))
        yield from ((arranged, *stretch) for stretch in arranged.folds(FOLDS))
