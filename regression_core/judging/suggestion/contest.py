"""The one rule that every candidate is judged by, on folds of the training rows."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from regression_core import progress
from regression_core.arrays import Floats
from regression_core.columns.source import Source
from regression_core.errors import RegressionError
from regression_core.judging.splits import Splitter, arrange
from regression_core.judging.suggestion.proposers import Candidate, candidates
from regression_core.judging.suggestion.series import favourite
from regression_core.judging.suggestion.training import Training, outcomes
from regression_core.modelling.fitting import fit_spec
from regression_core.modelling.means import Classes, Mean
from regression_core.modelling.rows import Rows
from regression_core.modelling.spec import Spec
from regression_core.modelling.variables import places

FOLDS, FEWEST_FOLDS, MOST_FOLDS = 5, 2, 10
# Folds go on until so many rows were tested, and up to a whole round while the cells are so few.
ENOUGH_ROWS, FEW_CELLS = 200, 5_000
# By how much more than the best a score is about as good: always, and at most where luck allows.
CLOSE, NEAR = 0.01, 0.03
# By how much more a forecast must miss to give way to further columns, seldom known in advance.
FAR = 0.2
# What luck is allowed: so many standard errors, and beyond NEAR so much over the rows tested. The
# second bound is for long tails, where one row makes even a vast gain look like luck.
RIVAL, PRESENT, NO_X = (1, 0), (2, 3), (1.5, 10)
# The most that one row counts against a model, beyond what it costs the model that does best on it,
# or one stray would choose. In the best model's mean losses: so many, and so many over the rows
# tested, as among few rows one wild miss is all the warning that there is.
LARGEST_EXCESS = 10, 1_000


def expected_by(spec: Spec, training: Source, test: Source, mean: Mean) -> Floats:
    """In y's own units, or the chance of each of this mean's classes. NaN for no answer."""
    # Ranges are not judged, and the textbook's cost nothing.
    quick = replace(spec, errors="classical", leave_out=(), reference={})
    if quick.family == "auto":
        quick = replace(quick, family="logistic" if isinstance(mean, Classes) else "linear")
    model = fit_spec(training, quick).model
    rows = model.scorable(test)
    found = np.full(len(test.frame), np.nan)
    if not isinstance(mean, Classes):
        found[rows.positions] = model.solution.expected(rows)
        return found
    chances = np.tile(found, (len(mean.y.levels), 1))
    classes = np.array(places(model.solution.classes.y.levels, mean.y.levels))
    chances[classes[:, None], rows.positions] = model.solution.expected(rows)
    return chances


def or_baseline(expected: Floats, baseline: Floats) -> Floats:
    """A row that gets no answer costs what it would with no x, so gaps are not free."""
    return np.where(np.isfinite(expected), expected, baseline)


def standard_error(losses: Floats, rival: Floats) -> float:
    """The standard error of the difference between two models' mean losses on the same rows."""
    return float(np.std(losses - rival) / math.sqrt(max(len(losses) - 1, 1)))


def winner(training: Training, split: Splitter) -> Candidate | None:
    """The simplest that is about as good as the best, and no worse than the present model.

    The present model also stays where luck could explain the best one's lead. None where no model
    clearly beats having no x. A series gets a forecast, unless further columns do far better.
    """
    series = favourite(training, split)
    if series and len(training.x) == 1:
        return Candidate.of("forecast", series, training)
    with progress.part(0.1):
        present, *others = finalists = candidates(training)
    recipes, mean = [one.recipe for one in finalists], training.present.mean
    held = _held_out_losses(training, split, recipes)
    excess = (LARGEST_EXCESS[0] + LARGEST_EXCESS[1] / held.shape[1]) * held[1:].mean(axis=1).min()
    baseline, *lines = np.minimum(held, held[1:].min(axis=0) + excess)
    losses = dict(zip(recipes, lines, strict=True))
    best = min(lines, key=np.mean)

    def is_near(own: Floats, errors: float, over_rows: float) -> bool:
        could_be_luck = own.mean() - best.mean() <= errors * standard_error(own, best)
        return is_within(mean, own, best, NEAR + over_rows / len(own) if could_be_luck else CLOSE)

    better = [one for one in others if losses[one.recipe].mean() < losses["present"].mean()]
    near = [
        one
        for one in better
        if is_near(losses[one.recipe], *(PRESENT if one.is_favoured else RIVAL))
    ]
    near += [present] * is_near(losses["present"], *PRESENT)
    found = min(near, key=lambda c: (c.complexity, c is not present, losses[c.recipe].mean()))
    if series and (
        found.spec.x == series.x or is_within(mean, losses["forecast"], losses[found.recipe], FAR)
    ):
        return Candidate.of("forecast", series, training)
    return None if is_near(baseline, *NO_X) else found


def is_within(mean: Mean, losses: Floats, rival: Floats, share: float) -> bool:
    """Whether a score is at most this share over a rival's."""
    own, other = (mean.loss_as_score(float(each.mean())) for each in (losses, rival))
    return own <= other or own <= other * (1 + share)


def _held_out_losses(training: Training, split: Splitter, recipes: list[str]) -> Floats:
    """By tested row: a line for having no x, then one for each recipe."""
    fit, rows = training.present, outcomes(training.present, training.source)
    folds = list(_folds(training, rows, split))
    totals, counts = np.zeros((1 + len(recipes), len(training))), np.zeros(len(training))
    for learned, tested in progress.steps(folds):
        part = training.take(np.sort(learned.positions))
        test = training.source.take(tested.positions)
        baseline = fit.mean.baseline(fit.sample.of([learned]), tested)
        with progress.part(0.2):
            specs = {one.recipe: one.spec for one in candidates(part)}
        # Recipes that come to the same spec are fitted once.
        distinct = {repr(specs.get(recipe)): specs.get(recipe) for recipe in recipes}
        found = {k: _tried(distinct[k], part, test, baseline) for k in progress.steps([*distinct])}
        lines = [baseline, *(found[repr(specs.get(recipe))] for recipe in recipes)]
        totals[:, tested.positions] += [fit.mean.losses(tested.y, line) for line in lines]
        counts[tested.positions] += 1
    return np.asarray(totals[:, counts > 0] / counts[counts > 0])


def _tried(spec: Spec | None, part: Training, test: Source, baseline: Floats) -> Floats:
    """A recipe that gives nothing here, or cannot be fitted here, answers no row."""
    with suppress(RegressionError):
        if spec:
            return or_baseline(expected_by(spec, part.source, test, part.present.mean), baseline)
    return baseline


def _folds(training: Training, rows: Rows, split: Splitter) -> Iterator[tuple[Rows, Rows]]:
    """Split as the test rows were. By order, each fold has the earlier half or more to learn from,
    so that a season has come round."""
    fit, nothing = training.present, np.empty(0, dtype=np.int64)
    if isinstance(fit.mean, Classes):
        rows = rows.where(np.bincount(rows.y)[rows.y] > 1)
    affordable = min(FOLDS, math.ceil(FOLDS * FEW_CELLS / (len(rows) * len(training.x))))
    needed = min(MOST_FOLDS, math.ceil(FOLDS * ENOUGH_ROWS / len(rows)))
    wanted = min(max(FEWEST_FOLDS, affordable, needed), FOLDS if split.order else MOST_FOLDS)
    for seed, done in enumerate(range(0, wanted, FOLDS)):
        how = replace(split, seed=seed)
        arranged = arrange(training.source, fit.encoding, fit.mean.y, rows, nothing, how)
        place = np.arange(len(arranged.rows))
        stretches = arranged.folds(2 * FOLDS - 1 if split.order else FOLDS)
        for start, stop in stretches[-min(wanted - done, FOLDS) :]:
            learned = (place >= stop) | (place < start) & (not split.order)
            yield arranged.rows[learned], arranged.rows[start:stop]
