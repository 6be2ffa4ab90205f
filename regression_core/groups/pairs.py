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
from regression_core.groups.unequal_variances import Variances, games_howell
from regression_core.groups.variance import Anova, weighted_design
from regression_core.modelling.spec import check_share

Method = Literal["Tukey", "Games-Howell", "paired"]


@dataclass(frozen=True, eq=False)
class Pairs:
    """`table` has every pair, the clearest first, as the higher group less the lower.

    Of combinations, the pairs at one level of the factor `held` lead, and are the ones counted.
    """

    method: Method
    # None where the cells themselves are compared.
    factor: str | None
    table: pd.DataFrame
    count: int
    differing: int
    held: str | None


@quietly
def pairs_of(result: Anova, factor: str | None = None, alpha: float = ALPHA) -> Pairs:
    """Compare the cells, or with two factors the levels of one, allowing for the other."""
    check_share("alpha", alpha)
    cells, factors = result.cells, [x.name for x in result.cells.factors]
    if factor is not None:
        names, means, first, second, design = _levels(result, factor)
    elif len(cells.counts) > MAX_LEVELS:
        raise RegressionError(f"Over {MAX_LEVELS} combinations are too many to compare in pairs.")
    else:
        names, means = cells.names, cells.offsets
        first, second = np.triu_indices(len(names), 1)

    def errors_by(covariance: Floats) -> Floats:
        own = np.diag(covariance)
        return np.sqrt(np.maximum(own[first] + own[second] - 2 * covariance[first, second], 0))

    method: Method = "Games-Howell"
    if repeated := result.repeated:
        place = None if factor is None else factors.index(factor)
        method = "Tukey" if place == 1 - repeated.within else "paired"
        errors = errors_by(repeated.of_means(cells, place))
        df = np.full(len(first), float(repeated.covariance_df))
    elif not result.uses_separate_variances:
        method, (residual_df, variance) = "Tukey", result.table[["df", "mean_sq"]].iloc[-1]
        root = (
            np.diag(cells.counts**-0.5) if factor is None else result.additive.inverse().T @ design
        )
        errors, df = errors_by(variance * root.T @ root), np.full(len(first), residual_df)
    elif factor is None:
        errors, df = games_howell(cells, first, second)
    else:
        weights = design.T @ np.linalg.pinv(weighted_design(cells, result.encoding).T, 1e-10)
        variances = Variances.borrowing(cells)
        parts = (weights[first] - weights[second]) ** 2 * variances.values
        errors, df = np.sqrt(parts.sum(axis=1)), variances.satterthwaite_df(parts)

    is_higher = means[first] >= means[second]
    higher, lower = np.where(is_higher, [first, second], [second, first])
    differences = means[higher] - means[lower]
    margins = errors * studentized_range.critical_values(alpha, len(names), df)
    held, leads = None, np.ones(len(first), bool)
    if factor is None and factors[1:]:
        held, leads = factors[1], cells.levels[1][first] == cells.levels[1][second]
    order = np.lexsort((-differences / margins, ~leads))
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
    differing = int(np.sum(leads & (differences > margins)))
    return Pairs(method, factor, table, int(leads.sum()), differing, held)


def _levels(result: Anova, name: str) -> tuple[list[str], Floats, Integers, Integers, Floats]:
    """A factor's levels in the additive model: names, means, pairs, and their design."""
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
    return list(map(str, factor.levels)), additive.coefficients() @ design, first, second, design
