"""A file given back whole, with a prediction beside each row."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from regression_core.export.spreadsheets import to_csv, to_xlsx
from regression_core.modelling.model import Model
from regression_core.reading import Style, Table

_PLAIN_NUMBER = r"\s*-?(0|[1-9]\d{0,14})([.,]\d+)?\s*"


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
        return {status: int(count) for status, count in counts.items() if count}

    def head(self, rows: int) -> pd.DataFrame:
        return pd.concat([self.predictions.head(rows), self.cells.head(rows).astype("str")], axis=1)

    def csv(self, style: Style | None = None) -> bytes:
        return to_csv(pd.concat([self.cells, self.predictions], axis=1), style or self.table.style)

    def xlsx(self) -> bytes:
        """Plainly written numbers become number cells; 007 and 12% stay as they were typed."""
        cells = self.cells.copy()
        for name, numbers in self.table.frame.select_dtypes("number").items():
            if cells[name].dtype == "str":
                read = numbers.set_axis(self.table.lines[numbers.index]).reindex(cells.index)
                is_plain = cells[name].str.fullmatch(_PLAIN_NUMBER) & read.notna()
                cells[name] = cells[name].astype(object).mask(is_plain, read)
        return to_xlsx(pd.concat([cells, self.predictions], axis=1))


def score(model: Model, table: Table) -> ScoredFile:
    """Blank rows come back as `missing`, and lines that could not be read as rows as `invalid`."""
    cells = table.typed()
    found = model.predict(table).set_axis(table.lines[table.frame.index])
    if "predicted" in found and found["predicted"].dtype.kind in "bi":
        found["predicted"] = found["predicted"].astype(str)
    found = found.reindex(cells.index)
    unread = found["status"].isna()
    is_blank = cells[unread].astype("str").fillna("").map(str.strip).eq("").all(axis=1)
    found.loc[unread, "status"] = np.where(is_blank, "missing", "invalid")

    def unused(name: str) -> str:
        return unused(f"{name}_new") if name in cells.columns else name

    return ScoredFile(table, cells, found.rename(columns=unused))
