"""What a model knows of a column: how its cells are read, and which values it has seen."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from regression_core.arrays import Flags, Floats, Integers, thinned
from regression_core.columns.kinds import (
    MAX_LEVELS,
    MISSING,
    Label,
    Labels,
    dates_of,
    is_year,
    numbers_of,
)
from regression_core.columns.ordering import natural_order
from regression_core.errors import RegressionError
from regression_core.modelling.spacing import Spacing

UNKNOWN = -2
MAX_PERIODS, LAST_DAY = 10_000, 2_932_896


@dataclass(frozen=True)
class Number:
    """A number, or a date in days. With `log`, the model works on its logarithm."""

    name: str
    low: float
    high: float
    typical: float
    log: bool
    kind: Literal["number", "year", "date"]
    spacing: Spacing | None = None

    @classmethod
    def of(cls, name: str, values: Floats, *, is_date: bool, log: bool = False) -> "Number":
        """From some finite values."""
        typical = float(np.quantile(thinned(values, 10_001), 0.5, method="lower"))
        kind: Any = "date" if is_date else "year" if is_year(name, values) else "number"
        return cls(name, float(values.min()), float(values.max()), typical, log, kind)

    @property
    def is_time(self) -> bool:
        return self.kind != "number"

    @property
    def label(self) -> str:
        return f"log({self.name})" if self.log else self.name

    @property
    def wild_beyond(self) -> tuple[float, float]:
        """The fitted range, with its whole width added on either side."""
        return 2 * self.low - self.high, 2 * self.high - self.low

    def read(self, column: pd.Series) -> Floats:
        return numbers_of(column, as_date=self.kind == "date")

    def shown(self, values: Floats) -> Any:
        """Values as the user knows them: dates as dates."""
        return dates_of(values) if self.kind == "date" else values

    def following(self, periods: int) -> pd.Index:
        """Of a time that has a spacing: its next values, as the user knows them."""
        if not isinstance(periods, int | np.integer) or not 1 <= periods <= MAX_PERIODS:
            raise RegressionError(f"Give a whole number of periods, from 1 to {MAX_PERIODS:,}.")
        assert self.spacing
        times = self.spacing.times(np.arange(1, periods + 1))
        if times[-1] > LAST_DAY:
            raise RegressionError("That goes past the year 9999. Ask for fewer periods.")
        if self.kind == "date":
            return dates_of(times).rename(self.name)
        return pd.Index(times if np.any(times % 1) else times.astype(int), name=self.name)

    def transformed(self, values: Any) -> Floats:
        return np.log(values) if self.log else np.asarray(values)

    def untransformed(self, values: Floats) -> Floats:
        return np.exp(values) if self.log else values

    def admits(self, values: Any) -> Flags:
        return np.asarray(np.isfinite(self.transformed(values)))


@dataclass(frozen=True, kw_only=True)
class Decades(Number):
    """A number that is drawn on a logarithmic axis, where 0 stands at `zero`."""

    zero: float


@dataclass(frozen=True)
class Category:
    """Labels, held as places in `levels`, which are in the order that they are shown in."""

    name: str
    levels: tuple[Label, ...]
    typical: int
    kind: Literal["category"] = "category"

    @classmethod
    def of(cls, name: str, labels: Labels, *, as_sorted: bool = False) -> "Category":
        """With the labels that occur, or the commonest of too many."""
        counts = labels.counts()
        kept = np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), MAX_LEVELS)]
        levels = [labels.names[place] for place in np.sort(kept)]
        levels = levels if as_sorted else [levels[place] for place in natural_order(levels)]
        return cls(name, tuple(levels), levels.index(labels.names[kept[0]]))

    @cached_property
    def sorted_codes(self) -> list[int]:
        """The order of R's factors, which the terms follow so that the two agree."""
        keys = [(isinstance(level, str), level) for level in self.levels]
        return sorted(range(len(keys)), key=keys.__getitem__)

    def read(self, column: pd.Series) -> Integers:
        return self.recode(Labels.of(column))

    def recode(self, labels: Labels) -> Integers:
        return np.array([*places(labels.names, self.levels), MISSING])[labels.codes]

    def shown(self, codes: Integers) -> Any:
        return np.array(self.levels, dtype=object)[codes]

    def admits(self, codes: Any) -> Flags:
        return np.asarray(codes >= 0)


Variable = Number | Category


def places(labels: tuple[Label, ...], levels: tuple[Label, ...]) -> list[int]:
    """Where each label stands among the levels, or UNKNOWN.

    Next month's file may say MALE for Male or 1.0 for 1, so a label that is not a level as it
    stands is matched loosely, unless that could mean two levels.
    """
    exact = {str(level): i for i, level in enumerate(levels)}
    keys = [_loosely(level) for level in levels]
    repeats = Counter(keys)
    loose = {key: i for i, key in enumerate(keys) if repeats[key] == 1}
    return [exact.get(str(label), loose.get(_loosely(label), UNKNOWN)) for label in labels]


def _loosely(label: Label) -> float | str:
    text = str(label).strip().casefold()
    try:
        number = float({"true": "1", "false": "0"}.get(text, text))
    except ValueError:
        return text
    # Long codes that differ only past a float's digits are different labels.
    return number if math.fabs(number) < 2**53 else text
