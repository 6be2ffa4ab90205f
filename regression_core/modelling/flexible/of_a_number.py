"""The flexible model of a number, on the power of y that predicts it best."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from regression_core.arrays import Floats
from regression_core.modelling.flexible.learner import Learner
from regression_core.modelling.flexible.posterior import Posterior
from regression_core.modelling.flexible.shapes import BEYOND
from regression_core.modelling.piecewise import Piecewise

POWERS = (1.0, 0.75, 0.5, 0.25, 0.0)
# Updates of the variances in each stage, each starting from the last.
STEPS = 6
# Rows are weighted by this power of their scatter. 2 is efficient, but neglects the large y that
# make most of the error.
SPREAD_POWER = 1.6


@dataclass(frozen=True)
class Scale:
    """(y + shift) ** power, or for a power of 0 its logarithm."""

    power: float
    shift: float

    def __call__(self, y: Floats) -> Floats:
        return np.asarray((y + self.shift) ** self.power if self.power else np.log(y + self.shift))

    def inverse(self, y: Floats, weights: Floats, scores: Floats) -> Piecewise:
        """Duan's smearing, from left-out scores. Past the highest it is straight, then flat."""
        z = self(y)
        far = BEYOND * np.ptp(z) or 1
        if self.power == 1:
            ends = np.array([z.min() - far, z.max() + far])
            ends = np.maximum(ends, self.shift) if y.min() >= 0 else ends
            return Piecewise.of(ends, ends - self.shift)
        grid = np.linspace(z.min() - np.ptp(z) / 4, np.clip(scores.max(), z.mean(), z.max()), 100)
        smeared = grid[:, None] + np.quantile(z - scores, (np.arange(40) + 0.5) / 40)
        means = np.mean(smeared.clip(0) ** (1 / self.power) if self.power else np.exp(smeared), 1)
        means = np.append(means, means[-1] + far * (means[-1] - means[-2]) / (grid[1] - grid[0]))
        grid, means = np.append(grid, grid[-1] + far), np.maximum(means - self.shift, 0)
        return Piecewise.of(
            grid, means * (weights @ y) / (weights @ np.interp(scores, grid, means))
        )


def learn(learner: Learner, y: Floats) -> tuple[Floats, float, Piecewise, Floats]:
    """The coefficients, the power, the way back from it, and each row's left-out prediction."""
    some, own, weights = learner.some, y[learner.some], learner.weights[learner.some]
    # Zeros need room under a logarithm.
    shift, has_powers = y.mean() / 4 if y.min() == 0 else 0.0, y.min() >= 0 and np.ptp(own)
    scales = [Scale(power, shift) for power in (POWERS if has_powers else [1.0])]

    def centred(scale: Scale) -> Floats:
        return np.asarray(scale(own) - scale(own).mean())[:, None]

    posterior = learner.tuned(centred(scales[len(scales) // 2]), weights, None, STEPS)
    scale, guess = _best_scale(scales, learner.design, own, weights, weights, posterior)
    residuals = scale(own) - guess
    posterior = posterior.of(learner.design, centred(scale), weights)
    first = learner.scores(posterior.coefficients)[:, 0] + scale(own).mean()
    first[some] = guess
    steady = learner.weights * _steadiness(guess, residuals * np.sqrt(weights))(first)

    learner.add_pairs(residuals[:, None], steady[some])
    posterior = learner.tuned(centred(scale), steady[some], posterior, STEPS)
    scale, _ = _best_scale(scales, learner.design, own, weights, steady[some], posterior)
    posterior = posterior.of(learner.design, centred(scale), steady[some])
    z, centre = scale(y), scale(own).mean()

    def loss(scores: Floats, rows: slice) -> tuple[float, Floats]:
        misses = scores[:, 0] + centre - z[rows]
        return float(steady[rows] @ misses**2 / 2), (steady[rows] * misses)[:, None]

    coefficients = learner.settled(loss, posterior)
    scores = learner.scores(coefficients)[:, 0] + centre
    # The weights must not move the mean of the predictions off the mean of y.
    offset = np.average(z - scores, weights=learner.weights)
    coefficients[0] += centre + offset
    scores += offset - learner.odds(posterior) * (z - scores)
    inverse = scale.inverse(y, learner.weights, scores)
    return coefficients, scale.power, inverse, inverse(scores[some])


def _best_scale(
    scales: list[Scale], design: Floats, y: Floats, weights: Floats, used: Floats, tuned: Posterior
) -> tuple[Scale, Floats]:
    """The middle of those that predict about as well as the best, and its left-out scores.

    `used` are the weights that `tuned` was found with."""
    z = np.array([scale(y) for scale in scales]).T
    centred = z - z.mean(axis=0)
    fitted = design @ (tuned.root.T @ (tuned.root @ (design.T @ (used[:, None] * centred))))
    scores = (z - (centred - fitted) / (1 - tuned.leverage[:, None])).T
    means = [scale.inverse(y, weights, own)(own) for scale, own in zip(scales, scores, strict=True)]
    errors = weights * ((y - np.array(means)) / (y.std() or 1)) ** 2
    excess = errors - errors[errors.mean(axis=1).argmin()]
    belief = np.exp(-len(y) / 2 * excess.mean(axis=1) ** 2 / (excess.var(axis=1) + 1e-300))
    best = round(np.average(np.arange(len(scales)), weights=belief))
    return scales[best], scores[best]


def _steadiness(scores: Floats, residuals: Floats) -> Callable[[Floats], Floats]:
    """Weights by score, from a parabola through the residuals' size over the score's rank."""
    sizes, ranks = np.abs(residuals) + 1e-300, np.linspace(-0.5, 0.5, len(scores))
    order = np.argsort(scores)
    shapes = np.column_stack([np.ones(len(ranks)), ranks, ranks**2 - 1 / 12])
    # The ridge is worth some 30 rows, and the floor keeps a few rows from taking all the weight.
    found = np.linalg.solve(shapes.T @ shapes + np.diag([0, 2, 0.3]), shapes.T @ sizes[order])
    weights = np.maximum(shapes @ found / sizes.mean(), 0.25) ** -SPREAD_POWER
    kept = np.linspace(0, len(scores) - 1, 30).astype(int)
    return Piecewise.of(scores[order][kept], weights[kept] / weights.mean())
