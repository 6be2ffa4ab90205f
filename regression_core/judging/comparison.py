"""Several models of one y, side by side on the same rows and folds."""

from collections.abc import Iterator, Mapping
from functools import reduce

import numpy as np
import pandas as pd

from regression_core.arrays import quietly
from regression_core.errors import RegressionError, require
from regression_core.judging.splits import Order, default_columns
from regression_core.judging.validation import cross_validate
from regression_core.modelling.fit import Fit
from regression_core.modelling.fitting import fit_spec
from regression_core.modelling.means import LogLine


@quietly
def compare(
    fits: Mapping[str, Fit],
    folds: int = 10,
    seed: int = 0,
    *,
    order: Order = None,
    group: str | None = None,
) -> pd.DataFrame:
    """A row for each named fit, refitted on the rows that all of them can use.

    AIC, BIC and the Bayes factor are given for the models whose family, y scale, weights and rows
    are the first's. The last is BIC's approximation against the mean alone, as a power of ten.

    Parameters
    ----------
    fits : dict
        Fits of one y to the same data, each under a name.
    folds, seed, order, group
        As in `cross_validate`.

    Examples
    --------
    >>> tips = plotly.data.tips()
    >>> fits = {x: rc.fit(tips, "tip", [x]) for x in ("total_bill", "size")}
    >>> rc.compare(fits)["cv_rmse"].idxmin()
    'total_bill'
    """
    require(fits, Mapping, "the fits, each under a name,")
    if len({_subject(fit) for fit in fits.values()}) != 1:
        raise RegressionError("Compare models of the same y, fitted to the same data.")
    if order is None and group is None:
        order, group = next(filter(any, map(default_columns, fits.values())), (None, None))
    first, rows = next(iter(fits.values())), {}
    shared, loss = list(on_shared_rows(list(fits.values()))), first.mean.LOSS
    by_fold = [
        cross_validate(fit, folds, seed, order=order or False, group=group) for fit in shared
    ]
    start = max(tested.index[0] for tested in by_fold)
    for name, fit, tested in zip(fits, shared, by_fold, strict=True):
        scores, metrics = tested[loss].loc[start:], fit.metrics
        comparable = 1 if _scale(fit) == _scale(first) else np.nan
        explained = "adj_r_squared" if "adj_r_squared" in metrics else "pseudo_r_squared"
        rows[name] = {
            "n": metrics["n"],
            f"cv_{loss}": scores.mean(),
            "cv_sd": scores.std(),
            **{key: comparable * metrics[key] for key in (explained, "aic", "bic")},
            "log10_bayes_factor": comparable * (metrics["null_bic"] - metrics["bic"]) / np.log(100),
        }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")


def on_shared_rows(fits: list[Fit]) -> Iterator[Fit]:
    """If one has rows that another cannot use, all are made again on the rest, to split alike."""
    shared = reduce(
        lambda a, b: np.intersect1d(a, b, assume_unique=True),
        [fit.usable.positions for fit in fits],
    )
    are_alike = all(len(fit.usable) == len(shared) for fit in fits)
    for fit in fits:
        yield fit if are_alike else fit_spec(fit.source.take(shared), fit.spec)


def _subject(fit: Fit) -> tuple[object, ...]:
    return fit.spec.y, fit.mean.LOSS, len(fit.source.frame)


def _scale(fit: Fit) -> tuple[object, ...]:
    return fit.mean.FAMILY, isinstance(fit.mean, LogLine), fit.spec.weights, set(fit.spec.leave_out)
