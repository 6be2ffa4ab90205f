"""How one column enters a model: as a number with its powers, or as a category's levels."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regression_core.arrays import Floats, Integers
from regression_core.columns.kinds import MISSING, Label, Labels, dates_of, numbers_of

UNKNOWN = -2


@dataclass(frozen=True)
class Number:
    """A number, or a date in days. The solver sees powers of (value or log − centre) / scale."""

    name: str
    low: float
    high: float
    typical: float
    centre: float
    scale: float
    log: bool
    degree: int
    kind: Literal["number", "year", "date"]

    @property
    def is_time(self) -> bool:
        return self.kind != "number"

    @property
    def label(self) -> str:
        return f"log({self.name})" if self.log else self.name

    @property
    def parts(self) -> range:
        """One design column for each power."""
        return range(1, self.degree + 1)

    def part_name(self, power: int) -> str:
        return self.label if power == 1 else f"{self.label}^{power}"

    def read(self, column: pd.Series) -> Floats:
        return numbers_of(column, as_date=self.kind == "date")

    def shown(self, values: Floats) -> Any:
        """Values as the user knows them: dates as dates."""
        return dates_of(values) if self.kind == "date" else values

    def scaled(self, values: Floats, out: Floats | None = None) -> Floats:
        out = np.subtract(np.log(values) if self.log else values, self.centre, out=out)
        out *= 1 / self.scale
        return out

    def unscaled(self, scaled: Floats) -> Floats:
        values = scaled * self.scale
        values += self.centre
        return np.exp(values, out=values) if self.log else values

    def write(self, values: Floats, out: Floats) -> None:
        self.scaled(values, out[0])
        for power in range(1, self.degree):
            np.multiply(out[power - 1], out[0], out=out[power])


@dataclass(frozen=True)
class Category:
    """Labels, held as places in `levels`. Each level but the reference has a 0/1 column."""

    name: str
    levels: tuple[Label, ...]
    reference: int
    typical: int
    # Without an intercept the first category has a column for every level, as in R.
    complete: bool = False
    kind: Literal["category"] = "category"

    @property
    def parts(self) -> list[int]:
        return [i for i in range(len(self.levels)) if self.complete or i != self.reference]

    def part_name(self, code: int) -> str:
        return f"{self.name}[{self.levels[code]}]"

    def read(self, column: pd.Series) -> Integers:
        return self.recode(Labels.of(column))

    def recode(self, labels: Labels) -> Integers:
        return np.array([*places(labels.names, self.levels), MISSING])[labels.codes]

    def shown(self, codes: Integers) -> Any:
        return np.array(self.levels, dtype=object)[codes]

    def write(self, codes: NDArray[Any], out: Floats) -> None:
        np.equal(codes, np.array(self.parts)[:, None], out=out, casting="unsafe")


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
