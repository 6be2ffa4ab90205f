"""Example data: the public sets that statsmodels and Plotly ship, and one that is made up."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

import numpy as np
import pandas as pd

from regression_core.figures.thumbnail import thumbnail


@dataclass(frozen=True)
class Example:
    title: str
    shows: str
    source: str
    file_name: str
    y: str
    x: tuple[str, ...]
    frame: Callable[[], pd.DataFrame]

    def content(self) -> bytes:
        """As a file, so that it is read and exported like any other."""
        return self.frame().to_csv(index=False).encode()

    def picture(self) -> str:
        rows = self.frame()
        return thumbnail(rows[self.x[0]], rows[self.y])


def _statsmodels(name: str) -> pd.DataFrame:
    return pd.DataFrame(import_module(f"statsmodels.datasets.{name}").load_pandas().data)


def _standards() -> pd.DataFrame:
    dose = np.repeat([0, 0.1, 0.3, 1, 3, 10, 30, 100, 300], 3)
    signal = 0.15 + 2.2 * dose**1.2 / (6**1.2 + dose**1.2)
    noise = np.random.default_rng(0).normal(0, 0.04, len(dose))
    return pd.DataFrame({"dose": dose, "signal": (signal + noise).round(3)})


def _turnover() -> pd.DataFrame:
    rows = _statsmodels("elec_equip").set_axis(["turnover"], axis=1).reset_index(names="month")
    return rows[rows["month"] >= "2010"]


EXAMPLES = [
    Example(
        "Poverty and murder",
        "One stray state.",
        "US Statistical Abstract.",
        "statecrime.csv",
        "murder",
        ("poverty",),
        lambda: _statsmodels("statecrime").reset_index(),
    ),
    Example(
        "Income and food",
        "Widening scatter.",
        "Ernst Engel (1857).",
        "engel.csv",
        "foodexp",
        ("income",),
        lambda: _statsmodels("engel"),
    ),
    Example(
        "Carbon dioxide",
        "A long trend.",
        "Keeling and Whorf (2004).",
        "co2.csv",
        "co2",
        ("date",),
        lambda: _statsmodels("co2").reset_index(names="date"),
    ),
    Example(
        "Monthly sales",
        "A season to forecast.",
        "Eurostat.",
        "turnover.csv",
        "turnover",
        ("month",),
        _turnover,
    ),
    Example(
        "A standard curve",
        "No line fits.",
        "Made up.",
        "standards.csv",
        "signal",
        ("dose",),
        _standards,
    ),
    Example(
        "Iris species",
        "Three classes.",
        "Anderson, in Fisher (1936).",
        "iris.csv",
        "species",
        ("sepal_length",),
        lambda: import_module("plotly.data").iris().drop(columns="species_id"),
    ),
]
