"""Training on some rows and predicting others: the step that every split and fold shares."""

from dataclasses import dataclass

import numpy as np

from regression_core.arrays import Floats
from regression_core.errors import RegressionError
from regression_core.modelling.fit import Fit
from regression_core.modelling.means import Classes, Numeric
from regression_core.modelling.rows import Rows
from regression_core.modelling.sample import Sample
from regression_core.modelling.solution import Solution
from regression_core.phrases import counted


@dataclass(frozen=True, eq=False)
class Scored:
    """Rows, and what a training fit expects of each."""

    rows: Rows
    expected: Floats


def train(fit: Fit, training: Sample, way_out: str) -> Solution:
    if not (rows := len(training)) or training.residual_df < 1 or not len(training.factor.kept):
        raise RegressionError(
            f"This split leaves too few rows: {counted(rows, 'training row')} for "
            f"{counted(len(fit.factor.kept), 'term')}. {way_out}, or use fewer x columns."
        )
    try:
        # The full fit is only where the search starts: the answer is the training rows' own.
        return fit.method.solve(fit.mean, training, fit.solution)
    except RegressionError as error:
        raise RegressionError(
            f"This split's {counted(rows, 'training row')} cannot be fitted. {way_out}. {error}"
        ) from None


def score(fit: Fit, solution: Solution, training: Sample, rows: Rows) -> Scored:
    known, is_strict = np.ones(len(rows), dtype=bool), not fit.encoding.fills_gaps
    for category in fit.encoding.categories * is_strict:
        # The last two places stand for the negative codes, of levels that only left-out rows have.
        seen = np.zeros(len(category.levels) + 2, dtype=bool)
        for block in training.blocks:
            seen[block.x[category.name]] = True
        known &= seen[rows.x[category.name]]
    if fit.usable is not fit.rows:
        known &= fit.mean.y.admits(rows.y) if isinstance(fit.mean, Classes) else True
        for number in fit.encoding.numbers * is_strict:
            lowest = fit.mean.lowest_x if isinstance(fit.mean, Numeric) else -np.inf
            known &= number.admits(values := rows.x[number.name]) & (values >= lowest)
    rows = rows.where(known)
    return Scored(rows, solution.expected(rows))
