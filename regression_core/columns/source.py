"""A Table or a DataFrame, behind one way to ask for a column."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches
from typing import TypeAlias

import numpy as np
import pandas as pd

from regression_core.arrays import Integers
from regression_core.errors import RegressionError
from regression_core.phrases import listed
from regression_core.reading.steps import Step
from regression_core.reading.table import Table

Data: TypeAlias = Table | pd.DataFrame


@dataclass(frozen=True, eq=False)
class Source:
    frame: pd.DataFrame
    table: Table | None

    @classmethod
    def of(cls, data: "Data | Source") -> "Source":
        if isinstance(data, Source):
            return data
        if not isinstance(data, Table | pd.DataFrame):
            raise RegressionError(
                f"The data is a {type(data).__name__}. Give a DataFrame, or the Table that "
                "read_table makes of a file."
            )
        frame, table = (data.frame, data) if isinstance(data, Table) else (data, None)
        # A lazy copy: the caller's later edits do not reach a fit, and no cell is copied now.
        return cls(frame.set_axis(frame.columns.map(str), axis=1), table)

    def column(self, name: str) -> pd.Series:
        if name not in self.frame.columns:
            raise no_such_column(name, self.frame.columns)
        if self.table:
            self.table.require_settled([name])
        column = self.frame[name]
        if isinstance(column, pd.DataFrame):
            raise RegressionError(f"Several columns are called “{name}”. Rename all but one.")
        if isinstance(column.dtype, pd.PeriodDtype):
            return pd.Series(column.dt.to_timestamp())
        if column.dtype == object and pd.api.types.infer_dtype(column).startswith("mixed"):
            # Cells such as lists cannot be counted or matched as they are.
            return column.map(lambda cell: cell if pd.api.types.is_scalar(cell) else str(cell))
        return column.infer_objects()

    def find(self, name: str) -> str | None:
        return among(name, self.frame.columns)

    def made_from(self, name: str) -> frozenset[str]:
        return self.table.made_from.get(name, frozenset()) if self.table else frozenset()

    def take(self, positions: Integers) -> "Source":
        return Source(self.frame.iloc[positions], self.table)

    def sample(self, most: int) -> "Source":
        """Rows drawn at random, in their order, and the same ones each time."""
        rows = len(self.frame)
        return self.take(np.sort(np.random.default_rng(0).choice(rows, min(rows, most), False)))

    @property
    def unit(self) -> str:
        return "Line" if self.table and len(self.table.lines) else "Row"

    def lines(self, positions: Integers) -> pd.Index:
        """The file's own lines for these rows; for a DataFrame, their index labels."""
        labels: pd.Index = self.frame.index[positions]
        if self.table and len(self.table.lines):
            labels = pd.Index(self.table.lines[np.asarray(labels)])
        return labels

    def row_names(self, positions: Integers) -> list[str]:
        """“Line 12”, with the row's first cell where that is text."""
        unit, first = self.unit, self.frame.iloc[:, 0]
        names = [f"{unit} {line}" for line in self.lines(positions).tolist()]
        if first.dtype != "str":
            return names
        labels = first.iloc[positions].fillna("").tolist()
        return [f"{name}  {label[:40]}" for name, label in zip(names, labels, strict=True)]

    @property
    def notices(self) -> tuple[str, ...]:
        return self.table.notices if self.table else ()

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.table.steps if self.table else ()


def among(name: str, names: Collection[str]) -> str | None:
    """This name, or the only one that differs from it just in case and spacing."""
    if name in names:
        return name
    alike = [other for other in names if _bare(other) == _bare(name)]
    return alike[0] if len(alike) == 1 else None


def no_such_column(name: str, names: Collection[str]) -> RegressionError:
    known = {other.lower(): other for other in names}
    close = get_close_matches(name.lower(), known, n=1)
    hint = f"Did you mean “{known[close[0]]}”?" if close else f"The columns are {listed(names)}."
    return RegressionError(f"There is no column “{name}”. {hint}")


def _bare(name: str) -> str:
    return re.sub(r"[\s_.]+", "", name).casefold()
