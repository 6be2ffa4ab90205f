"""Maximum likelihood for classes, counts and shares, with a weak ridge on terms that run off.

One Newton solver serves every case. statsmodels, which the tests compare it with, has no penalty
for several classes, does not notice separation and needs the whole design in memory.
"""

from collections.abc import Callable
from functools import partial, reduce

import numpy as np
from scipy.linalg import solve_triangular

from regression_core import progress
from regression_core.arrays import Flags, Floats, sweep
from regression_core.errors import RegressionError
from regression_core.modelling.design import Design
from regression_core.modelling.estimate import Covariance, Estimate
from regression_core.modelling.rows import Rows
from regression_core.modelling.sample import Sample
from regression_core.modelling.variables import Category

RIDGE = 0.2
MAX_STEPS = 100
# Once a step promises less log-likelihood than this, a coefficient that still moves by RUNNING
# on each step is on its way to infinity.
FLAT, SETTLED, RUNNING = 1e-8, 1e-7, 1e-2
FAR = 20
# On that way each step gains 1/e of the last, so such steps are lengthened.
RUNAWAY_RATIOS, STRIDE = (0.3, 0.45), 4
# No step is longer than this or than the largest coefficient: overshooting takes many halvings.
LONGEST_STEP = 5

# The log-likelihood, its gradient by equation, and the information matrix.
Derivatives = tuple[float, Floats, Floats]
# Those of a block of rows, at some coefficients.
Likelihood = Callable[[Floats, Rows, Design], Derivatives]

_solved = partial(solve_triangular, check_finite=False)


def solve(sample: Sample, likelihood: Likelihood, start: Estimate) -> Estimate:
    equations, factor, kept = len(start.coefficients), sample.factor, sample.factor.kept
    # What separates all the rows separates any share of them, so a start keeps its penalties.
    penalised = np.isin(kept, start.separating)
    first = start.coefficients[:, kept]
    while True:
        penalty = _penalty(sample, equations, penalised)
        coefficients, lower, is_running = _newton(sample, likelihood, first, penalty)
        if not (is_running & ~penalised).any():
            break
        penalised |= is_running
    if lower is None:
        raise RegressionError(
            "The fit did not converge, most likely because some x columns nearly repeat each other "
            "or hold extreme values. Use fewer columns, a lower degree, or logarithms."
        )
    root = np.linalg.inv(lower).T
    return Estimate(
        factor.padded(coefficients.T).T,
        Covariance(np.vstack([factor.padded(equation) for equation in np.vsplit(root, equations)])),
        separating=tuple(kept[penalised].tolist()),
    )


def _penalty(sample: Sample, equations: int, penalised: Flags) -> Floats:
    """A ridge for each SD of a number and each level as it is, the same for any reference class."""
    encoding, factor = sample.encoding, sample.factor
    sizes = np.zeros(len(penalised))
    # The intercept may run off with the other terms, but it settles once they do.
    if len(places := np.flatnonzero(penalised & (factor.kept >= encoding.intercept))):
        columns, step = factor.kept[places], 1 + len(sample) // 50_000
        picked = np.eye(encoding.width)[columns]
        values = np.hstack([picked @ encoding.design(block[::step]) for block in sample.blocks])
        # The quartiles' idea of an SD where it is smaller, or a long tail would stiffen the ridge.
        sd, middle = values.std(axis=1), np.ptp(np.quantile(values, [0.25, 0.75], axis=1), axis=0)
        robust_sd = np.where((middle > 0) & (middle / 1.349 < sd), middle / 1.349, sd)
        of_levels = [all(isinstance(v, Category) for v in t.variables) for t in encoding.terms]
        is_level = np.repeat(of_levels, [term.width for term in encoding.terms])[columns]
        sizes[places] = np.where(is_level | (sd == 0), 1, robust_sd**2)
    about_their_mean = np.eye(equations) - 1 / (equations + 1)
    return np.asarray(RIDGE * np.kron(about_their_mean, np.diag(sizes)), dtype=float)


def _newton(
    sample: Sample, likelihood: Likelihood, coefficients: Floats, penalty: Floats
) -> tuple[Floats, Floats | None, Flags]:
    """The coefficients, the information's root unless it failed, and what runs off."""
    best, last_gain, step = -np.inf, np.inf, np.zeros_like(coefficients)
    for _ in range(MAX_STEPS):
        trial = coefficients + step
        with progress.part(0.2):
            height, gradient, information = _penalised(sample, likelihood, trial, penalty)
        if not height >= best - 1e-10 * abs(best):
            step /= 2
            continue
        coefficients, best = trial, height
        try:
            # The nudge keeps directions that separation has flattened from rounding to below zero.
            lower = np.linalg.cholesky(information + np.diag(1e-14 * np.diagonal(information)))
        except np.linalg.LinAlgError:
            break
        half = _solved(lower, gradient, lower=True)
        step, gain = _solved(lower.T, half, lower=False).reshape(trial.shape), float(half @ half)
        if np.abs(step).max() < SETTLED or max(gain, last_gain) < FLAT:
            # Columns that nearly repeat each other also keep moving, but move no row.
            moves_rows = np.linalg.norm(sample.factor.r @ step.T) > RUNNING
            return coefficients + step, lower, moves_rows & (np.abs(step).max(axis=0) > RUNNING)
        if gain < 1 and RUNAWAY_RATIOS[0] * last_gain < gain < RUNAWAY_RATIOS[1] * last_gain:
            step *= STRIDE
        step *= min(1, max(LONGEST_STEP, np.abs(coefficients).max()) / np.abs(step).max())
        last_gain = gain
    # On the way to infinity, rows' weights can sink to nothing before the steps level out.
    return coefficients, None, np.abs(coefficients).max(axis=0) > FAR


def _penalised(
    sample: Sample, likelihood: Likelihood, coefficients: Floats, penalty: Floats
) -> Derivatives:
    """Of all the rows, and flattened. The coefficients are those of the kept columns."""
    factor, flat = sample.factor, coefficients.ravel()
    full = factor.padded(coefficients.T).T
    kept = (factor.width * np.arange(len(full))[:, None] + factor.kept).ravel()
    by_block = sweep(lambda b: likelihood(full, b, sample.encoding.design(b)), sample.blocks)
    height, gradient, information = (reduce(np.add, own) for own in zip(*by_block, strict=True))
    return (
        height - flat @ penalty @ flat / 2,
        gradient.ravel()[kept] - penalty @ flat,
        information[np.ix_(kept, kept)] + penalty,
    )
