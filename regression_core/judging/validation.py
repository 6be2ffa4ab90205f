"""Refitting on training rows alone, and scoring on the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from regression_core import progress
from regression_core.arrays import Floats, quietly
from regression_core.cache import Cache, cached
from regression_core.defaults import TEST_SHARE, THRESHOLD
from regression_core.errors import RegressionError
from regression_core.judging.holdout import Scored, score, train
from regression_core.judging.splits import Arrangement, Order, Splitter, arrangement
from regression_core.judging.verdict import Finding, Verdict, verdict_of
from regression_core.modelling.fit import Fit
from regression_core.modelling.means import Classes, Mean
from regression_core.modelling.sample import Sample
from regression_core.modelling.solution import Solution
from regression_core.modelling.uncertainty import Uncertainty
from regression_core.phrases import counted


@dataclass(frozen=True, eq=False, repr=False)
class Validation:
    """A fit made again on training rows alone, as `validate` returns it.

    Attributes
    ----------
    train, test, baseline : dict
        Scores in y's own units. The baseline uses no x, and is scored on the test rows.
    naive : dict
        For a forecast, the scores of "the same as last time" and "the same as a year ago".
    finding : str
        The verdict in a word, from many splits of this kind: "holds", "overfits", "no_better",
        "too_few", "extreme_rows", "left_out", "changed", "season" or "groups_differ".
    test_rows : Index
    notices : tuple of str
    confusion : DataFrame or None
        For classes, the test rows by their true class (rows) and predicted class (columns).
    """

    fit: Fit
    split: Splitter
    test_share: float
    notices: tuple[str, ...]
    sample: Sample
    solution: Solution
    trained: Scored
    tested: Scored
    baseline_expected: Floats
    cache: Cache = field(default_factory=Cache)

    def __repr__(self) -> str:
        return f"<Validation train={self.train} test={self.test} baseline={self.baseline}>"

    def of(self, fit: Fit) -> "Validation":
        """For the same fit at another level or threshold. Nothing is refitted."""
        return replace(self, fit=fit)

    @property
    def train(self) -> dict[str, float]:
        return self._scores(self.fit.mean)[0]

    @property
    def test(self) -> dict[str, float]:
        return self._scores(self.fit.mean)[1]

    @property
    def baseline(self) -> dict[str, float]:
        return self._scores(self.fit.mean)[2]

    @cached
    def _scores(self, mean: Mean) -> list[dict[str, float]]:
        own = [mean.scores(part.rows.y, part.expected) for part in (self.trained, self.tested)]
        # Guessing names the commonest class, whatever the model's threshold.
        guessing = mean.with_threshold(THRESHOLD)
        return [*own, guessing.scores(self.tested.rows.y, self.baseline_expected)]

    @property
    @cached
    def naive(self) -> dict[str, dict[str, float]]:
        rows, found = self.tested.rows, self.fit.naive(self.sample, self.tested.rows)
        return {name: self.fit.mean.scores(rows.y, expected) for name, expected in found.items()}

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.fit, self.split)

    @property
    def finding(self) -> Finding:
        return self.verdict.finding

    @property
    def test_rows(self) -> pd.Index:
        """The index labels of the test rows that were scored."""
        return self.fit.source.frame.index[self.tested.rows.positions]

    @property
    def confusion(self) -> pd.DataFrame | None:
        if not isinstance(mean := self.fit.mean, Classes):
            return None
        levels, predicted = list(mean.y.levels), mean.decided(self.tested.expected)
        pairs = self.tested.rows.y * len(levels) + predicted
        counts = np.bincount(pairs, minlength=len(levels) ** 2).reshape(len(levels), -1)
        return pd.DataFrame(
            counts, pd.Index(levels, name="true"), pd.Index(levels, name="predicted")
        )

    @property
    def coverage(self) -> float:
        """For a number: the share of test rows inside their prediction interval."""
        return self._coverage(self.fit.alpha)

    @property
    @cached
    def _uncertainty(self) -> Uncertainty:
        fit, is_trained = self.fit, np.zeros(len(self.fit.source.frame), dtype=bool)
        is_trained[self.trained.rows.positions] = True
        in_file_order = fit.rows.where(is_trained[fit.rows.positions])
        return Uncertainty(fit.spec, fit.source, self.solution, self.sample, in_file_order)

    @cached
    def _coverage(self, alpha: float) -> float:
        own = self._uncertainty
        try:
            return own.solution.coverage(own.noise, self.tested.rows, alpha)
        except RegressionError:  # a level with one training row has no HC3 error
            return np.nan


@quietly
def validate(
    fit: Fit,
    test_share: float = TEST_SHARE,
    seed: int = 0,
    *,
    order: Order = None,
    group: str | None = None,
    among: Sequence[str] | None = None,
) -> Validation:
    """Refit on the training rows, and score them, the test rows and a baseline with no x.

    Parameters
    ----------
    fit : Fit
    test_share : float
        The share of the rows that is held out.
    seed : int
        Picks the test rows, as scikit-learn's `train_test_split` does.
    order : str or False
        A column whose last rows are held out. By default a date or a year among the x; False
        asks for a random split.
    group : str
        A column whose groups are held out whole.
    among : list of str
        Draw random test rows from those that have these columns and y, as a line on them would.
        Models that lose different rows to gaps then share their test rows.

    Examples
    --------
    >>> fit = rc.fit(plotly.data.tips(), "tip", ["total_bill"])
    >>> found = rc.validate(fit, test_share=0.25)
    >>> found.test["n"], found.test["rmse"] < found.baseline["rmse"]
    (61, True)
    """
    split = Splitter.of(fit, seed, order, group)
    arranged = arrangement(fit, replace(split, among=None if among is None else tuple(among)))
    size = arranged.test_size(test_share)
    training = fit.sample.of(arranged.training(0, size))
    with progress.part(0.4):
        solution = train(fit, training, "Lower the test share")
    tested = score(fit, solution, training, arranged.rows[:size])
    trained = score(fit, solution, training, arranged.rows[size:])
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
    baseline = fit.mean.baseline(training, tested.rows)
    parts = training, solution, trained, tested, baseline
    return Validation(fit, arranged.split, test_share, tuple(notices), *parts)


@quietly
def cross_validate(
    fit: Fit, folds: int = 10, seed: int = 0, *, order: Order = None, group: str | None = None
) -> pd.DataFrame:
    """Test scores, with a row for each fold.

    Parameters
    ----------
    fit : Fit
    folds : int
        At most this many: ties and groups are never parted.
    seed, order, group
        As in `validate`. By order, each fold is predicted from earlier rows only, and the
        first ones are passed over if those are too few.

    Examples
    --------
    >>> fit = rc.fit(plotly.data.tips(), "tip", ["total_bill"])
    >>> rc.cross_validate(fit, folds=4)["n"].tolist()
    [61, 61, 61, 61]
    """
    arranged = arrangement(fit, Splitter.of(fit, seed, order, group))
    stretches, scores = arranged.folds(folds), dict[int, dict[str, float]]()
    for fold, stretch in enumerate(progress.steps(stretches), 1):
        try:
            scores[fold] = _score_fold(fit, arranged, *stretch)
        except RegressionError:
            # By order, the first folds may have too little before them to learn from.
            if scores or not arranged.split.order or fold > len(stretches) // 2:
                raise
    return pd.DataFrame.from_dict(scores, orient="index").rename_axis("fold")


def _score_fold(fit: Fit, arranged: Arrangement, start: int, stop: int) -> dict[str, float]:
    training = fit.sample.of(arranged.training(start, stop))
    way_out = "Use fewer folds" if arranged.split.order else "Use more folds"
    tested = score(fit, train(fit, training, way_out), training, arranged.rows[start:stop])
    if not len(tested.rows):
        return {"n": 0, fit.mean.LOSS: np.nan}
    return fit.mean.scores(tested.rows.y, tested.expected)
