"""The likeliest prior variances, by Fellner-Schall steps, and the coefficients that they give."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import linalg, sparse

from regression_core import progress
from regression_core.arrays import Floats
from regression_core.modelling.flexible.shapes import Component

# The noise is taken as larger by this share, so that chance alone keeps no term. That fades as a
# term gains degrees of freedom, which chance seldom gives it.
DOUBT = 0.5
# A prior variance that is as good as no prior.
FLAT = 1e6
# First variances, shared out among the terms: lines are likelier than bends, and bends than
# wiggles. They start small because a step raises a true one quickly but lowers a false one slowly.
_LINES = "line", "fenced", "rank", "level", "gap"
START = dict.fromkeys(_LINES, 0.15) | {"bend": 0.03, "wiggle": 0.003}
PAIR_START = {"product": 0.02, "surface": 0.02}
# Degrees of freedom that a variance borrows from its kind, which steadies small data. A pair
# borrows less, so that a false one can fade beside a true one.
POOLING, PAIR_POOLING = 1.0, 0.2


@dataclass(frozen=True, eq=False)
class Posterior:
    """Variances are over the noise's."""

    # One for each kind of shape in each component, and one for each shape, the intercept first.
    variances: Floats
    prior: Floats
    # rootᵀ · root is the coefficients' covariance.
    root: Floats
    coefficients: Floats
    leverage: Floats
    noise: float

    def of(self, design: Floats, z: Floats, weights: Floats) -> "Posterior":
        """For another z, on the design and the weights that it was found with."""
        weighted = weights[:, None] * z
        found, noise = _solved(self.root, design.T @ weighted, np.sum(weighted * z), len(z))
        return replace(self, coefficients=found, noise=noise)


def _solved(root: Floats, moments: Floats, total: float, rows: int) -> tuple[Floats, float]:
    """The coefficients and the noise."""
    found = root.T @ (root @ moments)
    left = max(total - np.sum(found * moments), 1e-12 * total, 1e-300)  # y may be exact
    return found, float(left / max(rows - 1, 1)) if moments.shape[1] == 1 else 1.0


def tuned(
    design: Floats,
    components: Sequence[Component],
    z: Floats,
    weights: Floats,
    known: Floats,
    steps: int,
) -> Posterior:
    """`z` has a column for each class. `known` are the first components' variances so far."""
    kinds = [kind for component in components for kind in component.priors]
    shares = sparse.block_diag([np.array(list(c.priors.values())) for c in components]).tocsr()
    first = [PAIR_START.get(kind) or START[kind] / len(components) for kind in kinds]
    variances = np.append(known, first[len(known) :])
    group = np.unique(kinds, return_inverse=True)[1]
    borrowed = np.where(np.isin(kinds, list(PAIR_START)), PAIR_POOLING, POOLING)
    scaled, z = design * np.sqrt(weights)[:, None], z * np.sqrt(weights)[:, None]
    gram, moments, total = scaled.T @ scaled, scaled.T @ z, float(np.sum(z**2))
    for step in progress.steps(range(steps + 1), 0.35):
        prior = np.append(FLAT, variances @ shares)
        lower = linalg.cholesky((gram + np.diag(1 / prior)).T, lower=True, check_finite=False)
        root = linalg.lapack.dtrtri(lower, lower=True, overwrite_c=True)[0]
        found, noise = _solved(root, moments, total, len(z))
        if step == steps:
            break
        used = (1 - np.einsum("ij,ij->j", root, root) / prior) * max(z.shape[1] - 1, 1)
        size = variances**2 * (shares @ (np.sum(found**2, axis=1) / prior**2)[1:]) / noise
        df = np.maximum(variances * (shares @ (used / prior)[1:]), 1e-12)
        size /= 1 + DOUBT / (1 + df)
        pooled = (np.bincount(group, size) / np.bincount(group, df))[group]
        variances = np.clip((size + borrowed * pooled) / (df + borrowed), 1e-9, FLAT)
    white = linalg.blas.dtrmm(1.0, root, scaled.T, lower=True, overwrite_b=True)
    leverage = np.minimum(np.einsum("ij,ij->j", white, white), 0.999)
    return Posterior(variances, prior, root, found, leverage, noise)
