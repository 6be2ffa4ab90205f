"""How much each x matters: to all the predictions, and to one."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from regression_core.arrays import sweep
from regression_core.modelling.design import Design
from regression_core.modelling.rows import SCREENED, Rows, at_random
from regression_core.modelling.solution import Solution


def permutation_importance(solution: Solution, rows: Rows) -> pd.Series:
    """By x, largest first: how much the loss's score rises when its values are shuffled."""
    # Few rows are repeated, so that the luck of one shuffle averages out.
    rows = rows[np.resize(at_random(len(rows)), SCREENED)]
    encoding, mean = solution.encoding, solution.mean
    design, shuffle = encoding.design(rows), np.random.default_rng(0).permutation(len(rows))

    def score(design: Design) -> float:
        losses = mean.losses(rows.y, mean.in_all(rows, mean.expected(solution, design)))
        return mean.loss_as_score(float(np.average(losses, weights=rows.weights)))

    def without(name: str) -> float:
        changed, x = np.array(design), {**rows.x, name: rows.x[name][shuffle]}
        for term in encoding.terms_of(name):
            changed[encoding.spans[term]] = term.design(x, len(rows))
        return score(Design(changed))

    names = [variable.name for variable in encoding.x]
    rises = np.maximum(np.array(sweep(without, names)) - score(design), 0)
    found = pd.Series(rises, pd.Index(names, name="column"), name="importance")
    return found.sort_values(ascending=False, kind="stable")


def contributions(
    solution: Solution, given: Mapping[str, float], code: int = 0
) -> tuple[float, pd.Series]:
    """The typical row's prediction, and what each x adds on the way to this row's.

    The x change one by one, in order and in reverse. For terms of up to two x, the mean of both is
    the Shapley value. `code` is the class whose probability is meant.
    """
    x = solution.encoding.x
    changed = np.tri(len(x) + 1, len(x), -1, dtype=bool)
    changed = np.vstack([changed, ~changed])
    rows = {v.name: np.where(changed[:, i], given[v.name], v.typical) for i, v in enumerate(x)}
    forth, back = np.atleast_2d(solution.expected(Rows.without_y(rows)))[code].reshape(2, -1)
    return float(forth[0]), pd.Series((np.diff(forth) - np.diff(back)) / 2, list(rows))
