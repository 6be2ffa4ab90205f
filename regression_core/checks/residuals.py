"""What the residuals say: by row, as classic statistics, and as curves to look at."""

import numpy as np
import pandas as pd
from scipy import special

from regression_core.arrays import Floats, Integers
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
    residuals = fit.rows.weighted(fit.residuals)
    # On one scale, so that fourth powers of very small or large units stay in range.
    scaled = residuals / np.abs(residuals).max()
    steps, centred, n = np.diff(scaled), scaled - scaled.mean(), len(scaled)
    squares = centred * centred
    skew = squares @ centred / n / squares.mean() ** 1.5
    kurtosis = squares @ squares / n / squares.mean() ** 2
    jarque_bera = n / 6 * (skew**2 + (kurtosis - 3) ** 2 / 4)
    omnibus = _omnibus(skew, kurtosis, n) if n >= FEWEST_ROWS else np.nan
    found = {
        "durbin_watson": steps @ steps / (scaled @ scaled),
        "jarque_bera": jarque_bera,
        "jarque_bera_p_value": special.chdtrc(2, jarque_bera),
        "skew": skew,
        "kurtosis": kurtosis,
        "omnibus": omnibus,
        "omnibus_p_value": special.chdtrc(2, omnibus),
    }
    return {name: float(value) for name, value in found.items()}


def _omnibus(skew: float, kurtosis: float, n: float) -> float:
    """D'Agostino and Pearson's K². `scipy.stats` has it, but takes most of a second to import."""
    beta = 3 * (n**2 + 27 * n - 70) * (n + 1) * (n + 3) / ((n - 2) * (n + 5) * (n + 7) * (n + 9))
    w_squared = np.sqrt(2 * (beta - 1)) - 1
    y = skew * np.sqrt((n + 1) * (n + 3) / (6 * (n - 2)))
    of_skew = np.arcsinh(y * np.sqrt((w_squared - 1) / 2)) / np.sqrt(np.log(w_squared) / 2)
    # Anscombe and Glynn's transform, from the kurtosis's own mean, variance and skew.
    variance = 24 * n * (n - 2) * (n - 3) / ((n + 1) ** 2 * (n + 3) * (n + 5))
    x = (kurtosis - 3 * (n - 1) / (n + 1)) / np.sqrt(variance)
    own_skew = 6 * (n**2 - 5 * n + 2) / ((n + 7) * (n + 9))
    own_skew *= np.sqrt(6 * (n + 3) * (n + 5) / (n * (n - 2) * (n - 3)))
    a = 6 + 8 / own_skew * (2 / own_skew + np.sqrt(1 + 4 / own_skew**2))
    root = np.cbrt((1 - 2 / a) / (1 + x * np.sqrt(2 / (a - 4))))
    of_kurtosis = (1 - 2 / (9 * a) - root) / np.sqrt(2 / (9 * a))
    return float(of_skew**2 + of_kurtosis**2)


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
