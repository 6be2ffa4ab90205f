"""Whether groups share one variance, and the tests and standard errors where they do not."""

import numpy as np

from regression_core.arrays import Floats, Integers, by_size
from regression_core.groups.cells import Cells
from regression_core.groups.f_test import FTest

LEVEL = 0.05
# Two rows lie equally far from their median, which says nothing of how such distances vary.
FEWEST_ROWS = 3


def brown_forsythe(cells: Cells) -> float:
    """The p-value for equal variances; NaN where the groups are too small to tell."""
    from scipy.stats import levene

    # NumPy sorts small integers in one pass.
    order = np.argsort(cells.cell.astype(np.int16), kind="stable")
    groups = [g for g in by_size(cells.y[order], cells.counts) if len(g) >= FEWEST_ROWS]
    return float(levene(*groups).pvalue) if len(groups) > 1 else np.nan


def welch_errors(cells: Cells, first: Integers, second: Integers) -> tuple[Floats, Floats]:
    """For these pairs of means, the difference's error and Satterthwaite's degrees of freedom."""
    own, df = cells.standard_errors, cells.counts - 1
    errors = np.hypot(own[first], own[second])
    share = (own[first] / errors) ** 2
    return errors, 1 / (share**2 / df[first] + (1 - share) ** 2 / df[second])


def welch_test(cells: Cells) -> FTest:
    from statsmodels.stats.oneway import anova_generic

    found = anova_generic(cells.offsets, cells.variances, cells.counts, use_var="unequal")
    return FTest.of(found.statistic, found.df_num, found.df_denom)


def box_test(cells: Cells, squares: float, projection: Floats) -> FTest:
    """A sum of squares over what the cells' own variances lead one to expect, with Box's df.

    The sum is that of the `projection` of the cells' means, each times the root of its count.
    """
    spread = projection * cells.variances / cells.variances.max()
    expected = np.trace(spread)
    df = expected**2 / np.sum(spread * spread.T)
    f = squares / cells.variances.max() / expected
    return FTest.of(f, df, float(satterthwaite_df(cells, np.diag(spread))))


def satterthwaite_df(cells: Cells, parts: Floats) -> Floats:
    """Of a sum of `parts`, each in proportion to a cell's variance."""
    shares = parts / parts.sum(axis=-1, keepdims=True)
    return np.asarray(1 / (shares**2 @ (1 / (cells.counts - 1))))
