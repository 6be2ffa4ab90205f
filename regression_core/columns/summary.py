"""Descriptive statistics for each column, and correlations between them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from regression_core.arrays import Floats, quietly, sweep
from regression_core.columns.association import SAMPLE, explained
from regression_core.columns.kinds import Kind, Label, kind_of, values_of
from regression_core.columns.source import Data, Source

BARS = 24
MOST_CORRELATED = 30


@dataclass(frozen=True)
class Summary:
    """Dates are in days. `bars` is a histogram, or the counts of the commonest labels."""

    name: str
    kind: Kind
    missing: int
    distinct: int = 0
    mode: Label | None = None
    bars: tuple[int, ...] = ()
    mean: float = np.nan
    median: float = np.nan
    sd: float = np.nan
    variance: float = np.nan
    minimum: float = np.nan
    maximum: float = np.nan
    # Beyond 1.5 interquartile ranges from the quartiles.
    outliers: int | None = None


def summarise(data: Data) -> list[Summary]:
    return sweep(_summary, [column for _, column in Source.of(data).frame.items()])


def _summary(column: pd.Series) -> Summary:
    name, kind = str(column.name), kind_of(column)
    if kind == "text":
        counts = column.value_counts()
        top = counts.index[0] if len(counts) and counts.iloc[0] > 1 else None
        bars = tuple(counts.iloc[:BARS].tolist())
        return Summary(name, kind, len(column) - int(counts.sum()), len(counts), top, bars)
    values = values_of(column)
    ordered = np.sort(values[np.isfinite(values)])
    if not (count := len(ordered)):
        return Summary(name, kind, len(column))
    starts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
    repeats = np.diff(starts, append=count)
    first, median, third = (_quantile(ordered, share) for share in (0.25, 0.5, 0.75))
    fence = 1.5 * (third - first)
    variance = float(ordered.var(ddof=1)) if count > 1 else np.nan
    edges = np.linspace(ordered[0], ordered[-1], min(BARS, len(starts)) + 1)[:-1]
    return Summary(
        name,
        kind,
        missing=len(column) - count,
        distinct=len(starts),
        mode=float(ordered[starts[repeats.argmax()]]) if repeats.max() > 1 else None,
        bars=tuple(np.diff(np.searchsorted(ordered, edges), append=count).tolist()),
        mean=float(ordered.mean()),
        median=median,
        sd=variance**0.5,
        variance=variance,
        minimum=float(ordered[0]),
        maximum=float(ordered[-1]),
        outliers=int(np.sum((ordered < first - fence) | (ordered > third + fence))),
    )


def _quantile(ordered: Floats, share: float) -> float:
    """R's default quantile, read off values that are already sorted."""
    below, fraction = divmod(share * (len(ordered) - 1), 1)
    return float(np.quantile(ordered[int(below) : int(below) + 2], fraction))


@quietly
def correlations(data: Data, y: str | None = None) -> pd.DataFrame:
    """Pearson's r between number columns that vary, each pair on its complete rows.

    Of too many, it is y and those that go most closely with it, or with no y the first.
    """
    numbers = Source.of(data).frame.select_dtypes("number")
    varying = numbers.loc[:, numbers.min() < numbers.max()]
    if y in varying and varying.shape[1] > MOST_CORRELATED:
        sample = Source.of(varying).sample(SAMPLE).frame
        target = values_of(sample[y])
        shares = sample.apply(lambda x: np.inf if x.name == y else explained(target, values_of(x)))
        varying = varying.loc[:, shares.rank(method="first", ascending=False) <= MOST_CORRELATED]
    return varying.iloc[:, :MOST_CORRELATED].corr()
