"""What the residuals say: by row, as classic statistics, and as curves to look at."""

import numpy as np
import pandas as pd
from scipy import special

from regression_core.arrays import Floats, Integers, sweep
from regression_core.cache import cached
from regression_core.modelling.chosen import ChosenFit
from regression_core.modelling.fit import Fit
from regression_core.modelling.means import Numeric
from regression_core.modelling.qr import FULL_LEVERAGE
from regression_core.modelling.rows import Rows

FEWEST_ROWS = 8
ROW_MEASURES = ["leverage", "studentized", "cooks_distance"]


def most_influential(fit: Fit, count: int) -> Integers:
    """Places among the fitted rows, by Cook's distance; a row that alone sets a term is first."""
    rows = row_measures(fit)
    leverage, cooks = rows["leverage"].to_numpy(), rows["cooks_distance"].to_numpy()
    pull = np.where(leverage >= FULL_LEVERAGE, np.inf, np.where(np.isnan(cooks), -1, cooks))
    top = np.argpartition(-pull, min(count, len(pull) - 1))[:count]
    top = top[np.argsort(-pull[top], kind="stable")]
    return np.asarray(top[pull[top] >= 0])


def standardised(residuals: Floats, leverage: Floats, sd: float) -> Floats:
    """R's `rstandard`. NaN for a row that decides a term alone."""
    return residuals / (sd * np.sqrt(np.where(leverage < FULL_LEVERAGE, 1 - leverage, np.nan)))


@cached
def row_measures(fit: Fit) -> pd.DataFrame:
    """Leverage, R's `rstudent` and Cook's distance. The last two belong to least squares."""
    index = fit.source.frame.index[fit.rows.positions]
    if not isinstance(fit.mean, Numeric) or isinstance(fit, ChosenFit):
        return pd.DataFrame(np.nan, index, ROW_MEASURES)
    inverse, df = fit.tangent.factor.inverse(), fit.tangent.residual_df
    terms = inverse.shape[1]
    sd = np.nan if fit.is_exact or fit.method.resists_outliers else fit.tangent.residual_sd

    def of_block(block: Rows) -> Floats:
        jacobian, residuals = fit.solution.linearised(block)
        leverage = jacobian.squared_lengths(inverse.T)
        internal = standardised(residuals, leverage, sd)
        studentized = internal * np.sqrt((df - 1) / np.maximum(df - internal**2, 0))
        return np.array([leverage, studentized, internal**2 * leverage / (terms * (1 - leverage))])

    return pd.DataFrame(fit.sample.by_row(of_block).T, index, ROW_MEASURES, copy=False)


@cached
def classic_tests(fit: Fit) -> dict[str, float]:
    """Kurtosis is 3 for normal errors, as in statsmodels' summary."""
    from statsmodels.stats.stattools import durbin_watson, jarque_bera, omni_normtest

    def omnibus(values: Floats) -> tuple[float, float]:
        return omni_normtest(values) if len(values) >= FEWEST_ROWS else (np.nan, np.nan)

    residuals = fit.rows.weighted(fit.residuals)
    # On one scale, so that fourth powers of very small or large units stay in range.
    scaled = residuals / np.abs(residuals).max()
    shape, both = sweep(lambda test: test(scaled), [jarque_bera, omnibus])
    names = ["jarque_bera", "jarque_bera_p_value", "skew", "kurtosis", "omnibus", "omnibus_p_value"]
    found = dict(zip(names, [*shape, *both], strict=True))
    return {name: float(v) for name, v in {"durbin_watson": durbin_watson(scaled), **found}.items()}


def smoothed(x: Floats, y: Floats) -> pd.DataFrame:
    """A LOWESS curve through all the rows; where they are many, through their means in bins."""
    from statsmodels.nonparametric.smoothers_lowess import lowess

    span = np.ptp(x)
    if len(x) > 1_000 and span:
        edges = np.quantile(x[:: len(x) // 1_000], np.linspace(0, 1, 101)[1:-1])
        bins = np.searchsorted(edges, x)
        rows = np.bincount(bins)
        x, y = (np.bincount(bins, values)[rows > 0] / rows[rows > 0] for values in (x, y))
    if len(np.unique(x)) < FEWEST_ROWS:
        return pd.DataFrame({"x": x[:0], "y": y[:0]})
    with np.errstate(all="ignore"):
        curve = lowess(y, (x - x.min()) / span, frac=0.6, it=0, delta=0.01)
    return pd.DataFrame({"x": curve[:, 0] * span + x.min(), "y": curve[:, 1]})


def normal_quantiles(residuals: Floats) -> pd.DataFrame:
    """A Q-Q plot's points: all of them, or of many the extremes and an even spread between."""
    count = len(residuals)
    edge = special.ndtri(0.5 / count)
    spread = special.ndtr(np.linspace(edge, -edge, 300)) * count
    ranks = np.arange(count) if count <= 500 else np.unique(spread.astype(int))
    seen = (np.sort(residuals)[ranks] - residuals.mean()) / (residuals.std() or 1)
    return pd.DataFrame({"normal": special.ndtri((ranks + 0.5) / count), "seen": seen})
