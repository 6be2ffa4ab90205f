"""Refitting on training rows alone, and scoring on the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from regression_core.arrays import Floats, quietly
from regression_core.errors import RegressionError
from regression_core.judging.splits import Arrangement, Order, Split, arrangement
from regression_core.modelling import classes, linear
from regression_core.modelling.family import expected_of
from regression_core.modelling.fit import Fit
from regression_core.modelling.qr import Factor
from regression_core.modelling.robust_errors import with_errors
from regression_core.modelling.rows import Rows, factor_of
from regression_core.modelling.solution import Solution
from regression_core.modelling.variables import Category
from regression_core.phrases import counted


@dataclass(frozen=True, eq=False)
class Scored:
    """Rows, and what a training fit expects of each."""

    rows: Rows
    expected: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Validation:
    fit: Fit
    split: Split
    test_share: float
    train: dict[str, float]
    test: dict[str, float]
    baseline: dict[str, float]
    notices: tuple[str, ...]
    solution: Solution
    factor: Factor
    trained: Scored
    tested: Scored
    baseline_expected: Floats

    def __repr__(self) -> str:
        return f"<Validation train={self.train} test={self.test} baseline={self.baseline}>"

    def at_level(self, alpha: float) -> "Validation":
        return self if alpha == self.fit.spec.alpha else replace(self, fit=self.fit.at_level(alpha))

    @property
    def test_rows(self) -> pd.Index:
        """The index labels of the test rows that were scored."""
        return self.fit.source.frame.index[self.tested.rows.positions]

    @property
    def confusion(self) -> pd.DataFrame | None:
        return self.confusion_at(0.5) if isinstance(self.fit.encoding.y, Category) else None

    def confusion_at(self, threshold: float) -> pd.DataFrame:
        """Test rows by their true class (rows) and predicted class (columns)."""
        encoding = self.fit.encoding
        levels = list(encoding.y_classes.levels)
        predicted = classes.decided(self.tested.expected, encoding, threshold)
        pairs = self.tested.rows.y * len(levels) + predicted
        counts = np.bincount(pairs, minlength=len(levels) ** 2).reshape(len(levels), -1)
        return pd.DataFrame(
            counts, pd.Index(levels, name="true"), pd.Index(levels, name="predicted")
        )

    @cached_property
    @quietly
    def coverage(self) -> float:
        """For a number: the share of test rows inside their range for one new y."""
        fit, solution = self.fit, self.solution
        if fit.spec.errors != "classical":
            in_file_order = fit.rows.where(np.isin(fit.rows.positions, self.trained.rows.positions))
            try:
                solution = with_errors(fit.spec.errors, solution, self.factor, in_file_order)
            except RegressionError:  # a level with one training row has no HC3 error
                return np.nan
        return linear.coverage(solution, self.tested.rows, fit.spec.alpha)


@quietly
def validate(
    fit: Fit,
    test_share: float = 0.2,
    seed: int = 0,
    *,
    order: Order = None,
    group: str | None = None,
) -> Validation:
    """Refit on the training rows, and score them, the test rows and a baseline with no x."""
    arranged = arrangement(fit, Split.of(fit, seed, order, group))
    size = arranged.test_size(test_share)
    training = arranged.training(0, size)
    solution, factor = _train(fit, training, "Lower the test share")
    tested = _score(fit, solution, training, arranged.rows[:size])
    trained = _score(fit, solution, training, arranged.rows[size:])
    if not len(tested.rows):
        raise RegressionError(
            "No test row can be scored: each has a level that no training row has. Split another "
            "way, or take the column that you split by out of x."
        )
    notices = list(arranged.notices)
    if unscored := size - len(tested.rows):
        notices.append(
            f"{counted(unscored, 'test row')} not scored: no training row has its level."
        )
    baseline = fit.family.baseline(training, len(tested.rows))
    return Validation(
        fit,
        arranged.split,
        test_share,
        train=fit.family.scores(trained.rows.y, trained.expected),
        test=fit.family.scores(tested.rows.y, tested.expected),
        baseline=fit.family.scores(tested.rows.y, baseline),
        notices=tuple(notices),
        solution=solution,
        factor=factor,
        trained=trained,
        tested=tested,
        baseline_expected=baseline,
    )


@quietly
def cross_validate(
    fit: Fit, folds: int = 10, seed: int = 0, *, order: Order = None, group: str | None = None
) -> pd.DataFrame:
    """Test scores for each fold. By order, each fold is predicted from earlier rows only."""
    arranged = arrangement(fit, Split.of(fit, seed, order, group))
    scores = [_score_fold(fit, arranged, *stretch) for stretch in arranged.folds(folds)]
    return pd.DataFrame(scores, index=pd.RangeIndex(1, folds + 1, name="fold"))


def _score_fold(fit: Fit, arranged: Arrangement, start: int, stop: int) -> dict[str, float]:
    training = arranged.training(start, stop)
    way_out = "Use fewer folds" if arranged.split.order else "Use more folds"
    tested = _score(fit, _train(fit, training, way_out)[0], training, arranged.rows[start:stop])
    if not len(tested.rows):
        return {"n": 0, fit.family.LOSS: np.nan}
    return fit.family.scores(tested.rows.y, tested.expected)


def _train(fit: Fit, training: Sequence[Rows], way_out: str) -> tuple[Solution, Factor]:
    rows = sum(map(len, training))
    if not rows or rows <= len((factor := factor_of(training)).kept) or not len(factor.kept):
        raise RegressionError(
            f"This split leaves too few rows: {counted(rows, 'training row')} for "
            f"{counted(len(fit.factor.kept), 'term')}. {way_out}, or use fewer x columns."
        )
    # The full fit is only where the search starts: the answer is the training rows' own.
    return fit.family.solve(fit.spec, training, factor, fit.solution), factor


def _score(fit: Fit, solution: Solution, training: Sequence[Rows], rows: Rows) -> Scored:
    known = np.ones(len(rows), dtype=bool)
    for category in fit.encoding.categories:
        # The last two places stand for the negative codes, of levels that only left-out rows have.
        seen = np.zeros(len(category.levels) + 2, dtype=bool)
        for block in training:
            seen[block.x[category.name]] = True
        known &= seen[rows.x[category.name]]
    if fit.usable is not fit.rows:
        known &= rows.y >= 0 if isinstance(fit.encoding.y, Category) else True
        for number in fit.encoding.numbers:
            known &= np.isfinite(number.scaled(rows.x[number.name]))
    rows = rows.where(known)
    return Scored(rows, expected_of(solution, rows))
