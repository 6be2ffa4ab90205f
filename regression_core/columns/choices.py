"""Which columns can be y or x."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from regression_core.arrays import thinned
from regression_core.columns.kinds import (
    MAX_LEVELS,
    Kind,
    Label,
    is_identifier,
    is_year,
    kind_of,
    values_of,
)
from regression_core.columns.source import Data, Source

MOST_CODES = 50
MOST_OFFERED = 10_000
_SERIAL_NAME = re.compile(r"(?i:(^|[\W_])(id|index|rownames?|row ?number|no|nr)\.?)$|[a-z]I[Dd]$")


@dataclass(frozen=True)
class Column:
    """`distinct` is exact for text; for many numbers it is counted on a spread of them."""

    name: str
    kind: Kind
    distinct: int
    # Row numbers, serial numbers and labels that nearly every row has its own of.
    names_rows: bool
    is_time: bool = False
    is_held_up: bool = False

    @property
    def is_predictor(self) -> bool:
        too_many = self.kind == "text" and self.distinct > MAX_LEVELS
        return self.distinct > 1 and not (self.names_rows or self.is_held_up or too_many)


def columns_of(data: Data | Source) -> list[Column]:
    source = Source.of(data)
    asked = {question.column for question in source.table.questions} if source.table else set()
    return [
        Column(name, "text", 0, names_rows=False, is_held_up=True)
        if name in asked or None in asked
        else _column(source, name)
        for name in source.frame.columns
    ]


def is_named_as_serial(name: str) -> bool:
    return bool(_SERIAL_NAME.search(name))


def _column(source: Source, name: str) -> Column:
    column = source.column(name)
    if (kind := kind_of(column)) == "text":
        distinct = column.nunique()
        return Column(name, kind, distinct, is_identifier(distinct, column.count()))
    values = values_of(column)
    values = values if np.isfinite(values).all() else values[np.isfinite(values)]
    if not len(values):
        return Column(name, kind, 0, names_rows=False)
    low, high, sample = values.min(), values.max(), thinned(values, 20_000)
    distinct = max(len(np.unique(sample)), 1 + (low < high))
    is_time = kind == "date" or is_year(name, values)
    counts_up = low in (0, 1) and high - low == len(values) - 1 and np.all(np.diff(values) == 1)
    is_serial = is_named_as_serial(name) and np.all(sample % 1 == 0)
    names_rows = kind == "number" and bool(counts_up or is_serial)
    return Column(name, kind, distinct, names_rows, is_time)


def commonest_labels(column: pd.Series) -> list[Label]:
    """Values to pick from: a text column's commonest, or all of a number column that has few."""
    counts = column.value_counts()
    is_continuous = kind_of(column) != "text" and len(counts) > MOST_CODES
    return [] if is_continuous else sorted(counts.index[:MOST_OFFERED].tolist())
