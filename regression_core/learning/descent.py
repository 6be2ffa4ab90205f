"""Gradient descent on the mean squared error, to be watched beside the exact answer."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd

from regression_core.arrays import Floats, quietly
from regression_core.columns.source import Data
from regression_core.errors import RegressionError
from regression_core.modelling.fit import Fit, fit

# Columns are centred and scaled to this SD. The loss is then a bowl that is longer than it is
# wide, and with one x every rate below 1 converges, whatever the units.
SPREAD = 0.5
# A loss this many times the first ends the run.
RUNAWAY = 100
# Within this share of y's variance of the least loss, the line is the best one to the eye.
CLOSE = 1e-4


@dataclass(frozen=True, eq=False)
class Descent:
    """`path` has the coefficients at the start and after each step, and `losses` their MSE."""

    path: pd.DataFrame
    losses: Floats
    least_loss: float
    # The first step that came as close to the least loss as makes no difference, if any did.
    arrived: int | None
    fit: Fit = field(repr=False)

    @property
    def coefficients(self) -> pd.Series:
        return self.path.iloc[-1]

    @property
    def outcome(self) -> Literal["converged", "unfinished", "diverged"]:
        if self.losses[-1] > self.losses[0]:
            return "diverged"
        return "unfinished" if self.arrived is None else "converged"


def gradient_descent(
    data: Data, y: Hashable, x: object, *, rate: float = 0.3, steps: int = 1_000
) -> Descent:
    """Walk downhill from a flat line at the lowest y, towards the coefficients that `fit` gives."""
    return descend(fit(data, y, x, family="linear"), rate, steps)


@quietly
def descend(fit: Fit, rate: float, steps: int) -> Descent:
    if not isinstance(rate, int | float) or not 0 < rate <= 1_000:
        raise RegressionError(f"Set rate to a number above 0 and up to 1,000, not {rate}.")
    if not isinstance(steps, int | np.integer) or not 1 <= steps <= 100_000:
        raise RegressionError(f"Set steps to a whole number from 1 to 100,000, not {steps}.")
    # R stands in for the rows, with the same loss and gradient at a cost that ignores their number.
    factor, y, rows = fit.factor, fit.encoding.y_number, len(fit.rows)
    r, target = factor.r / np.sqrt(rows), factor.projected_y / np.sqrt(rows)
    standardise = np.diag([1, *SPREAD / np.linalg.norm(r[1:, 1:], axis=0)])
    standardise[0, 1:] = -r[0, 1:] / r[0, 0] * np.diagonal(standardise)[1:]
    design, least = r @ standardise, factor.rss / rows

    position = np.zeros(len(r))
    position[0] = y.low - y.centre
    path, losses = [], []
    for _ in range(steps + 1):
        misses = design @ position - target
        path.append(position)
        losses.append(least + misses @ misses)
        if losses[-1] > RUNAWAY * losses[0]:
            break
        position = position - rate * 2 * design.T @ misses

    plain = np.linalg.solve(fit.plain_columns, standardise @ np.transpose(path)).T
    plain[:, 0] += y.centre
    close = np.flatnonzero(np.array(losses) - least < CLOSE * fit.rows.y.var())
    frame = pd.DataFrame(plain, columns=fit.terms.index).rename_axis("step")
    return Descent(frame, np.array(losses), least, int(close[0]) if len(close) else None, fit)


@dataclass(frozen=True, eq=False)
class Landscape:
    """For one x: the path as slopes and heights at the mean x, and rings of equal loss."""

    slopes: Floats
    heights: Floats
    best: tuple[float, float]
    # A line for each ring. The loss is quadratic, so they are ellipses about the best point.
    ring_slopes: Floats
    ring_heights: Floats


def landscape_of(descent: Descent) -> Landscape:
    (x,), y = descent.fit.rows.x.values(), descent.fit.rows.y
    intercepts, slopes = descent.path.to_numpy().T
    slope, height = descent.fit.terms["estimate"].iloc[1], y.mean()
    # The last ring but one passes through the start.
    radii = np.sqrt(descent.losses[0] - descent.least_loss) * np.arange(1, 7) / 5
    rings = np.outer(radii, np.exp(2j * np.pi * np.linspace(0, 1, 61)))
    heights = intercepts + slopes * x.mean()
    return Landscape(
        slopes, heights, (slope, height), slope + rings.real / x.std(), height + rings.imag
    )
