"""A file given back whole, with a prediction beside each row."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from regression_core import progress
from regression_core.columns.source import Source
from regression_core.export.spreadsheets import csv_pieces
from regression_core.export.xlsx import to_xlsx, xlsx_obstacle
from regression_core.modelling.inverse import read_off
from regression_core.modelling.loading import LATEST_DAY
from regression_core.modelling.model import Model
from regression_core.phrases import counted
from regression_core.reading import Style, Table

_REASONS = {
    "missing": "with an x missing",
    "unknown_category": "with a label that the model has not seen",
    "invalid": "that could not be read or used",
}


@dataclass(frozen=True, eq=False)
class ScoredFile:
    """`cells` as they were typed and `predictions`, both indexed by the file's lines."""

    table: Table
    cells: pd.DataFrame
    predictions: pd.DataFrame

    @property
    def counts(self) -> dict[str, int]:
        """How many rows have each status."""
        counts = self.predictions.iloc[:, -1].value_counts(sort=False)
        return {str(status): int(count) for status, count in counts.items() if count}

    @property
    def unpredicted(self) -> pd.Series:
        return self.predictions.iloc[:, -1].isin(_REASONS)

    @property
    def shortfall(self) -> str:
        """How many rows have no prediction, why, and where the first of each kind is."""
        status = self.predictions.iloc[:, -1]
        reasons = "; ".join(
            f"{count:,} {_REASONS[name]} (first on line {status.eq(name).idxmax()})"
            for name, count in self.counts.items()
            if name in _REASONS
        )
        rows = counted(len(status), "row")
        return f"No prediction for {self.unpredicted.sum():,} of {rows}: {reasons}."

    def head(self, rows: int) -> pd.DataFrame:
        return pd.concat([self.predictions.head(rows), self.cells.head(rows).astype("str")], axis=1)

    def csv(self, style: Style | None = None) -> bytes:
        return b"".join(self.csv_pieces(style))

    def csv_pieces(self, style: Style | None = None) -> Iterator[bytes]:
        return csv_pieces(self._whole, style or self.table.style)

    @cached_property
    def xlsx_obstacle(self) -> str | None:
        """Why there can be no workbook, if so."""
        return xlsx_obstacle(self.cells)

    def xlsx(self) -> bytes:
        read = self.table.frame.set_axis(_lines(self.table)).reindex(self.cells.index)
        return to_xlsx(self._whole, read)

    @property
    def _whole(self) -> pd.DataFrame:
        return pd.concat([self.cells, self.predictions], axis=1)


def score(model: Model, table: Table) -> ScoredFile:
    with progress.part(0.05):
        found = model.predict(table := model.stacked(table))
    if "predicted" in found and found["predicted"].dtype.kind in "bi":
        found["predicted"] = found["predicted"].astype(str)
    return _beside(table, found)


def read_file_off(model: Model, table: Table, column: str, weight: float | None) -> ScoredFile:
    """The x for each reading in a column."""
    (x,), found = model.encoding.numbers, read_off(model, Source.of(table).column(column), weight)
    found.loc[found.index.isin(table.strays.get(column, ())), "status"] = "invalid"
    for name in ("x", "lower", "upper") * (x.kind == "date"):
        found[name] = x.shown(found[name].where(found[name].abs() < LATEST_DAY).to_numpy())
    return _beside(table, found.rename(columns={"x": f"estimated_{x.name}"}))


def _lines(table: Table) -> pd.Index:
    return pd.Index(table.lines[table.frame.index], copy=False)


def _beside(table: Table, found: pd.DataFrame) -> ScoredFile:
    """Blank rows come back as `missing`, and lines that could not be read as rows as `invalid`."""
    with progress.part(0.2):
        cells = table.typed()
    found = found.set_axis(_lines(table)).reindex(cells.index)
    unread = found["status"].isna()
    is_blank = cells[unread].astype("str").fillna("").map(str.strip).eq("").all(axis=1)
    found.loc[unread, "status"] = np.where(is_blank, "missing", "invalid")

    def unused(name: str) -> str:
        return unused(f"{name}_new") if name in cells.columns else name

    return ScoredFile(table, cells, found.rename(columns=unused))
