"""What kind of thing a column holds, and its cells as numbers or as labels."""

import math
import re
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from regression_core.arrays import Floats, Integers, thinned

Kind = Literal["number", "date", "text"]
Label = bool | int | float | str

EPOCH = pd.Timestamp(0).as_unit("s")
DAY = pd.Timedelta(days=1).as_unit("s")
MISSING = -1
MAX_LEVELS = 500
MAX_CLASSES = 20

_YEAR_WORD = re.compile(r"(?<![a-z])(year|yr|jahr|ann[ée]e|a[ñn]o|anno|jaar)(?![a-z])", re.I)
# When a thing was made or born describes it, and is not when it was observed.
_OF_ORIGIN = re.compile(r"built|blt|remod|renovat|birth|born|found|construct|baujahr", re.I)
_YEAR_NAME = re.compile(r"(model[ _.]?)?(year|yr)", re.I)


def kind_of(column: pd.Series) -> Kind:
    if column.dtype.kind in "iufm":
        return "number"
    if column.dtype.kind == "M":
        return "date"
    held = pd.api.types.infer_dtype(column) if column.dtype.kind == "O" else ""
    if held in ("date", "datetime"):
        return "date"
    numbers = ("integer", "floating", "mixed-integer-float", "integer-na", "decimal")
    return "number" if held in numbers else "text"


def numbers_of(column: pd.Series, *, as_date: bool = False) -> Floats:
    """The cells as floats, with dates and durations in days; NaN for a cell of another kind."""
    kind = kind_of(column)
    if kind == ("number" if as_date else "date"):
        return np.full(len(column), np.nan)
    if as_date:
        moments = pd.to_datetime(column, errors="coerce", format="ISO8601", utc=True, cache=False)
        column = moments.dt.tz_localize(None) - EPOCH
    if column.dtype.kind == "m":
        return np.asarray(pd.TimedeltaIndex(column) / DAY)
    if column.dtype.kind not in "iufb":
        column = pd.to_numeric(column.astype(object), errors="coerce")
    return np.asarray(column.astype(float))


def values_of(column: pd.Series) -> Floats:
    """A number or date column, as what it is."""
    return numbers_of(column, as_date=kind_of(column) == "date")


def dates_of(days: Floats | list[float]) -> pd.DatetimeIndex:
    """Days since 1970 as moments, to the millisecond."""
    return pd.DatetimeIndex(np.round(np.asarray(days) * 86_400_000).astype("datetime64[ms]"))


@dataclass(frozen=True, eq=False)
class Labels:
    """A column as its sorted distinct labels, and each row's place among them or MISSING."""

    names: tuple[Label, ...]
    codes: Integers

    @classmethod
    def of(cls, column: pd.Series) -> "Labels":
        codes, distinct = pd.factorize(column)
        found = [_label(cell) for cell in distinct.tolist()]
        if any(isinstance(label, str) for label in found):
            found = [label if label is None else str(label) for label in found]
        names = sorted({label for label in found if label is not None})
        place: dict[Label | None, int] = {label: i for i, label in enumerate(names)}
        places = np.array([*(place.get(label, MISSING) for label in found), MISSING])
        return cls(tuple(names), places[codes])

    def counts(self) -> Integers:
        return np.bincount(self.codes + 1, minlength=len(self.names) + 1)[1:]


def _label(cell: object) -> Label | None:
    if isinstance(cell, str):
        return cell if cell.strip() else None
    if isinstance(cell, np.generic):
        cell = cell.item()
    if isinstance(cell, float):
        return None if not math.isfinite(cell) else int(cell) if cell.is_integer() else cell
    return cell if isinstance(cell, int) else str(cell).removesuffix(" 00:00:00")


def is_identifier(distinct: int, rows: int) -> bool:
    """Whether nearly every row has a label of its own."""
    return distinct > 0.9 * rows


def is_year(name: str, values: Floats) -> bool:
    """Whether these finite numbers are years of observation, by their values and their name."""
    if _OF_ORIGIN.search(name):
        return False
    sample = np.unique(thinned(values, 10_000))
    low, high, whole = sample[0], sample[-1], bool(np.all(sample % 1 == 0))
    if _YEAR_NAME.fullmatch(name) and whole and low >= 0 and high < 100:
        return True
    if _YEAR_WORD.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)):
        return bool(low >= 1000 and high <= 2200)
    if not (whole and low >= 1800 and high <= 2100 and len(sample) > 2):
        return False
    steps = np.diff(sample)
    return bool(np.mean(steps == steps.min()) >= 0.9)
