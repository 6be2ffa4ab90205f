"""Two lines that resist outliers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from regression_core.arrays import Floats, by_size, sweep
from regression_core.errors import RegressionError
from regression_core.modelling.qr import Factor, merge
from regression_core.modelling.rows import Rows, by_row
from regression_core.modelling.solution import Solution

HUBER_T = 1.345
MAD_OF_A_NORMAL = 0.6744897501960817


def huber(blocks: Sequence[Rows], factor: Factor, start: Solution | None) -> Solution:
    """Huber's line and H1 covariance as statsmodels' RLM defines them, on our own solver."""
    solution = start or Solution(factor.coefficients()[None])
    exact = 1e-13 * np.linalg.norm(factor.whole[:, -1]) / np.sqrt(sum(map(len, blocks)))
    for _ in range(500):
        sizes = np.abs(by_row(solution.residuals, blocks))
        scale = max(float(np.median(sizes)) / MAD_OF_A_NORMAL, exact, 1e-300)
        before, solution = solution, _reweighted(blocks, sizes / scale, factor)
        moved = factor.whole[:, :-1] @ (solution.coefficients - before.coefficients)[0]
        if np.linalg.norm(moved) < 1e-6 * scale or scale == exact:
            return replace(solution, root=_huber_sd(sizes, scale, factor) * factor.inverse())
    raise RegressionError(
        "Huber's line did not converge on these rows. Use least squares, or fewer terms."
    )


def _reweighted(blocks: Sequence[Rows], sizes: Floats, factor: Factor) -> Solution:
    weights = HUBER_T / np.maximum(sizes, HUBER_T)
    shares = by_size(weights, map(len, blocks))
    weighted = [replace(block, weights=share) for block, share in zip(blocks, shares, strict=True)]
    r = merge([merge(sweep(Rows.r, weighted))[:, [*factor.kept, -1]]])
    return Solution(factor.spread(np.linalg.solve(r[:-1, :-1], r[:-1, -1]))[None])


def _huber_sd(sizes: Floats, scale: float, factor: Factor) -> float:
    rows, terms = len(sizes), len(factor.kept)
    inside = np.mean(sizes <= HUBER_T * scale)
    correction = 1 + terms / rows * (1 - inside) / inside
    clipped = np.minimum(sizes, HUBER_T * scale)
    return float(correction / inside * np.sqrt(clipped @ clipped / (rows - terms)))


def median_median(blocks: Sequence[Rows]) -> Solution:
    """The slope between the outer thirds' median points, moved a third towards the middle one."""
    x, y = by_row(lambda block: block.design()[1], blocks), by_row(Rows.target, blocks)
    ordered = np.sort(x)
    gaps = np.flatnonzero(np.diff(ordered)) + 1
    if len(gaps) < 2:
        name = blocks[0].encoding.x[0].name
        raise RegressionError(
            f"The median-median line needs three different values of “{name}”. Use least squares."
        )
    left, right = _thirds(gaps.astype(float), len(x))
    group = np.searchsorted(ordered[[left, right]], x, side="right")
    xs, ys = (np.array([np.median(values[group == g]) for g in range(3)]) for values in (x, y))
    slope = (ys[2] - ys[0]) / (xs[2] - xs[0])
    return Solution(np.array([[np.mean(ys - slope * xs), slope]]))


def _thirds(gaps: Floats, rows: int) -> tuple[int, int]:
    """Where the middle group starts and stops: between different x, with equal outer groups."""
    ideal = (rows + 1) // 3
    equal = np.intersect1d(gaps, rows - gaps)[::-1]
    equal = equal[(np.abs(equal - ideal) <= ideal / 3) & (2 * equal < rows)]
    if len(equal):
        size = int(equal[np.argmin(np.abs(equal - ideal))])
        return size, rows - size
    # Ties allow no equal outer groups near a third, so each cut goes to its own nearest gap.
    left = gaps[np.argmin(np.abs(gaps[:-1] - ideal))]
    later = gaps[gaps > left]
    return int(left), int(later[np.argmin(np.abs(rows - later - ideal))])
