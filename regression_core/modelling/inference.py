"""The table of terms in the user's own units, and the test of each x as a whole."""

import numpy as np
import pandas as pd

from regression_core.arrays import Floats
from regression_core.modelling.encoding import Encoding
from regression_core.modelling.estimate import Covariance, Test
from regression_core.modelling.qr import Factor
from regression_core.modelling.solution import Solution

TERM_COLUMNS = ["estimate", "std_error", "statistic", "p_value", "lower", "upper"]


def plain_columns(encoding: Encoding, factor: Factor) -> Floats:
    """M, for which (the kept terms in the user's own units) = (the kept design) · M."""
    return factor.recipes() @ encoding.plain_columns()[:, factor.kept]


def term_table(solution: Solution, factor: Factor, alpha: float) -> pd.DataFrame:
    kept, covariance, equations = factor.kept, solution.covariance, len(solution.coefficients)
    plain = plain_columns(solution.encoding, factor)
    estimates = np.linalg.solve(plain, solution.coefficients[:, kept].T).T
    estimates[0, 0] += solution.mean.offset
    errors = np.full_like(estimates, np.nan)
    if covariance.root is not None:
        roots = np.linalg.solve(plain, np.array(np.vsplit(covariance.root, equations))[:, kept])
        errors = np.hypot.reduce(roots, axis=2, initial=0)
    errors[:, np.isin(kept, solution.separating)] = np.nan
    names = solution.mean.term_names([solution.encoding.names[i] for i in kept])
    return table_of(names, estimates.ravel(), errors.ravel(), covariance, alpha)


def table_of(
    names: list[str], estimate: Floats, error: Floats, covariance: Covariance, alpha: float
) -> pd.DataFrame:
    margin = covariance.critical_value(alpha) * error
    statistic = estimate / error
    p_value = covariance.p_values(statistic)
    columns = estimate, error, statistic, p_value, estimate - margin, estimate + margin
    return pd.DataFrame(np.column_stack(columns), pd.Index(names, name="term"), TERM_COLUMNS)


def column_test(solution: Solution, factor: Factor, name: str) -> Test:
    """Of all the terms that an x is part of."""
    encoding, less = solution.encoding, {}
    columns = set(encoding.involving(name)) & set(factor.kept.tolist())
    if (levels := encoding.levels.get(name)) and levels.complete:
        # Its terms are the levels' own heights, so no association means that they are equal.
        span = encoding.spans[levels]
        less = dict.fromkeys(span, span[levels.reference])
        columns.discard(span[levels.reference])
    finite = columns - set(solution.separating)
    f, df, p_value = solution.wald_test(sorted(finite), less)
    # The finite terms can show an association, but not that a separating column lacks one.
    return (f, df, p_value) if finite == columns or p_value < 0.001 else (np.nan, df, np.nan)
