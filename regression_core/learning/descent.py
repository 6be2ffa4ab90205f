"""Gradient descent on the mean squared error, to be watched beside the exact answer."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd

from regression_core.arrays import Floats, quietly
from regression_core.columns.source import Data
from regression_core.errors import RegressionError
from regression_core.modelling.fit import Fit
from regression_core.modelling.fitting import fit

# Columns are centred and scaled to this SD. The loss is then a bowl that is longer than it is
# wide, and with one x every rate below 1 converges, whatever the units.
COLUMN_SD = 0.5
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
    """Minimise a linear model's mean squared error by batch gradient descent.

    It starts from a flat line at the lowest y, and heads for the coefficients that `fit` gives.

    Parameters
    ----------
    data : Table or DataFrame
        The rows. Those with a gap in a chosen column are left out.
    y : str
        The number column to predict.
    x : str or list of str
        The columns to predict it from.
    rate : float, default=0.3
        The learning rate, on standardised columns. With one x, any rate below 1 converges.
    steps : int, default=1000
        How many steps to take, up to 100,000. A run that diverges stops early.

    Returns
    -------
    Descent
        The last `coefficients`, their `path` and `losses` by step, and the `outcome`:
        "converged", "unfinished" or "diverged".

    Raises
    ------
    RegressionError
        If the model cannot be fitted, or an option is out of range.

    Examples
    --------
    >>> import pandas as pd
    >>> import regression_core as rc
    >>> data = pd.DataFrame({"x": [1, 2, 3, 4], "y": [3, 5, 6, 10]})
    >>> run = rc.gradient_descent(data, "y", "x")
    >>> run.outcome, run.coefficients.round(3).tolist()
    ('converged', [0.5, 2.2])
    """
    return descend(fit(data, y, x, family="linear"), rate, steps)


@quietly
def descend(fit: Fit, rate: float, steps: int) -> Descent:
    if not isinstance(rate, int | float) or not 0 < rate <= 1_000:
        raise RegressionError(f"Set rate to a number above 0 and up to 1,000, not {rate}.")
    if not isinstance(steps, int | np.integer) or not 1 <= steps <= 100_000:
        raise RegressionError(f"Set steps to a whole number from 1 to 100,000, not {steps}.")
    # R stands in for the rows, with the same loss and gradient at a cost that ignores their number.
    factor, mean, rows = fit.factor, fit.solution.numeric, len(fit.rows)
    r, target = factor.r / np.sqrt(rows), factor.projected_y / np.sqrt(rows)
    standardise = np.diag([1, *COLUMN_SD / np.linalg.norm(r[1:, 1:], axis=0)])
    standardise[0, 1:] = -r[0, 1:] / r[0, 0] * np.diagonal(standardise)[1:]
    design, least = r @ standardise, factor.rss / rows

    position = np.zeros(len(r))
    position[0] = mean.y.low - mean.centre
    path, losses = [], []
    for _ in range(steps + 1):
        residuals = design @ position - target
        path.append(position)
        losses.append(least + residuals @ residuals)
        if losses[-1] > RUNAWAY * losses[0]:
            break
        position = position - rate * 2 * design.T @ residuals

    plain = np.linalg.solve(fit.plain_columns, standardise @ np.transpose(path)).T
    plain[:, 0] += mean.centre
    close = np.flatnonzero(np.array(losses) - least < CLOSE * fit.rows.y.var())
    frame = pd.DataFrame(plain, columns=fit.terms.index).rename_axis("step")
    return Descent(frame, np.array(losses), least, int(close[0]) if len(close) else None, fit)


@dataclass(frozen=True, eq=False)
class LossSurface:
    """For one x: the path as slopes and heights at the mean x, and contours of equal loss."""

    slopes: Floats
    heights: Floats
    best: tuple[float, float]
    # A line for each contour. The loss is quadratic, so they are ellipses about the best point.
    contour_slopes: Floats
    contour_heights: Floats


def loss_surface_of(descent: Descent) -> LossSurface:
    (x,), y = descent.fit.rows.x.values(), descent.fit.rows.y
    intercepts, slopes = descent.path.to_numpy().T
    slope, height = descent.fit.terms["estimate"].iloc[1], y.mean()
    # The last contour but one passes through the start.
    radii = np.sqrt(descent.losses[0] - descent.least_loss) * np.arange(1, 7) / 5
    contours = np.outer(radii, np.exp(2j * np.pi * np.linspace(0, 1, 61)))
    heights = intercepts + slopes * x.mean()
    return LossSurface(
        slopes, heights, (slope, height), slope + contours.real / x.std(), height + contours.imag
    )
