"""Whether groups share one variance, and the standard error of a difference where they do not."""

import numpy as np

from regression_core.arrays import Floats, Integers, by_size
from regression_core.groups.cells import Cells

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
