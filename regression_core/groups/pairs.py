"""Which pairs differ, allowing for how many there are: Tukey's method, or Games and Howell's."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from regression_core.arrays import Floats, Integers, quietly
from regression_core.columns.kinds import MAX_LEVELS
from regression_core.defaults import ALPHA
from regression_core.errors import RegressionError
from regression_core.groups import studentized_range
from regression_core.groups.repeated import paired_errors
from regression_core.groups.unequal_variances import welch_errors
from regression_core.groups.variance import Anova
from regression_core.modelling.spec import check_share

Method = Literal["Tukey", "Games-Howell", "paired"]


@dataclass(frozen=True, eq=False)
class Pairs:
    """`table` has every pair, the clearest first, as the higher group less the lower."""

    method: Method
    # None where the cells themselves are compared.
    factor: str | None
    table: pd.DataFrame
    count: int
    differing: int


@quietly
def pairs_of(result: Anova, factor: str | None = None, alpha: float = ALPHA) -> Pairs:
    """Compare the cells, or with two factors the levels of one, allowing for the other."""
    check_share("alpha", alpha)
    cells, unequal_variances = result.cells, factor is None and result.uses_separate_variances
    residual_df, variance = result.table[["df", "mean_sq"]].iloc[-1]
    if factor is not None:
        names, means, first, second, unit_variances = _levels(result, factor)
    elif len(cells.counts) > MAX_LEVELS:
        raise RegressionError(f"Over {MAX_LEVELS} combinations are too many to compare in pairs.")
    else:
        names, means = cells.names, cells.offsets
        first, second = np.triu_indices(len(names), 1)
        unit_variances = 1 / cells.counts[first] + 1 / cells.counts[second]
    method: Method = "Tukey"
    if result.repeated:
        method, (errors, df) = "paired", paired_errors(result.repeated, first, second)
    elif unequal_variances:
        method, (errors, df) = "Games-Howell", welch_errors(cells, first, second)
    else:
        errors, df = np.sqrt(variance * unit_variances), np.full(len(first), residual_df)

    is_higher = means[first] >= means[second]
    higher, lower = np.where(is_higher, [first, second], [second, first])
    differences = means[higher] - means[lower]
    margins = errors * studentized_range.critical_values(alpha, len(names), df)
    order = np.argsort(-differences / margins, kind="stable")
    # Two groups in which every subject has the same value differ by 0 / 0.
    statistics = np.where(differences > 0, differences / errors, 0)[order]
    table = pd.DataFrame(
        {
            "first": [names[i] for i in higher[order]],
            "second": [names[i] for i in lower[order]],
            "difference": differences[order],
            "lower": (differences - margins)[order],
            "upper": (differences + margins)[order],
            "p_value": studentized_range.p_values(statistics, len(names), df[order]),
        }
    )
    differing = int(np.sum(differences > margins))
    return Pairs(method, factor, table, len(first), differing)


def _levels(result: Anova, name: str) -> tuple[list[str], Floats, Integers, Integers, Floats]:
    """A factor's levels in the additive model: names, means, pairs, and variances over σ²."""
    (factor,) = (factor for factor in result.cells.factors if factor.name == name)
    additive = result.additive
    design = np.zeros((additive.width, len(factor.levels)))
    term, count = result.encoding.levels[name], len(factor.levels)
    design[result.encoding.spans[term]] = term.design({name: np.arange(count)}, count)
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
