"""How much one column says about another, whatever their kinds."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regression_core.arrays import Flags
from regression_core.columns.kinds import MISSING, Labels, kind_of, values_of

# Floats for numbers and dates, and integer codes for labels.
Cells = NDArray[Any]
# Rows enough to tell which columns go together.
SAMPLE = 2_000


def cells_of(column: pd.Series, *, as_labels: bool = False) -> Cells:
    return Labels.of(column).codes if as_labels or kind_of(column) == "text" else values_of(column)


def are_labels(cells: Cells) -> bool:
    return cells.dtype.kind == "i"


def present(cells: Cells) -> Flags:
    return np.asarray(cells != MISSING if are_labels(cells) else np.isfinite(cells))


def ranks(cells: Cells) -> Cells:
    """On these, a logarithm or any other rising function of a number is that number again."""
    return cells if are_labels(cells) else pd.Series(cells).rank().to_numpy()


def explained(y: Cells, x: Cells) -> float:
    """Adjusted R², on the rows that have both. Classes count as their indicators."""
    both = present(y) & present(x)
    if (rows := int(both.sum())) < 3:
        return 0.0
    y, x = y[both], x[both]
    lines = (y == np.unique(y)[:, None]) if are_labels(y) else y[None]
    lines = lines - lines.mean(axis=1, keepdims=True)
    if are_labels(x):
        counts = np.bincount(x)
        sums, terms = np.array([np.bincount(x, line) for line in lines]), int(np.sum(counts > 0))
        between = np.sum(sums**2 / counts.clip(1))
    else:
        x, terms = x - x.mean(), 2
        between = np.sum((lines @ x) ** 2) / (x @ x)
    share = 1 - (1 - between / np.sum(lines**2)) * (rows - 1) / (rows - terms)
    return float(share) if np.isfinite(share) else 0.0
