"""A last row that adds up the others, without being labelled Total."""

import re
from typing import Any

import numpy as np

from regression_core.reading.grid import Grid
from regression_core.reading.log import Log, quoted

_ALL = re.compile(r"(?i)(all|alle|overall|combined)\b.*")


def ends_in_sums(columns: list[Any], rows: Grid, log: Log) -> bool:
    """Whether the last row is to be left out. Unless it is labelled All, it may be chance."""
    figures = [values for values in columns if values.dtype.kind in "if"]
    filled = [values for values in figures if 0 < abs(values[-1]) < np.inf]
    sums = list(filter(_ends_in_sum, filled))
    if sums and _ALL.fullmatch(str(rows.columns[0][-1]).strip()):
        log.leave_out("Summary rows", rows.lines[-1:], lambda _: _last_row(rows))
        return True
    has_no_label = not str(rows.columns[0][-1]).strip() and str(rows.columns[0][0]).strip()
    telling = sum(np.count_nonzero(np.nan_to_num(values)) > 4 for values in sums)
    if telling < max(1 if has_no_label else 2, len(filled) / 2):
        return False
    line, cells = rows.lines[-1], quoted([_last_row(rows)])
    text = f"Line {line}, {cells}, is the sum of the rows above it. Is it a total?"
    outcomes = {"total": f"line {line} is left out", "data": f"line {line} is kept"}
    return log.ask("last-row", None, text, outcomes) == "total"


def _last_row(rows: Grid) -> str:
    return " ".join(map(str, rows.row(len(rows) - 1)))


def _ends_in_sum(values: Any) -> bool:
    with np.errstate(all="ignore"):
        total = values[:-1].sum()
        total = np.nansum(values[:-1]) if np.isnan(total) else total
        is_sum = abs(total - values[-1]) <= 1e-9 * abs(values[-1])
    return bool(is_sum and len(values) > 2)
