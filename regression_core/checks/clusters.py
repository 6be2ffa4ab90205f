"""Looking for a column whose rows belong together, such as the pupils of a school."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import special

from regression_core.arrays import Floats, Integers
from regression_core.columns.choices import is_named_as_serial
from regression_core.columns.kinds import kind_of, values_of
from regression_core.modelling.fit import Fit
from regression_core.modelling.order import MOST_COLUMNS, autocorrelation

# Fewer groups, such as regions or months, are a category for the model, and too few to cluster by.
FEWEST_GROUPS = 15
# Many columns may be tried, and a false alarm sends the user to change the model.
LEVEL = 0.001
# Standard errors a quarter too small: a 95% interval is then an 88% one.
SMALLEST_INFLATION = 1.25**2
# Neighbouring values of a measure, such as age, have like residuals; those of a code do not.
SMOOTH = 0.4
MOST_ROWS, MOST_CELLS, MOST_SLOPES = 100_000, 2_000_000, 8


def likeliest_cluster(fit: Fit) -> tuple[str, float, float] | None:
    """The column, how many times too small a standard error is for ignoring it, and p."""
    rows, scores, found = fit.rows[: min(MOST_ROWS, MOST_CELLS // fit.encoding.width)], None, []
    for name, groups, is_number in _candidates(fit, rows.positions):
        if scores is None:
            jacobian, residuals = fit.solution.linearised(rows)
            inverse = fit.tangent.factor.inverse()
            # The residuals stand for the intercept.
            slopes = inverse[_slopes(fit)] @ inverse.T @ jacobian
            scores = np.vstack([residuals, slopes * residuals]) / np.abs(residuals).max()
        means = np.bincount(groups, scores[0]) / np.sqrt(np.bincount(groups))
        if not (is_number and autocorrelation(means) > SMOOTH):
            found += [(name, ratio**0.5, p) for ratio, p in _inflations(scores, groups)]
    return max(found, key=lambda one: one[1], default=None)


def _slopes(fit: Fit) -> list[int]:
    by_x = [fit.encoding.first_order(name) for name in fit.spec.x]
    return [column for own in by_x if len(own) < FEWEST_GROUPS - 1 for column in own][:MOST_SLOPES]


def _candidates(fit: Fit, positions: Integers) -> Iterator[tuple[str, Integers, bool]]:
    """Columns with enough groups, each row's group, and whether those are in a number's order."""
    # A group with a slope of its own already differs from the others in every way that it can.
    paired = [v.name for term in fit.encoding.terms if term.variables[1:] for v in term.variables]
    taken = {fit.spec.y, fit.spec.weights, *paired, *(x.name for x in fit.encoding.numbers)}
    for label, column in fit.source.frame.iloc[:, :MOST_COLUMNS].items():
        name, is_number = str(label), column.dtype.kind in "iuf"
        if name in taken or (is_number and np.any(values_of(column.iloc[:100]) % 1 > 0)):
            continue
        column = column.iloc[positions]
        if column.dtype == object or (is_number and not _could_be_codes(name, column)):
            if is_number or kind_of(column) != "text":
                continue
            column = column.astype(str)
        groups, _ = pd.factorize(column, sort=is_number, use_na_sentinel=False)
        sizes = np.bincount(groups)
        # Kish's count, so that one big group with many strays does not pass for many groups.
        if (
            len(sizes) >= FEWEST_GROUPS
            and len(groups) ** 2 / (sizes @ sizes) >= FEWEST_GROUPS * 2 / 3
        ):
            yield name, groups, is_number


def _could_be_codes(name: str, column: pd.Series) -> bool:
    """Whole and repeated, and named as a code, numbered through or each in one run."""
    values = np.nan_to_num(values_of(column))
    distinct = np.unique(values)
    if np.any(distinct % 1) or len(distinct) > len(values) / 2:
        return False
    is_numbered = distinct[0] <= 1 and len(distinct) > 0.9 * np.ptp(distinct)
    is_in_runs = np.count_nonzero(np.diff(values)) < 2 * len(distinct)
    return bool(is_named_as_serial(name) or is_numbered or is_in_runs)


def _inflations(scores: Floats, groups: Integers) -> Iterator[tuple[float, float]]:
    """For each line of scores whose clustered variance is clearly larger: how many times, and p."""
    for line in scores:
        squares = line * line
        alone = np.bincount(groups, squares)
        # The exact variance of the sum over pairs in a group, were each row's sign a coin's toss.
        if (variance := 2 * (alone @ alone - squares @ squares)) > 0:
            ratio = np.sum(np.bincount(groups, line) ** 2) / alone.sum()
            df = 2 * alone.sum() ** 2 / variance
            p_value = len(scores) * special.chdtrc(df, df * ratio)
            if ratio > SMALLEST_INFLATION and p_value < LEVEL:
                yield float(ratio), float(p_value)
