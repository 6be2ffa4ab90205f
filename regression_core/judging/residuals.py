"""What the residuals say: by row, as classic statistics, and through added regressions."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from regression_core.arrays import Floats, Integers, sweep
from regression_core.modelling.fit import Fit
from regression_core.modelling.qr import Factor, merge, r_factor
from regression_core.modelling.robust_errors import FULL_LEVERAGE
from regression_core.modelling.rows import Rows, by_row, squared_lengths
from regression_core.modelling.variables import Number

FEWEST_ROWS = 8
ROW_MEASURES = ["leverage", "studentized", "cooks_distance"]


def row_measures(fit: Fit) -> pd.DataFrame:
    """Leverage, R's `rstudent` and Cook's distance. The last two belong to least squares."""
    return fit.remember("row measures", lambda: _row_measures(fit))


def most_influential(fit: Fit, count: int) -> Integers:
    """Places among the fitted rows, by Cook's distance; a row that alone sets a term is first."""
    rows = row_measures(fit)
    leverage, cooks = rows["leverage"].to_numpy(), rows["cooks_distance"].to_numpy()
    pull = np.where(leverage >= FULL_LEVERAGE, np.inf, np.where(np.isnan(cooks), -1, cooks))
    top = np.argpartition(-pull, min(count, len(pull) - 1))[:count]
    top = top[np.argsort(-pull[top], kind="stable")]
    return np.asarray(top[pull[top] >= 0])


def _row_measures(fit: Fit) -> pd.DataFrame:
    index = fit.source.frame.index[fit.rows.positions]
    if not isinstance(fit.encoding.y, Number):
        return pd.DataFrame(np.nan, index, ROW_MEASURES)
    inverse, terms = fit.factor.inverse(), len(fit.factor.kept)
    df = len(fit.rows) - terms
    sd = np.nan if fit.is_exact else fit.solution.residual_sd or np.nan

    def of_block(block: Rows) -> Floats:
        design = block.design()
        leverage = squared_lengths(inverse.T @ block.weighted(design))
        room = np.where(leverage < FULL_LEVERAGE, 1 - leverage, np.nan)
        residuals = block.weighted(block.target() - fit.solution.coefficients[0] @ design)
        standardised = residuals / (sd * np.sqrt(room))
        studentized = standardised * np.sqrt((df - 1) / np.maximum(df - standardised**2, 0))
        return np.array([leverage, studentized, standardised**2 * leverage / (terms * room)])

    return pd.DataFrame(by_row(of_block, fit.rows.blocks()).T, index, ROW_MEASURES, copy=False)


def classic_tests(residuals: Floats) -> dict[str, float]:
    """Kurtosis is 3 for normal errors, as in statsmodels' summary."""
    from statsmodels.stats.stattools import durbin_watson, jarque_bera, omni_normtest

    def omnibus(values: Floats) -> tuple[float, float]:
        return omni_normtest(values) if len(values) >= FEWEST_ROWS else (np.nan, np.nan)

    # On one scale, so that fourth powers of very small or large units stay in range.
    scaled = residuals / np.abs(residuals).max()
    shape, both = sweep(lambda test: test(scaled), [jarque_bera, omnibus])
    names = ["jarque_bera", "jarque_bera_p_value", "skew", "kurtosis", "omnibus", "omnibus_p_value"]
    found = dict(zip(names, [*shape, *both], strict=True))
    return {name: float(v) for name, v in {"durbin_watson": durbin_watson(scaled), **found}.items()}


@dataclass(frozen=True)
class Spread:
    """Koenker's Breusch-Pagan test. `variation` is the fitted variances' SD over their mean."""

    statistic: float
    p_value: float
    variation: float


def spread_test(fit: Fit) -> Spread:
    intercept, rows, rmse = fit.encoding.intercept, len(fit.rows), fit.metrics["rmse"]

    def columns(block: Rows) -> Floats:
        design = block.design(spare=1)
        residuals = block.target() - fit.solution.coefficients[0] @ design[:-1]
        design[-1] = (block.weighted(residuals) / rmse) ** 2
        return design if intercept else np.vstack([np.ones(len(block)), design])

    factor = _regression(fit, columns)
    explained = np.sum(factor.projected_y[1:] ** 2)
    statistic = rows * explained / (explained + factor.rss)
    p_value = special.chdtrc(len(factor.kept) - 1, statistic)
    return Spread(float(statistic), float(p_value), float(np.sqrt(explained / rows)))


@dataclass(frozen=True)
class Bend:
    """What added powers explain of the RSS, and the x whose next power explains most."""

    share: float
    p_value: float
    column: str


def bend_test(fit: Fit) -> Bend | None:
    """Add each number's next power and, to a model with no curve, the fit's square and cube."""
    encoding, width, line = fit.encoding, fit.factor.width, fit.solution.coefficients[0]
    numbers = encoding.numbers
    if not numbers:
        return None
    of_fit = 0 if fit.spec.degree else 2
    slopes = np.where(np.arange(width) < encoding.intercept, 0, line)
    slopes /= np.abs(slopes).sum() or 1

    def columns(block: Rows) -> Floats:
        design = block.design(spare=len(numbers) + of_fit + 1)
        for column, number in enumerate(numbers, width):
            span = encoding.spans[number.name]
            np.multiply(design[span[0]], design[span[-1]], out=design[column])
        if of_fit:
            fitted = slopes @ design[:width]
            design[-3] = fitted * fitted
            design[-2] = design[-3] * fitted
        design[-1] = block.target()
        return block.weighted(design)

    factor = _regression(fit, columns)
    added = factor.kept >= width
    df = len(fit.rows) - len(factor.kept)
    if not added.any() or df < 2:
        return None
    explained = np.sum(factor.projected_y[added] ** 2)
    p_value = special.fdtrc(
        added.sum(), df, explained / added.sum() / (factor.rss / np.float64(df))
    )
    own = fit.factor.kept
    left = merge([factor.whole[:, [*own, *range(width, width + len(numbers)), -1]]])[len(own) :]
    powers, residual = left[:, len(own) : -1], left[:, -1]
    is_new = np.isin(np.arange(len(numbers)) + width, factor.kept)
    gains = np.where(is_new, (residual @ powers) ** 2 / squared_lengths(powers), -1)
    share = explained / (explained + factor.rss)
    return Bend(float(share), float(p_value), numbers[int(gains.argmax())].name)


def _regression(fit: Fit, columns: Callable[[Rows], Floats]) -> Factor:
    return Factor.of(merge(sweep(lambda block: r_factor(columns(block)), fit.rows.blocks())))


def smoothed(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """A LOWESS curve through all the rows; where they are many, through their means in bins."""
    from statsmodels.nonparametric.smoothers_lowess import lowess

    span = np.ptp(x)
    if len(x) > 1_000 and span:
        edges = np.quantile(x[:: len(x) // 1_000], np.linspace(0, 1, 101)[1:-1])
        bins = np.searchsorted(edges, x)
        rows = np.bincount(bins)
        x, y = (np.bincount(bins, values)[rows > 0] / rows[rows > 0] for values in (x, y))
    if len(np.unique(x)) < FEWEST_ROWS:
        return x[:0], y[:0]
    with np.errstate(all="ignore"):
        curve = lowess(y, (x - x.min()) / span, frac=0.6, it=0, delta=0.01)
    return curve[:, 0] * span + x.min(), curve[:, 1]


def normal_quantiles(residuals: Floats) -> tuple[Floats, Floats]:
    """A Q-Q plot's points: all of them, or of many the extremes and an even spread between."""
    count = len(residuals)
    edge = special.ndtri(0.5 / count)
    spread = special.ndtr(np.linspace(edge, -edge, 300)) * count
    ranks = np.arange(count) if count <= 500 else np.unique(spread.astype(int))
    standardised = (np.sort(residuals)[ranks] - residuals.mean()) / (residuals.std() or 1)
    return special.ndtri((ranks + 0.5) / count), standardised
