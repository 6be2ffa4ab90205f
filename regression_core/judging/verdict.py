"""Whether a model predicts unseen rows, and if not, why. It is judged once, on many splits."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np
from scipy import special

from regression_core.arrays import Floats, Integers
from regression_core.cache import cached
from regression_core.errors import RegressionError
from regression_core.judging.resampling import Resampled, gain, resample
from regression_core.judging.seasons import MissedSeason, missed_season
from regression_core.judging.splits import Splitter
from regression_core.modelling.fit import Fit
from regression_core.modelling.fitting import fit_spec

FEWEST_TEST_ROWS = 10
# The test score over the training score that matters: at random, and on later rows or new groups.
OVERFIT_RATIO, CHANGE_RATIO = 1.2, 1.5
# Shares of the baseline's loss saved.
SMALLEST_GAIN, CLEAR_GAIN, NEARLY_ALL = 0.01, 0.1, 0.999
ROWS_FOR_A_TERM, WIGGLY_DEGREE = 15, 3
# An extreme row has this many times the others' mean loss: three SDs, for a number.
EXTREME = 9

Finding = Literal[
    "holds",
    "overfits",
    "no_better",
    "too_few",
    "extreme_rows",
    "left_out",
    "changed",
    "season",
    "groups_differ",
]


@dataclass(frozen=True, eq=False)
class Verdict:
    """`tested` lacks the rows that the finding `blames`, which are places in the data."""

    finding: Finding
    tested: Resampled
    blames: Integers
    season: MissedSeason | None = None


def verdict_of(fit: Fit, split: Splitter) -> Verdict:
    return _verdict(fit, replace(split, seed=0, among=None), fit.alpha)


@cached
def _verdict(fit: Fit, split: Splitter, _alpha: float) -> Verdict:
    every = _resampled(fit, split)
    kept = every.without(fit.left_out.positions)
    finding, nobody = _finding(fit, split, kept), every.positions[:0]
    if len(kept) < FEWEST_TEST_ROWS:
        return Verdict(finding, kept, nobody)

    def holds_well(tested: Resampled) -> bool:
        return _finding(fit, split, tested) == "holds" and not is_weak(tested)

    if holds_well(kept) and not holds_well(every):
        return Verdict("left_out", kept, np.setdiff1d(every.positions, kept.positions))
    if not holds_well(kept) and not (finding == "overfits" and _is_wiggly(fit)):
        for blamed in _suspects(kept):
            # Refitted, as such rows also spoil the predictions of all the others.
            with suppress(RegressionError):
                others = fit.source.take(np.setdiff1d(fit.usable.positions, blamed))
                refitted = fit_spec(others, fit.spec)
                rest = resample(refitted, split).without(refitted.left_out.positions)
                if holds_well(rest):
                    return Verdict("extreme_rows", rest, blamed)
    season = missed_season(fit, split.order) if split.order else None
    if season and finding != "overfits" and not (finding == "changed" and kept.bias > season.share):
        finding = "season"
    return Verdict(finding, every if holds_well(kept) else kept, nobody, season)


def _resampled(fit: Fit, split: Splitter) -> Resampled:
    """Kept for another significance level. Random splits have a slot of their own."""
    return fit.cache.get((resample, split == Splitter()), split, partial(resample, fit, split))


def is_weak(tested: Resampled) -> bool:
    return bool(tested.losses.sum() > (1 - CLEAR_GAIN) * tested.baseline.sum())


def _finding(fit: Fit, split: Splitter, tested: Resampled) -> Finding:
    if len(tested) < FEWEST_TEST_ROWS:
        return "too_few"
    saved, margin = gain(tested.losses, tested.baseline, fit.alpha)
    # A forecast is always worse on later rows than on its own, so it only has its rival to beat.
    if saved < NEARLY_ALL and not (fit.is_exact or tested.rival):
        if not (split.order or split.group):
            if _overfits(fit, tested):
                return "overfits"
        elif _falls_off(fit, tested):
            is_wiggly = fit.spec.degree.get(split.order or "", 1) >= WIGGLY_DEGREE
            with suppress(RegressionError):  # a class of one row cannot be split at random
                if is_wiggly or (_has_room(fit) and _overfits(fit, _resampled(fit, Splitter()))):
                    return "overfits"
            return "changed" if split.order else "groups_differ"
    if saved >= SMALLEST_GAIN and saved > margin:
        return "holds"
    return "too_few" if saved >= SMALLEST_GAIN and saved + margin >= CLEAR_GAIN else "no_better"


def term_count(fit: Fit) -> int:
    return len(fit.tangent.factor.kept) * len(fit.mean.sides)


def _is_wiggly(fit: Fit) -> bool:
    return max(fit.spec.degree.values(), default=1) >= WIGGLY_DEGREE


def _has_room(fit: Fit) -> bool:
    """Whether there are terms enough to follow noise. One slope has none to spare."""
    is_crowded = term_count(fit) * ROWS_FOR_A_TERM > len(fit.rows)
    return len(fit.tangent.factor.kept) > 1 + fit.encoding.intercept and (
        is_crowded or _is_wiggly(fit)
    )


def _overfits(fit: Fit, tested: Resampled) -> bool:
    """Whether much of what the training rows promise is lost on random others."""
    if not (_has_room(fit) and len(tested)):
        return False
    before, after, alone = tested.training_loss, tested.losses.mean(), tested.baseline.mean()
    train, test, baseline = map(fit.mean.loss_as_score, (before, after, alone))
    matters = after - before > CLEAR_GAIN * alone or (_is_wiggly(fit) and test > 2 * train)
    return bool(matters and OVERFIT_RATIO * train < min(test, baseline))


def _falls_off(fit: Fit, tested: Resampled) -> bool:
    """Whether later rows or new groups are predicted much worse, by more than luck."""
    mean, before, after = fit.mean, tested.training_loss, tested.losses.mean()
    df = 2 * np.array([len(tested), tested.training_rows]) / mean.LEAST_LOSS_SPREAD**2
    is_clear = special.fdtrc(df[0], df[1], after / before) < fit.alpha / 10
    return bool(is_clear and mean.loss_as_score(after) > CHANGE_RATIO * mean.loss_as_score(before))


def _suspects(tested: Resampled) -> list[Integers]:
    """Extreme rows to do without: the fewest that matter, and then all of them."""
    fewest, every = extreme_rows(tested.losses, 1 / 3), _outlying(tested.losses)
    counts = {len(fewest), len(every)} if len(fewest) else set()
    return [tested.positions[every[:count]] for count in sorted(counts)]


def extreme_rows(losses: Floats, share: float = 0.5) -> Integers:
    """The places of the few rows, if there are any, that make up this share of the loss."""
    worst = _outlying(losses)
    enough = np.cumsum(losses[worst]) >= share * losses.sum()
    return worst[: enough.argmax() + 1 if enough.any() else 0]


def _outlying(losses: Floats) -> Integers:
    """The worst first."""
    most = min(max(3, len(losses) // 100), len(losses) // 4)
    worst = np.argpartition(-losses, most)[:most]
    worst = worst[np.argsort(-losses[worst])]
    return np.asarray(worst[losses[worst] > EXTREME * np.delete(losses, worst).mean()])
