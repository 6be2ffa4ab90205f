"""Precision, recall, ROC and calibration on the test rows."""

import numpy as np
import pandas as pd

from regression_core.arrays import Flags, Floats, quietly
from regression_core.judging.validation import Validation


@quietly
def by_class(validation: Validation, threshold: float) -> pd.DataFrame:
    """Each class's precision and recall, beside those of always guessing the commonest class."""
    confusion = validation.confusion_at(threshold)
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


def accuracy_at(validation: Validation, threshold: float) -> float:
    confusion = validation.confusion_at(threshold).to_numpy()
    return float(np.trace(confusion) / confusion.sum())


def _modelled(validation: Validation) -> tuple[Floats, Flags]:
    (code,) = validation.fit.encoding.y.parts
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
    return observed_shares(*_modelled(validation), most=10)


def observed_shares(x: Floats, is_it: Flags, most: int = 20) -> pd.DataFrame:
    """In bins of about equal size along x: the mean x, the share of the class, and the rows."""
    bins = int(np.clip(len(x) // 10, 3, most))
    codes = np.searchsorted(np.unique(np.quantile(x, np.arange(1, bins) / bins)), x)
    rows = np.bincount(codes)
    sums = {"x": np.bincount(codes, x), "share": np.bincount(codes, is_it)}
    return pd.DataFrame(sums).div(rows, axis=0).assign(rows=rows)[rows > 0]
