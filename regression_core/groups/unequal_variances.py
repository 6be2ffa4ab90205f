"""Whether groups share one variance, and the tests and standard errors where they do not."""

from dataclasses import dataclass

import numpy as np

from regression_core.arrays import Flags, Floats, Integers, by_size
from regression_core.groups.cells import Cells
from regression_core.groups.f_test import FTest

LEVEL = 0.05
# Two rows lie equally far from their median, which says nothing of how such distances vary.
FEWEST_ROWS = 3
# With fewer, a variance is often tiny by chance, which Welch's weights and df trust.
ENOUGH_ROWS = 5


def brown_forsythe(cells: Cells) -> float:
    """The p-value for equal variances; NaN where the groups are too small to tell."""
    from scipy.stats import levene

    # NumPy sorts small integers in one pass.
    order = np.argsort(cells.cell.astype(np.int16), kind="stable")
    groups = [g for g in by_size(cells.y[order], cells.counts) if len(g) >= FEWEST_ROWS]
    return float(levene(*groups).pvalue) if len(groups) > 1 else np.nan


def lacking(cells: Cells) -> Flags:
    """The cells that say too little of their own variance."""
    return np.asarray((cells.counts < ENOUGH_ROWS) | (cells.squares == 0))


def games_howell(cells: Cells, first: Integers, second: Integers) -> tuple[Floats, Floats]:
    """Errors and df. Beside a lacking cell, the df are the smaller cell's: a lower bound."""
    variances, lacks = Variances.borrowing(cells), lacking(cells)
    errors, df = variances.welch_errors(first, second)
    least = np.minimum(variances.df[first], variances.df[second])
    return errors, np.where(lacks[first] | lacks[second], least, df)


def welch_test(cells: Cells) -> FTest:
    from statsmodels.stats.oneway import anova_generic

    found = anova_generic(cells.offsets, cells.variances, cells.counts, use_var="unequal")
    return FTest.of(found.statistic, found.df_num, found.df_denom)


@dataclass(frozen=True, eq=False)
class Variances:
    """Each cell's own, with its degrees of freedom and its rows."""

    values: Floats
    df: Integers
    counts: Integers

    @staticmethod
    def of(cells: Cells) -> "Variances":
        return Variances(cells.variances, cells.counts - 1, cells.counts)

    @staticmethod
    def borrowing(cells: Cells) -> "Variances":
        """A cell of one row or of one value takes the pooled variance, as if from a few rows."""
        has_own, df = cells.squares > 0, cells.counts - 1
        pooled = cells.squares.sum() / df.sum()
        values = np.where(has_own, cells.variances, pooled)
        return Variances(
            values, np.where(has_own, df, min(df.sum(), ENOUGH_ROWS - 1)), cells.counts
        )

    def welch_errors(self, first: Integers, second: Integers) -> tuple[Floats, Floats]:
        """For these pairs of means, the difference's error and Satterthwaite's df."""
        own = np.sqrt(self.values / self.counts)
        errors = np.hypot(own[first], own[second])
        share = (own[first] / errors) ** 2
        return errors, 1 / (share**2 / self.df[first] + (1 - share) ** 2 / self.df[second])

    def box_test(self, squares: float, projection: Floats) -> FTest:
        """A sum of squares over what these variances lead one to expect, with Box's df.

        The sum is that of the `projection` of the cells' means, each times the root of its count.
        """
        spread = projection * self.values / self.values.max()
        expected = np.trace(spread)
        df = expected**2 / np.sum(spread * spread.T)
        f = squares / self.values.max() / expected
        return FTest.of(f, df, float(self.satterthwaite_df(np.diag(spread))))

    def satterthwaite_df(self, parts: Floats) -> Floats:
        """Of a sum of `parts`, each in proportion to a cell's variance."""
        shares = parts / parts.sum(axis=-1, keepdims=True)
        return np.asarray(1 / (shares**2 @ (1 / self.df)))
