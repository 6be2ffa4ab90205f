"""A few rows that show what a step made."""

from dataclasses import replace

import numpy as np

from regression_core.reading import Table
from regression_core.reading.steps import Added

ROWS = 4
MOST_BESIDE = 4


def glimpse(table: Table) -> Table:
    """The last step's columns, beside those that explain them, in rows that have a value."""
    step, frame = table.steps[-1], table.frame
    filled = np.flatnonzero(frame[step.makes[-1]].notna())
    rows = filled if len(filled) else np.arange(len(frame))
    if isinstance(step, Added):
        beside = [name for name in frame.columns if name in table.made_from[step.name]]
    else:
        beside, rows = list(frame.columns[:-2][:1]), rows[:: max(1, (len(rows) - 1) // (ROWS - 1))]
    return replace(table, frame=frame.iloc[rows[:ROWS]][[*beside[:MOST_BESIDE], *step.makes]])
