"""Whether the rows have an order that means something: a date, a year, or a plain series."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from regression_core.arrays import Floats, Integers
from regression_core.columns.kinds import Labels, is_year, kind_of, values_of
from regression_core.columns.source import Source
from regression_core.modelling.rows import SCREENED, Rows, periods_of
from regression_core.modelling.solution import Solution

LARGEST_UNDATED = 0.1
MOST_COLUMNS = 100
# With no date to vouch for the order, neighbours must be plainly alike: 1 in 1,000 by chance.
PLAIN_CORRELATION, PLAIN_Z = 0.3, 3.1
# One series crosses from a month to the next with an ordinary step, not one of twice the variance.
JUMP = 2


@dataclass(frozen=True, eq=False)
class Order:
    """Each row's time. `column` is None where that is its place in the file."""

    column: str | None
    times: Floats

    def __getitem__(self, which: Integers | slice) -> "Order":
        return Order(self.column, self.times[which])

    def periods(self) -> Integers:
        return periods_of(self.times)


def orders_of(source: Source, solution: Solution, rows: Rows) -> Iterator[Order]:
    """A date or year, best one among the x; then the file's own order, if plainly a series."""
    others = source.frame.iloc[:, :MOST_COLUMNS].drop(columns=solution.mean.y.name, errors="ignore")
    yield from filter(None, [_by_date(others, solution, rows)])
    yield from filter(None, [_as_a_series(others, solution, rows)])


def _by_date(others: pd.DataFrame, solution: Solution, rows: Rows) -> Order | None:
    if x := solution.encoding.time:
        return Order(x.name, rows.x[x.name])
    for name, column in _times(others):
        times = pd.Series(values_of(column)[rows.positions])
        if times.isna().mean() <= LARGEST_UNDATED:
            # A row with no date is taken to have that of its neighbour.
            return Order(name, times.ffill().bfill().to_numpy())
    return None


def _as_a_series(others: pd.DataFrame, solution: Solution, rows: Rows) -> Order | None:
    run = rows[:SCREENED]
    residuals = run.weighted(solution.residuals(run))
    least = max(PLAIN_CORRELATION, PLAIN_Z / np.sqrt(len(run)))
    if autocorrelation(residuals) < least:
        return None
    for x in solution.encoding.numbers:
        if _counts_rows(run.x[x.name]):
            return Order(x.name, rows.x[x.name])
    columns = (_as_numbers(column) for _, column in others.iloc[run.positions].items())
    if _is_sorted(run.y, 0.9) or _is_sorted_by_any([run.y, *columns], residuals, least):
        return None
    return Order(None, rows.positions.astype(float))


def _times(frame: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
    columns = [(str(name), column) for name, column in frame.items()]
    yield from ((name, column) for name, column in columns if column.dtype.kind == "M")
    for name, column in columns:
        if column.dtype.kind in "iuf":
            values = values_of(column.iloc[:: 1 + len(column) // 1_000])
            if len(values := values[np.isfinite(values)]) and is_year(name, values):
                yield name, column


def _as_numbers(column: pd.Series) -> Floats:
    if kind_of(column) == "text":
        return Labels.of(column.astype(str)).codes.astype(float)
    return np.asarray(np.nan_to_num(values_of(column)))


def _is_sorted_by_any(columns: Iterable[Floats], residuals: Floats, least: float) -> bool:
    """Whether a group or a measure that the file is sorted by explains why neighbours are alike."""
    jumps = np.diff(residuals) ** 2
    for column in columns:
        begins = np.diff(column) != 0
        if 0 < begins.sum() < min(len(begins) / 2, 2 * len(np.unique(column))):
            runs = np.append(0, np.cumsum(begins))
            means = np.bincount(runs, residuals) / np.bincount(runs)
            # Many short series, one under another, jump where the next begins.
            are_stacked = runs[-1] > 2 and jumps[begins].mean() > JUMP * jumps[~begins].mean()
            if are_stacked or autocorrelation(residuals - means[runs]) < least:
                return True
        elif not _counts_rows(column) and _is_sorted(column, 1):
            return True
    return False


def _is_sorted(values: Floats, share: float) -> bool:
    """Whether most rows differ from the last, and this share of those steps go one way."""
    up, down = np.sum(values[1:] > values[:-1]), np.sum(values[1:] < values[:-1])
    return bool(up + down >= len(values) / 2 and max(up, down) >= share * (up + down))


def _counts_rows(values: Floats) -> bool:
    """Evenly spaced, give or take the rounding of a twelfth and a few missing rows."""
    steps = np.diff(values)
    usual = np.median(steps)
    return bool(np.all(steps * usual > 0) and np.mean(np.abs(steps / usual - 1) < 0.15) >= 0.9)


def autocorrelation(values: Floats) -> float:
    """At lag 1."""
    values = values - values.mean()
    squares = np.einsum("i,i", values, values)
    return float(np.einsum("i,i", values[1:], values[:-1]) / (squares or 1))
