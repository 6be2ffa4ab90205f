"""Maximum likelihood for two or more classes, with a weak ridge on terms that separate them.

One Newton solver serves every case. statsmodels, which the tests compare it with, has no penalty
for several classes, does not notice separation and needs the whole design in memory.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations_with_replacement

import numpy as np

from regression_core.arrays import Flags, Floats, sweep
from regression_core.errors import RegressionError
from regression_core.modelling.qr import Factor
from regression_core.modelling.rows import Rows
from regression_core.modelling.solution import Solution
from regression_core.modelling.variables import Category

RIDGE = 0.2
MAX_STEPS = 100
# Once a step promises less log-likelihood than this, a coefficient that still moves by RUNNING
# on each step is on its way to infinity.
FLAT, SETTLED, RUNNING = 1e-8, 1e-7, 1e-2
FAR = 20


def log_probabilities(log_odds: Floats, classes: Category) -> Floats:
    """A line for each class, from a line of log odds for each class but the reference."""
    scores = np.insert(log_odds, classes.reference, 0, axis=0)
    scores -= scores.max(axis=0)
    scores -= np.log(np.exp(scores).sum(axis=0))
    return scores


def solve(blocks: Sequence[Rows], factor: Factor, start: Solution | None) -> Solution:
    lines, kept = len(blocks[0].encoding.y.parts), factor.kept
    # What separates all the rows separates any share of them, so a start keeps its penalties.
    penalised = np.isin(kept, start.separating if start else ())
    first = start.coefficients[:, kept] if start else np.zeros((lines, len(kept)))
    while True:
        penalty = _penalty(blocks, factor, penalised)
        coefficients, lower, is_running = _newton(blocks, factor, first, penalty)
        if not (is_running & ~penalised).any():
            break
        penalised |= is_running
    if lower is None:
        raise RegressionError(
            "The fit did not converge, most likely because some x columns nearly repeat each other "
            "or hold extreme values. Use fewer columns, a lower degree, or logarithms."
        )
    root = np.linalg.inv(lower).T
    return Solution(
        coefficients=factor.spread(coefficients.T).T,
        root=np.vstack([factor.spread(line) for line in np.vsplit(root, lines)]),
        separating=tuple(kept[penalised].tolist()),
    )


def _penalty(blocks: Sequence[Rows], factor: Factor, penalised: Flags) -> Floats:
    """A ridge for each SD of a number and each level as it is, the same for any reference class."""
    encoding = blocks[0].encoding
    sizes = np.zeros(len(penalised))
    # The intercept may run off with the other terms, but it settles once they do.
    if len(places := np.flatnonzero(penalised & (factor.kept >= encoding.intercept))):
        columns, step = factor.kept[places], 1 + sum(map(len, blocks)) // 50_000
        values = np.hstack([block[::step].design()[columns] for block in blocks])
        # The quartiles' idea of an SD where it is smaller, or a long tail would stiffen the ridge.
        sd, middle = values.std(axis=1), np.ptp(np.quantile(values, [0.25, 0.75], axis=1), axis=0)
        spread = np.where((middle > 0) & (middle / 1.349 < sd), middle / 1.349, sd)
        is_level = [all(isinstance(v, Category) for v, _ in encoding.terms[i]) for i in columns]
        sizes[places] = np.where(is_level | (sd == 0), 1, spread**2)
    lines = len(encoding.y.parts)
    about_their_mean = np.eye(lines) - 1 / (lines + 1)
    return np.asarray(RIDGE * np.kron(about_their_mean, np.diag(sizes)), dtype=float)


def _newton(
    blocks: Sequence[Rows], factor: Factor, coefficients: Floats, penalty: Floats
) -> tuple[Floats, Floats | None, Flags]:
    """The coefficients, the information's Cholesky factor unless it failed, and what runs off."""
    best, last_gain, step = -np.inf, np.inf, np.zeros_like(coefficients)
    for _ in range(MAX_STEPS):
        trial = coefficients + step
        pull = penalty @ trial.ravel()
        likelihood, gradient, information = _derivatives(blocks, factor, trial)
        likelihood -= float(pull @ trial.ravel()) / 2
        if not likelihood >= best - 1e-10 * abs(best):
            step /= 2
            continue
        coefficients, best, information = trial, likelihood, information + penalty
        try:
            # The nudge keeps directions that separation has flattened from rounding to below zero.
            lower = np.linalg.cholesky(information + np.diag(1e-14 * np.diagonal(information)))
        except np.linalg.LinAlgError:
            break
        half = np.linalg.solve(lower, gradient.ravel() - pull)
        step, gain = np.linalg.solve(lower.T, half).reshape(trial.shape), float(half @ half)
        if np.abs(step).max() < SETTLED or max(gain, last_gain) < FLAT:
            return coefficients + step, lower, np.abs(step).max(axis=0) > RUNNING
        last_gain = gain
    # On the way to infinity, rows' weights can sink to nothing before the steps level out.
    return coefficients, None, np.abs(coefficients).max(axis=0) > FAR


def _derivatives(
    blocks: Sequence[Rows], factor: Factor, coefficients: Floats
) -> tuple[float, Floats, Floats]:
    """The log-likelihood, its gradient and the information matrix."""
    classes = blocks[0].encoding.y_classes
    modelled = np.array(classes.parts)
    lines, width = coefficients.shape

    def of_block(block: Rows) -> tuple[float, Floats, Floats]:
        design = block.design() if width == factor.width else block.design()[factor.kept]
        logs = log_probabilities(coefficients @ design, classes)
        every = np.exp(logs)
        chances = every[modelled]
        gradient = ((block.y == modelled[:, None]) - chances) @ design.T
        information = np.empty((lines, width, lines, width))
        for a, b in combinations_with_replacement(range(lines), 2):
            # The other classes added up: 1 - p would be all rounding where p is nearly 1.
            other = np.delete(every, modelled[a], axis=0).sum(axis=0) if a == b else chances[b]
            weighted = design * np.sqrt(chances[a] * other)
            square = weighted @ weighted.T
            information[a, :, b] = information[b, :, a] = square if a == b else -square
        likelihood = np.take_along_axis(logs, block.y[None], axis=0).sum()
        return likelihood, gradient, information.reshape(lines * width, -1)

    likelihoods, gradients, informations = zip(*sweep(of_block, blocks), strict=True)
    return sum(likelihoods), reduce(np.add, gradients), reduce(np.add, informations)
