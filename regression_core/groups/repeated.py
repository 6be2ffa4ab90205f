"""The same subjects in three groups or more: a repeated-measures analysis of variance."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from regression_core.arrays import Floats, Integers
from regression_core.groups.cells import Cells


@dataclass(frozen=True, eq=False)
class Repeated:
    """`p_value` has Greenhouse and Geisser's correction: both df are multiplied by `epsilon`."""

    identifier: str
    subjects: int
    f: float
    epsilon: float
    df: float
    residual_df: float
    p_value: float
    # Of the groups, within subjects.
    covariance: Floats


def repeated_of(cells: Cells, identifier: str) -> tuple[Repeated, list[tuple[str, int, float]]]:
    """With each term's df and sum of squares. `cells` are as `complete_subjects` leaves them."""
    groups, subjects = len(cells.counts), int(cells.counts[0])
    within = (cells.y - cells.centre).reshape(groups, subjects) - cells.offsets[:, None]
    residuals = within - (levels := within.mean(axis=0))
    squares, df = residuals @ residuals.T, groups - 1
    sums = [
        (cells.factors[0].name, df, float(groups * subjects * cells.offsets.var())),
        (identifier, subjects - 1, float(groups * levels @ levels)),
        ("Residual", df * (subjects - 1), float(np.trace(squares))),
    ]
    f = float((subjects - 1) * sums[0][2] / np.trace(squares))
    epsilon = float(np.trace(squares) ** 2 / (df * np.sum(squares**2)))
    dfs = epsilon * df, epsilon * df * (subjects - 1)
    p_value = float(special.fdtrc(*dfs, f))
    return Repeated(identifier, subjects, f, epsilon, *dfs, p_value, squares / (subjects - 1)), sums


def paired_errors(repeated: Repeated, first: Integers, second: Integers) -> tuple[Floats, Floats]:
    """For these pairs of groups, the paired t-test's standard error and df."""
    own, count = np.diag(repeated.covariance), repeated.subjects
    variances = own[first] + own[second] - 2 * repeated.covariance[first, second]
    return np.sqrt(variances.clip(0) / count), np.full(len(first), count - 1.0)
