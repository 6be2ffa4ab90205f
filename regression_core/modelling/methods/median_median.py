"""Tukey's median-median line. It has no standard errors."""

import numpy as np

from regression_core.arrays import Floats
from regression_core.errors import RegressionError
from regression_core.modelling.estimate import Estimate
from regression_core.modelling.means import Mean
from regression_core.modelling.sample import Sample
from regression_core.modelling.solution import Solution


def solve(mean: Mean, sample: Sample, start: Solution | None) -> Solution:
    """The slope between the outer thirds' median points, moved a third towards the middle one."""
    encoding = sample.encoding
    if not encoding.is_straight_line:
        raise RegressionError(
            "The median-median line is a straight line with an intercept on one number or date "
            "column. For other models, use Huber's method."
        )
    x, y = sample.by_row(lambda block: encoding.design(block).lines[1]), sample.by_row(mean.target)
    ordered = np.sort(x)
    gaps = np.flatnonzero(np.diff(ordered)) + 1
    if len(gaps) < 2:
        raise RegressionError(
            f"The median-median line needs three different values of “{encoding.x[0].name}”. "
            "Use least squares."
        )
    left, right = _thirds(gaps.astype(float), len(x))
    group = np.searchsorted(ordered[[left, right]], x, side="right")
    xs, ys = (np.array([np.median(values[group == g]) for g in range(3)]) for values in (x, y))
    slope = (ys[2] - ys[0]) / (xs[2] - xs[0])
    return Solution.of(encoding, mean, Estimate(np.array([[np.mean(ys - slope * xs), slope]])))


def _thirds(gaps: Floats, rows: int) -> tuple[int, int]:
    """Where the middle group starts and stops: between different x, with equal outer groups."""
    ideal = (rows + 1) // 3
    equal = np.intersect1d(gaps, rows - gaps)[::-1]
    equal = equal[(np.abs(equal - ideal) <= ideal / 3) & (2 * equal < rows)]
    if len(equal):
        size = int(equal[np.argmin(np.abs(equal - ideal))])
        return size, rows - size
    # Ties allow no equal outer groups near a third, so each cut goes to its own nearest gap.
    left = gaps[np.argmin(np.abs(gaps[:-1] - ideal))]
    later = gaps[gaps > left]
    return int(left), int(later[np.argmin(np.abs(rows - later - ideal))])
