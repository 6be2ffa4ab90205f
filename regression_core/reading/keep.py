"""Leaving rows out by a column's range or labels."""

from dataclasses import dataclass, replace
from datetime import datetime
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from regression_core.errors import RegressionError
from regression_core.phrases import counted
from regression_core.reading.log import quoted
from regression_core.reading.table import Table


@dataclass(frozen=True)
class Keep:
    """The rows from `low` to `high`, inclusive, without these labels. Blank cells stay."""

    column: str
    low: float | str | None = None
    high: float | str | None = None
    without: tuple[str | float, ...] = ()

    def __post_init__(self) -> None:
        # Plain Python values keep it hashable, and its repr fit for a script.
        labels = [self.without] if np.isscalar(self.without) else self.without
        object.__setattr__(self, "without", tuple(map(_plain, labels)))
        for name, endless in (("low", -np.inf), ("high", np.inf)):
            bound = _plain(getattr(self, name))
            object.__setattr__(self, name, None if bound == endless else bound)


def keep_rows(table: Table, *keeps: Keep) -> Table:
    """The rows that pass every filter, under their old index labels.

    Parameters
    ----------
    table : Table
    *keeps : Keep
        Each a column with a range to keep, or labels to leave out.

    Examples
    --------
    >>> table = rc.read_table(b"dose,response\\n1,2.1\\n2,3.9\\n3,6.2\\n")
    >>> rc.keep_rows(table, rc.Keep("dose", low=2)).notices
    ('You left out 1 row where “dose” is below 2.',)
    """
    frame, notices = table.frame, list(table.notices)
    for keep in keeps:
        if keep.column not in frame.columns:
            raise RegressionError(f"There is no column “{keep.column}” to choose rows by.")
        table.require_settled([keep.column])
        unwanted = _unwanted(frame[keep.column], keep)
        if unwanted.any():
            notices.append(
                f"You left out {counted(int(unwanted.sum()), 'row')} where “{keep.column}” is "
                f"{_reason(keep)}."
            )
            frame = frame[~unwanted]
    if frame.empty:
        raise RegressionError("The filters leave no rows. Widen a range or keep more labels.")
    if frame is table.frame:
        return table
    strays = {name: rows[np.isin(rows, frame.index)] for name, rows in table.strays.items()}
    return replace(table, frame=frame, strays=strays, notices=tuple(notices))


def _plain(value: Any) -> Any:
    if hasattr(value, "isoformat"):
        return value.isoformat()
    return value.item() if isinstance(value, np.generic) else value


def _unwanted(cells: pd.Series, keep: Keep) -> pd.Series:
    is_text = cells.dtype.kind not in "ifM"
    if is_text and (keep.low, keep.high) != (None, None):
        raise RegressionError(f"“{keep.column}” is text, so it has no range. Leave out labels.")
    unwanted = cells.isin([str(x) if is_text else _value(x, cells) for x in keep.without])
    if keep.low is not None:
        unwanted |= cells < _value(keep.low, cells)
    if keep.high is not None:
        # A last day with no time includes the whole of that day.
        is_day = cells.dtype.kind == "M" and ":" not in str(keep.high)
        unwanted |= (cells.dt.normalize() if is_day else cells) > _value(keep.high, cells)
    return unwanted


def _value(given: Any, cells: pd.Series) -> Any:
    is_date = cells.dtype.kind == "M"
    try:
        if is_date:
            return pd.Timestamp(datetime.fromisoformat(given)).tz_localize(None)
        return given if isinstance(given, Real) else float(given)
    except (TypeError, ValueError):
        wanted = "a date such as 2024-01-31" if is_date else "a number"
        raise RegressionError(f"For “{cells.name}”, give {wanted}, not “{given}”.") from None


def _reason(keep: Keep) -> str:
    reasons = [
        f"{side} {bound:.15g}" if isinstance(bound, Real) else f"{moment} {bound}"
        for side, moment, bound in (("below", "before", keep.low), ("above", "after", keep.high))
        if bound is not None
    ]
    if keep.without:
        reasons.append(quoted(keep.without, 8) + (" and others" if len(keep.without) > 8 else ""))
    return " or ".join(reasons)
