"""Precision, recall, ROC and calibration on the test rows."""

import numpy as np
import pandas as pd

from regression_core.arrays import Flags, Floats, Integers, quietly, thinned
from regression_core.judging.validation import Validation
from regression_core.modelling.fit import Fit
from regression_core.modelling.variables import Category


@quietly
def by_class(validation: Validation) -> pd.DataFrame:
    """Each class's precision and recall, beside those of always guessing the commonest class."""
    confusion = validation.confusion
    assert confusion is not None
    right, true = np.diagonal(confusion), confusion.sum(axis=1).to_numpy()
    guessed = np.arange(len(true)) == validation.baseline_expected[:, 0].argmax()
    columns = {
        "n": true,
        "precision": right / confusion.sum(axis=0).to_numpy(),
        "recall": right / true,
        "baseline_precision": np.where(guessed, true / true.sum(), np.nan),
        "baseline_recall": guessed * true / true,
    }
    return pd.DataFrame(columns, index=confusion.index)


def _modelled(validation: Validation) -> tuple[Floats, Flags]:
    (code,) = validation.solution.classes.modelled
    return validation.tested.expected[code], validation.tested.rows.y == code


@quietly
def roc(validation: Validation, thresholds: Floats | None = None) -> pd.DataFrame:
    """False and true positive rates at these thresholds, or at up to 300 along the whole curve."""
    chances, is_it = _modelled(validation)
    if thresholds is None:
        steps = np.quantile(chances, np.linspace(0, 1, 300), method="lower")
        thresholds = np.unique(np.append(steps, -1))[::-1]

    def share_above(values: Floats) -> Floats:
        return 1 - np.searchsorted(np.sort(values), thresholds, side="right") / len(values)

    rates = {"false": share_above(chances[~is_it]), "true": share_above(chances[is_it])}
    return pd.DataFrame(rates, index=thresholds.clip(0))


def calibration(validation: Validation) -> pd.DataFrame:
    chances, is_it = _modelled(validation)
    return _means(chances, is_it, _equal_bins(chances, 10))


def shares_along(fit: Fit, name: str, codes: list[int]) -> dict[int, pd.DataFrame]:
    """The share of each of these classes among the fitted rows, in bins of one x."""
    rows = fit.rows.where(fit.encoding[name].admits(fit.rows.x[name]))
    x = rows.x[name]
    bins = x if isinstance(fit.encoding[name], Category) else _equal_bins(x, 20)
    return {code: _means(x, rows.y == code, bins) for code in codes}


def _equal_bins(x: Floats, most: int) -> Integers:
    count = int(np.clip(len(x) // 10, 3, most))
    return np.searchsorted(
        np.unique(np.quantile(thinned(x, 20_000), np.arange(1, count) / count)), x
    )


def _means(x: Floats, share: Floats | Flags, bins: Integers) -> pd.DataFrame:
    rows = np.bincount(bins)
    sums = pd.DataFrame({"x": np.bincount(bins, x), "share": np.bincount(bins, share)})
    return sums.div(rows, axis=0).assign(rows=rows)[rows > 0]
