"""For rows that belong together: R's `sandwich::vcovCL(type = "HC1")`, with t on groups − 1."""

import numpy as np

from regression_core import progress
from regression_core.modelling.estimate import Covariance
from regression_core.modelling.rows import Rows
from regression_core.modelling.solution import Solution

NOTHING = 1e-9


def clustered(solution: Solution, rows: Rows, dispersion: float) -> Covariance:
    """`dispersion` is the residual variance that the solution's own covariance is scaled by."""
    root = solution.covariance.root
    assert root is not None
    sums = np.zeros((rows.extras["cluster"].max() + 1, len(root)))
    for block in progress.steps(solution.encoding.blocks(rows), 0.5):
        scores = solution.mean.gradients(solution, block, solution.encoding.design(block))
        present, places = np.unique(block.extras["cluster"], return_inverse=True)
        sums[present] += np.vstack([own.summed(places, len(present)) for own in scores]).T
    sums = sums @ root / dispersion
    count, groups = len(rows), np.count_nonzero(np.bincount(rows.extras["cluster"]))
    correction = groups / (groups - 1) * (count - 1) / (count - root.shape[1])
    # In these units the textbook's filling is the identity.
    variances, directions = np.linalg.eigh(correction * sums.T @ sums)
    # Of a term that each group has for itself, the groups say nothing, and R's error would be 0.
    variances[variances < NOTHING] = 1
    return Covariance(root @ (directions * np.sqrt(variances)), int(groups) - 1, "cluster")
