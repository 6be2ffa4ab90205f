"""For errors that carry over in time: the line's variance where the periods' errors are AR(1)
plus fresh noise, averaged over both by the restricted likelihood. The line itself stays."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import fft, special

from regression_core import progress
from regression_core.arrays import Floats, by_size, sweep
from regression_core.modelling.covariances.sandwich import Sandwich
from regression_core.modelling.estimate import Covariance
from regression_core.modelling.order import Order
from regression_core.modelling.rows import MOST_PERIODS, at_random

# A variance a fifth too small makes a 95% interval a 92.6% one.
INFLATION = 1.2
# With fewer periods than this to spare, nothing can be learned about their order.
SPARE_PERIODS = 5
# Evenly spaced in arcsine, which is Jeffreys's prior: half of the weight lies above 0.7.
RHOS = np.sin((np.arange(24) + 0.5) * np.pi / 48)
# The share of the variance that is fresh in each period, and its prior. Without it, a noisy or
# seasonal series passes for one of short memory.
FRESH, FRESH_PRIOR = np.array([0, 0.1, 0.3, 0.55, 0.8]), np.array([4, 1, 1, 1, 1]) / 8
# How much likelier than independent errors these must be. Chance does that about 5% of the time.
ODDS = 2


@dataclass(frozen=True, eq=False)
class _Serial:
    filling: Floats
    df: float
    is_found: bool


def carries_over(sandwich: Sandwich, order: Order) -> bool:
    """Rows from all over show a slow drift. Pooling their dates can hide a short memory, so the
    earliest dates are then also tried one by one."""
    some = at_random(len(order.times))
    screens, dates = [some], np.unique(order.times[some])
    if len(dates) > MOST_PERIODS:
        last = dates[(MOST_PERIODS - 1) * len(some) // len(order.times)]
        screens.append(np.flatnonzero(order.times <= last))
    found = (_serial(replace(sandwich, rows=sandwich.rows[s]), order[s]) for s in screens)
    return any(serial and serial.is_found for serial in found)


def serial_covariance(sandwich: Sandwich, order: Order, least: Floats) -> Covariance:
    """Nothing gets a smaller variance than under the filling `least`."""
    found = _serial(sandwich, order) or _Serial(least, 0, False)
    excess, directions = np.linalg.eigh(least - found.filling)
    filling = found.filling + directions * excess.clip(0) @ directions.T
    return sandwich.filled(filling, "serial", found.df)


def _period_sums(sandwich: Sandwich, order: Order) -> Floats:
    """By period: the rows, the residuals, the basis, and the basis times the residuals."""
    periods, blocks = order.periods(), sandwich.solution.encoding.blocks(sandwich.rows)
    count, by_block = periods.max() + 1, by_size(periods, map(len, blocks))

    def of_block(i: int) -> Floats:
        jacobian, residuals = sandwich.linearised(blocks[i])
        parts = jacobian.between([np.ones(len(residuals)), residuals], []), jacobian * residuals
        return np.vstack([part.summed(by_block[i], count) for part in parts])

    sums = np.asarray(sum(sweep(of_block, range(len(blocks)))))
    return np.vstack([sums[:2], *(sandwich.inverse.T @ half for half in np.split(sums[2:], 2))])


def _serial(sandwich: Sandwich, order: Order) -> _Serial | None:
    """None where there are too few periods to tell."""
    sums = _period_sums(sandwich, order)
    count, (basis, scores) = sums.shape[1], np.split(sums[2:], 2)
    basis, errors = basis / np.sqrt(sums[0]), sums[1] / np.sqrt(sums[0])
    # What varies inside a period is treated as clustered by period. It is zero for a plain series.
    within = scores - basis * errors
    # Cosines make such errors all but independent, each with the variance in `spectra`.
    basis, errors = (np.asarray(fft.dct(v, norm="ortho"), float) for v in (basis, errors))
    _, lengths, spanned = np.linalg.svd(basis, full_matrices=False)
    spanned = spanned[lengths > 1e-7]
    errors, df = errors - spanned @ errors @ spanned, count - len(spanned)
    if df < SPARE_PERIODS or not np.linalg.norm(errors) > 1e-7 * sandwich.sd:
        return None
    spectra = _spectra(count)
    gains = _restricted_likelihoods(spectra, np.vstack([spanned, errors / np.linalg.norm(errors)]))
    gains += np.log(np.repeat(FRESH_PRIOR, len(RHOS)) / len(RHOS))
    weights = special.softmax(gains)
    # Each model is scaled to the residuals' size. Scaling it to their steps misses a steady drift.
    expected = spectra * (1 - np.sum(spanned**2, axis=0))
    totals = expected.sum(axis=1)
    spectrum = errors @ errors * (weights / totals) @ spectra
    # Satterthwaite's degrees of freedom for that size: about 5 for a random walk of any length.
    effective = 1 / (weights @ (np.sum(expected**2, axis=1) / totals**2))
    matters = spectrum[:3].mean() > INFLATION * spectrum.mean()
    is_found = bool(matters and special.logsumexp(gains) > np.log(ODDS))
    filling = basis * spectrum @ basis.T + within @ within.T
    return _Serial(filling, float(min(effective, df)), is_found)


def _restricted_likelihoods(spectra: Floats, known: Floats) -> Floats:
    """The log of each model's, over that of independent errors. The orthonormal lines of `known`
    are those that the terms span, and then the errors.

    A determinant over those lines gives one over the remaining lines, so the fewer are used.
    """

    def log_pivots(lines: Floats, variances: Floats) -> Floats:
        scaled = (lines * own for own in progress.steps(np.sqrt(variances), 0.3))
        return np.log([np.diag(np.linalg.cholesky(own @ own.T)) for own in scaled])

    terms, df = len(known) - 1, known.shape[1] - len(known) + 1
    if terms > df:
        logs = log_pivots(np.linalg.qr(known.T, "complete")[0].T[terms:][::-1], spectra)
        return np.asarray(df * logs[:, -1] - logs.sum(axis=1))
    logs = log_pivots(known, 1 / spectra)
    return np.asarray(-np.log(spectra).sum(axis=1) / 2 - logs @ np.append(np.ones(terms), df))


def _spectra(count: int) -> Floats:
    """A line for each model: the variance that it gives each cosine."""
    rho, fresh = RHOS[:, None], FRESH[:, None, None]
    spectra = 1 / (1 + rho**2 - 2 * rho * np.cos(np.pi * np.arange(count) / count))
    # Uneven periods keep the intercept from absorbing the level, which must not rule out a walk.
    spectra[:, 0] = spectra[:, 1]
    spectra /= spectra.mean(axis=1, keepdims=True)
    return np.asarray((fresh + (1 - fresh) * spectra).reshape(-1, count))
