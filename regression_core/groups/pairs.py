"""Which pairs differ, allowing for how many there are: Tukey's method, or Games and Howell's."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from regression_core.arrays import Floats, Integers, quietly
from regression_core.columns.kinds import MAX_LEVELS
from regression_core.errors import RegressionError
from regression_core.groups import studentized_range
from regression_core.groups.spreads import own_spread_errors
from regression_core.groups.variance import Anova
from regression_core.modelling.spec import check_share

# Each p-value is a double integral. This many is every pair of seven groups.
MOST_LISTED = 21


@dataclass(frozen=True, eq=False)
class Pairs:
    """`table` lists the clearest pairs first, each as the higher group less the lower."""

    method: Literal["Tukey", "Games-Howell"]
    # None where the cells themselves are compared.
    factor: str | None
    table: pd.DataFrame
    count: int
    differing: int


@quietly
def pairs_of(result: Anova, factor: str | None = None, alpha: float = 0.05) -> Pairs:
    """Compare the cells, or with two factors the levels of one, allowing for the other."""
    check_share("alpha", alpha)
    cells, own_spreads = result.cells, factor is None and result.uses_own_spreads
    residual_df, variance = result.table[["df", "mean_sq"]].iloc[-1]
    if factor is not None:
        names, means, first, second, unit_variances = _levels(result, factor)
    elif len(cells.counts) > MAX_LEVELS:
        raise RegressionError(f"Over {MAX_LEVELS} combinations are too many to compare in pairs.")
    else:
        names, means = cells.names, cells.offsets
        first, second = np.triu_indices(len(names), 1)
        unit_variances = 1 / cells.counts[first] + 1 / cells.counts[second]
    if own_spreads:
        errors, df = own_spread_errors(cells, first, second)
    else:
        errors, df = np.sqrt(variance * unit_variances), np.full(len(first), residual_df)

    is_higher = means[first] >= means[second]
    higher, lower = np.where(is_higher, [first, second], [second, first])
    differences = means[higher] - means[lower]
    reach = errors * studentized_range.critical_values(alpha, len(names), df)
    top = np.argsort(-differences / reach, kind="stable")[:MOST_LISTED]
    statistics = differences[top] / errors[top]
    table = pd.DataFrame(
        {
            "first": [names[i] for i in higher[top]],
            "second": [names[i] for i in lower[top]],
            "difference": differences[top],
            "lower": (differences - reach)[top],
            "upper": (differences + reach)[top],
            "p_value": studentized_range.p_values(statistics, len(names), df[top]),
        }
    )
    differing = int(np.sum(differences > reach))
    return Pairs("Games-Howell" if own_spreads else "Tukey", factor, table, len(first), differing)


def _levels(result: Anova, name: str) -> tuple[list[str], Floats, Integers, Integers, Floats]:
    """A factor's levels in the additive model: names, means, pairs, and variances over σ²."""
    (factor,) = (factor for factor in result.cells.factors if factor.name == name)
    additive = result.additive
    design = np.zeros((additive.width, len(factor.levels)))
    span = result.encoding.spans[name]
    factor.write(np.arange(len(factor.levels)), design[span.start : span.stop])
    first, second = np.triu_indices(len(factor.levels), 1)
    # Levels that no chain of filled cells links differ in what the design cannot estimate.
    unknown = np.round(design - additive.recipes().T @ design[additive.kept], 6) + 0.0
    family = np.unique(unknown, axis=1, return_inverse=True)[1].ravel()
    first, second = np.compress(family[first] == family[second], [first, second], axis=1)
    root = additive.inverse().T @ design
    covariance = root.T @ root
    variances = (
        covariance[first, first] + covariance[second, second] - 2 * covariance[first, second]
    )
    return list(map(str, factor.levels)), additive.coefficients() @ design, first, second, variances
