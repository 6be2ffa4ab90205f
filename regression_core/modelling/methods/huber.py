"""Huber's line and its H1 covariance, as statsmodels' RLM defines them, but with t on n − p."""

from dataclasses import replace

import numpy as np

from regression_core import progress
from regression_core.arrays import Floats, by_size
from regression_core.errors import RegressionError
from regression_core.modelling.covariances.sandwich import Sandwich
from regression_core.modelling.estimate import Covariance
from regression_core.modelling.means import Mean
from regression_core.modelling.qr import Factor
from regression_core.modelling.rows import Rows, at_random
from regression_core.modelling.sample import Sample
from regression_core.modelling.solution import Solution

HUBER_T = 1.345
MAD_OF_A_NORMAL = 0.6744897501960817


def solve(mean: Mean, sample: Sample, start: Solution | None) -> Solution:
    factor = sample.factor
    solution = start or Solution.of(sample.encoding, mean, mean.estimate(sample, None))
    exact = 1e-13 * np.linalg.norm(factor.whole[:, -1]) / np.sqrt(len(sample))
    for _ in range(500):
        with progress.part(0.2):
            sizes = np.abs(sample.by_row(solution.residuals))
            scale = max(float(np.median(sizes)) / MAD_OF_A_NORMAL, exact, 1e-300)
            before = solution.coefficients
            solution = replace(solution, coefficients=_reweighted(sample, sizes / scale))
        moved = (solution.coefficients - before) @ factor.whole[:, :-1].T
        if np.linalg.norm(moved) < 1e-6 * scale or scale == exact:
            root = _huber_sd(sizes, scale, factor) * factor.inverse()
            return replace(solution, covariance=Covariance(root, sample.residual_df))
    raise RegressionError(
        "Huber's line did not converge on these rows. Use least squares, or fewer terms."
    )


def _reweighted(sample: Sample, sizes: Floats) -> Floats:
    shares = by_size(HUBER_T / np.maximum(sizes, HUBER_T), map(len, sample.blocks))
    blocks = [b.with_extra("weights", w) for b, w in zip(sample.blocks, shares, strict=True)]
    return sample.of(blocks).factor.coefficients()[None]


def _huber_sd(sizes: Floats, scale: float, factor: Factor) -> float:
    rows, terms = len(sizes), len(factor.kept)
    inside = np.mean(sizes <= HUBER_T * scale)
    correction = 1 + terms / rows * (1 - inside) / inside
    clipped = np.minimum(sizes, HUBER_T * scale)
    return float(correction / inside * np.sqrt(clipped @ clipped / (rows - terms)))


def sandwich(solution: Solution, sample: Sample, rows: Rows) -> Sandwich:
    """Only the rows inside the limit hold the line in place, so the bread is theirs."""
    inverse, some = sample.factor.inverse(), rows[at_random(len(rows))]
    jacobian, residuals = solution.linearised(some)
    limit = HUBER_T * float(np.median(np.abs(residuals))) / MAD_OF_A_NORMAL
    inside = inverse.T @ jacobian.where(np.abs(residuals) <= limit)
    shares, directions = np.linalg.eigh(inside @ inside.T * len(rows) / len(some))
    # A rare level may have no row inside.
    bread = inverse @ (directions / shares.clip(0.2) @ directions.T)
    sd = float(np.sqrt(np.mean(residuals.clip(-limit, limit) ** 2)))
    return Sandwich(solution, rows, inverse, bread, sd, limit)
