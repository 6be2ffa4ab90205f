"""A last row that adds up the others, with no label that says so."""

from typing import Any

import numpy as np

from regression_core.reading.grid import Grid
from regression_core.reading.log import Log, quoted


def ends_in_sums(columns: list[Any], rows: Grid, log: Log) -> bool:
    """Whether the last row is to be left out. It may be chance, so the user is asked."""
    figures = [values for values in columns if values.dtype.kind in "if"]
    filled = [values for values in figures if 0 < abs(values[-1]) < np.inf]
    sums = sum(map(_ends_in_sum, filled))
    has_no_label = not str(rows.columns[0][-1]).strip() and str(rows.columns[0][0]).strip()
    if sums < max(1 if has_no_label else 2, len(filled) / 2):
        return False
    line, cells = rows.lines[-1], quoted([" ".join(map(str, rows.row(len(rows) - 1)))])
    text = f"Line {line}, {cells}, is the sum of the rows above it. Is it a total?"
    outcomes = {"total": f"line {line} is left out", "data": f"line {line} is kept"}
    return log.ask("last-row", None, text, outcomes) == "total"


def _ends_in_sum(values: Any) -> bool:
    with np.errstate(all="ignore"):
        total = values[:-1].sum()
        total = np.nansum(values[:-1]) if np.isnan(total) else total
        is_sum = abs(total - values[-1]) <= 1e-9 * abs(values[-1])
    return bool(is_sum and np.count_nonzero(np.nan_to_num(values)) > 4)
