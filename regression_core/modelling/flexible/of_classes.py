"""The flexible model of two or more classes, with a score for each."""

from dataclasses import replace

import numpy as np
from scipy import special

from regression_core import progress
from regression_core.arrays import Floats, Integers
from regression_core.modelling.flexible.learner import Learner, Loss

# Rounds of reweighting: the first half find the curves, and the rest the pairs too.
ROUNDS, STEPS = 6, 3


def learn(learner: Learner, codes: Integers, classes: int) -> tuple[Floats, Floats]:
    """The coefficients, and the sample's left-out probabilities, with a line for each class."""
    seen, weights = np.eye(classes, dtype=bool)[codes], learner.weights[learner.some]
    own, scores, posterior = seen[learner.some], np.zeros((len(weights), classes)), None
    for done in progress.steps(range(ROUNDS), 0.6):
        residuals, curvature = _working(own, scores)
        if done == ROUNDS // 2:
            learner.add_pairs(residuals, weights * curvature)
        posterior = learner.tuned(scores + residuals, weights * curvature, posterior, STEPS)
        found = learner.settled(_log_loss(own, weights), posterior, on_sample=True)
        posterior, scores = replace(posterior, coefficients=found), learner.design @ found
    assert posterior
    coefficients = learner.settled(_log_loss(seen, learner.weights), posterior)
    scores = learner.design @ coefficients
    scores -= learner.odds(posterior)[learner.some, None] * _working(own, scores)[0]
    return coefficients, special.softmax(scores, axis=1).T


def _log_loss(seen: np.ndarray, weights: Floats) -> Loss:
    def loss(scores: Floats, rows: slice) -> tuple[float, Floats]:
        logs, own = special.log_softmax(scores, axis=1), weights[rows, None]
        return -float(np.sum(own * seen[rows] * logs)), own * (np.exp(logs) - seen[rows])

    return loss


def _working(seen: np.ndarray, scores: Floats) -> tuple[Floats, Floats]:
    """Working residuals, and one weight a row: the mean curvature, so classes share one solve."""
    chances = special.softmax(scores, axis=1)
    # The floor keeps a confident miss from becoming an enormous residual.
    curvature = np.maximum(np.sum(chances * (1 - chances), axis=1) / (chances.shape[1] - 1), 1e-3)
    return (seen - chances) / curvature[:, None], curvature
