"""The family for a y that is a number."""

from collections.abc import Sequence

import numpy as np

from regression_core.arrays import Floats, sweep
from regression_core.modelling import resistant
from regression_core.modelling.encoding import Encoding
from regression_core.modelling.qr import Factor
from regression_core.modelling.rows import Rows
from regression_core.modelling.solution import Solution
from regression_core.modelling.spec import FamilyName, Spec

NAME: FamilyName = "linear"
LOSS = "rmse"
LEAST_LOSS_SPREAD = 2**0.5


def solve(spec: Spec, blocks: Sequence[Rows], factor: Factor, start: Solution | None) -> Solution:
    if spec.method == "huber":
        return resistant.huber(blocks, factor, start)
    if spec.method == "median_median":
        return resistant.median_median(blocks)
    return least_squares(factor, sum(map(len, blocks)))


def least_squares(factor: Factor, rows: int) -> Solution:
    df = rows - len(factor.kept)
    sd = float(np.sqrt(factor.rss / df))
    return Solution(factor.coefficients()[None], sd * factor.inverse(), df, sd)


def total_squares(factor: Factor, encoding: Encoding) -> float:
    """About the mean; about zero where there is no intercept, as in R."""
    return float(np.sum(factor.whole[encoding.intercept :, -1] ** 2))


def metrics(spec: Spec, rows: Rows, factor: Factor, solution: Solution) -> dict[str, float]:
    def sums(block: Rows) -> tuple[float, float]:
        residuals = block.weighted(solution.residuals(block))
        return float(residuals @ residuals), np.abs(residuals).sum()

    n, terms, intercept = len(rows), len(factor.kept), rows.encoding.intercept
    rss, absolute = np.sum(sweep(sums, rows.blocks()), axis=0)
    total = np.float64(total_squares(factor, rows.encoding))
    f, _, f_p_value = solution.joint_test(factor.kept[intercept:].tolist())
    log_weights = 0 if rows.weights is None else np.log(rows.weights).sum()

    def log_likelihood(squares: float) -> float:
        return float(log_weights - n * (np.log(2 * np.pi * squares / n) + 1)) / 2

    # These rest on the line being the least-squares one.
    own = 1 if spec.method == "least_squares" else np.nan
    likelihood = own * log_likelihood(rss)
    found = {
        "r_squared": 1 - rss / total,
        "adj_r_squared": own * (1 - rss / total * (n - intercept) / (n - terms)),
        "rmse": np.sqrt(rss / n),
        "residual_sd": own * np.sqrt(rss / (n - terms)),
        "mae": absolute / n,
        "mse": rss / n,
        "rss": rss,
        "f": f,
        "f_p_value": f_p_value,
        "log_likelihood": likelihood,
        "aic": 2 * terms - 2 * likelihood,
        "bic": np.log(n) * terms - 2 * likelihood,
        "null_bic": own * (np.log(n) * intercept - 2 * log_likelihood(total)),
    }
    return {"n": n, **{name: float(value) for name, value in found.items()}}


def expected(solution: Solution, rows: Rows) -> Floats:
    return rows.encoding.y_number.unscaled(solution.coefficients[0] @ rows.design())


def baseline(training: Sequence[Rows], rows: int) -> Floats:
    mean = sum(block.y.sum() for block in training) / sum(map(len, training))
    return np.broadcast_to(mean, rows)


def scores(actual: Floats, predicted: Floats) -> dict[str, float]:
    errors, about_mean = actual - predicted, actual - actual.mean()
    rss, total = np.einsum("i,i", errors, errors), np.einsum("i,i", about_mean, about_mean)
    return {
        "n": len(actual),
        "rmse": float(np.sqrt(rss / len(actual))),
        "mae": float(np.abs(errors, out=errors).mean()),
        "r_squared": float(1 - rss / total) if actual.min() < actual.max() else np.nan,
    }


def losses(actual: Floats, predicted: Floats) -> Floats:
    """Each row's share of LOSS, before the mean is taken."""
    return (actual - predicted) ** 2


def loss_as_score(mean_loss: float) -> float:
    return float(np.sqrt(mean_loss))


def fitting_losses(solution: Solution, rows: Rows) -> Floats:
    """What the fit made small: squared errors, weighted and of log y where the fit was."""
    return rows.weighted(solution.residuals(rows)) ** 2


def loss_on_new_rows(mean_loss: float, terms: int, rows: int) -> float:
    """Akaike's final prediction error."""
    return mean_loss * (rows + terms) / (rows - terms)


def prediction_names(encoding: Encoding) -> list[str]:
    return ["predicted", "lower", "upper", "mean_lower", "mean_upper"]


def predictions(solution: Solution, rows: Rows, design: Floats, alpha: float) -> Floats:
    line = solution.coefficients[0] @ design
    variance = solution.line_variance(design)
    scatter = np.nan if solution.residual_sd is None else solution.residual_sd**2
    reach = solution.critical_value(alpha)
    new = reach * np.sqrt(variance + scatter / (1 if rows.weights is None else rows.weights))
    mean = reach * np.sqrt(variance)
    lines = np.array([line, line - new, line + new, line - mean, line + mean])
    return rows.encoding.y_number.unscaled(lines)


def coverage(solution: Solution, rows: Rows, alpha: float) -> float:
    """The share of the rows inside their range for one new y; NaN where the method gives none."""

    def inside(block: Rows) -> int:
        _, lower, upper, *_ = predictions(solution, block, block.design(), alpha)
        return int(np.sum((lower <= block.y) & (block.y <= upper)))

    return np.nan if solution.residual_sd is None else sum(sweep(inside, rows.blocks())) / len(rows)
