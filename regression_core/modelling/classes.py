"""The family for a y that is one of two or more classes."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from regression_core.arrays import Floats, Integers
from regression_core.errors import RegressionError
from regression_core.modelling import logistic
from regression_core.modelling.encoding import Encoding
from regression_core.modelling.qr import Factor
from regression_core.modelling.rows import Rows, by_row
from regression_core.modelling.solution import Solution
from regression_core.modelling.spec import FamilyName, Spec
from regression_core.phrases import listed

NAME: FamilyName = "logistic"
LOSS = "log_loss"
LEAST_LOSS_SPREAD = 0.7


def class_counts(blocks: Sequence[Rows]) -> Integers:
    classes = len(blocks[0].encoding.y_classes.levels)
    counts: Integers = np.sum([np.bincount(b.y, minlength=classes) for b in blocks], axis=0)
    return counts


def solve(spec: Spec, blocks: Sequence[Rows], factor: Factor, start: Solution | None) -> Solution:
    classes = blocks[0].encoding.y_classes
    if len(absent := np.flatnonzero(class_counts(blocks) == 0)):
        raise RegressionError(
            f"No training row has “{spec.y}” {listed(classes.shown(absent))}: the class has too "
            "few rows to split this way. Split at random, or leave that class out."
        )
    return logistic.solve(blocks, factor, start)


def metrics(spec: Spec, rows: Rows, factor: Factor, solution: Solution) -> dict[str, float]:
    found = scores(rows.y, by_row(lambda block: expected(solution, block), rows.blocks()))
    n, lines, counts = len(rows), len(solution.coefficients), class_counts([rows])
    terms, null_terms = lines * len(factor.kept), lines * spec.intercept
    likelihood = -n * found["log_loss"]
    null = float(counts @ np.log(counts / n) if spec.intercept else -n * np.log(len(counts)))
    ratio = max(2 * (likelihood - null), 0)
    return {
        **found,
        "log_likelihood": likelihood,
        "aic": 2 * terms - 2 * likelihood,
        "bic": float(np.log(n)) * terms - 2 * likelihood,
        "null_bic": float(np.log(n)) * null_terms - 2 * null,
        "pseudo_r_squared": 1 - likelihood / null,
        "likelihood_ratio": ratio,
        "likelihood_ratio_p_value": float(special.chdtrc(terms - null_terms, ratio)),
        "baseline_accuracy": float(counts.max() / n),
    }


def expected(solution: Solution, rows: Rows) -> Floats:
    """A line of probabilities for each class."""
    return predictions(solution, rows, rows.design(), 0)


def baseline(training: Sequence[Rows], rows: int) -> Floats:
    counts = class_counts(training)
    return np.broadcast_to((counts / counts.sum())[:, None], (len(counts), rows))


def scores(actual: Integers, predicted: Floats) -> dict[str, float]:
    found = {
        "n": len(actual),
        "accuracy": float(np.mean(predicted.argmax(axis=0) == actual)),
        "log_loss": float(losses(actual, predicted).mean()),
    }
    return {**found, "auc": _auc(actual == 1, predicted[1])} if len(predicted) == 2 else found


def _auc(is_second: np.ndarray, chances: Floats) -> float:
    """How often a row of the second class outranks a row of the first, with ties as halves."""
    first, second = np.sort(chances[~is_second]), np.sort(chances[is_second])
    if not len(first) or not len(second):
        return np.nan
    beaten = np.searchsorted(first, second, "left") + np.searchsorted(first, second, "right")
    return float(beaten.sum() / (2 * len(first) * len(second)))


def losses(actual: Integers, predicted: Floats) -> Floats:
    chances: Floats = np.take_along_axis(predicted, actual[None], axis=0)[0]
    return np.asarray(-np.log(chances.clip(1e-300)))


def loss_as_score(mean_loss: float) -> float:
    return mean_loss


def fitting_losses(solution: Solution, rows: Rows) -> Floats:
    return losses(rows.y, expected(solution, rows))


def loss_on_new_rows(mean_loss: float, terms: int, rows: int) -> float:
    """Akaike's estimate."""
    return mean_loss + terms / rows


def prediction_names(encoding: Encoding) -> list[str]:
    return [f"p_{level}" for level in encoding.y_classes.levels]


def predictions(solution: Solution, rows: Rows, design: Floats, alpha: float) -> Floats:
    log_odds = solution.coefficients @ design
    return np.exp(logistic.log_probabilities(log_odds, rows.encoding.y_classes))


def decided(chances: Floats, encoding: Encoding, threshold: float) -> Integers:
    """The likeliest class; of two, the modelled one where its probability passes the threshold."""
    classes = encoding.y_classes
    if len(chances) > 2:
        return np.asarray(chances.argmax(axis=0))
    (modelled,) = classes.parts
    return np.where(chances[modelled] > threshold, modelled, classes.reference)


def probability_band(solution: Solution, rows: Rows, code: int, alpha: float) -> Floats:
    """The lower and upper limits of one class's probability, by Wald on its log odds."""
    assert solution.root is not None
    design, chances = rows.design(), expected(solution, rows)
    others = np.maximum(np.delete(chances, code, axis=0).sum(axis=0), 1e-300)
    parts = rows.encoding.y.parts
    slopes = [np.ones(len(rows)) if part == code else -chances[part] / others for part in parts]
    variance = solution.line_variance(np.vstack([slope * design for slope in slopes]))
    reach = solution.critical_value(alpha) * np.sqrt(variance)
    return np.asarray(special.expit(np.log(chances[code] / others) + np.array([-reach, reach])))
