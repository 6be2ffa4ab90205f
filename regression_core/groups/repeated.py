"""Repeated measures: the same subjects in every group of one factor.

Each subject keeps to one group of any second factor, which makes a mixed, or split-plot, design.
"""

from dataclasses import dataclass

import numpy as np

from regression_core.arrays import Floats
from regression_core.groups.cells import Cells
from regression_core.groups.f_test import FTest, Sum


@dataclass(frozen=True, eq=False)
class Repeated(FTest):
    """The repeated factor's test, in which both df are multiplied by Greenhouse-Geisser's ε."""

    identifier: str
    subjects: int
    epsilon: float
    # The repeated factor's place among the factors, and the covariance of its groups.
    within: int
    covariance: Floats
    covariance_df: int

    def of_means(self, cells: Cells, factor: int | None) -> Floats:
        """The covariance of a factor's means, or of the cells'."""
        if factor == self.within:
            return self.covariance / self.subjects
        own, other = cells.levels[self.within], cells.other_levels(self.within)
        if factor is not None:
            return np.diag(self.covariance.mean() / cells.counts[own == 0])
        return np.asarray(
            (other[:, None] == other) * self.covariance[np.ix_(own, own)] / cells.counts
        )


def repeated_of(
    cells: Cells, identifier: str, within: int, terms: list[Sum]
) -> tuple[Repeated, list[Sum], list[FTest]]:
    """Also the subjects' and the residual's sums, and a test of each of the `terms`.

    `cells` are as `complete_subjects` leaves them.
    """
    groups = len(cells.factors[within].levels)
    errors = (cells.y - cells.centre - cells.offsets[cells.cell]).reshape(groups, -1)
    residuals = errors - (levels := errors.mean(axis=0))
    squares, df = residuals @ residuals.T, len(levels) - len(cells.counts) // groups
    subjects = Sum(identifier, df, float(groups * levels @ levels))
    residual = Sum("Residual", df * (groups - 1), float(np.trace(squares)))
    epsilon = float(np.trace(squares) ** 2 / ((groups - 1) * np.sum(squares**2)))
    tests = [
        term.against(subjects) if place == 1 - within else term.against(residual, epsilon)
        for place, term in enumerate(terms)
    ]
    own = tests[within]
    about = identifier, len(levels), epsilon, within, errors @ errors.T / df, df
    repeated = Repeated(own.f, own.df, own.residual_df, own.p_value, *about)
    return repeated, [subjects, residual], tests
