"""A table's columns, summarised for reading."""

import re

import numpy as np
import pandas as pd

from regression_core.columns.summary import Summary
from regression_core.reading import Table
from regression_core.wording.numbers import ABSENT, date, number

PREVIEW_ROWS, PREVIEW_COLUMNS = 100, 200
# Beyond this, a number has an exponent.
LONGEST_NUMBER = 25


def column_label(table: Table, name: str) -> str:
    """A column's name; where the file gave it none, with its first cell to know it by."""
    if not re.fullmatch(r"column \d+", name):
        return name
    first = (column := table.frame[name]).first_valid_index()
    return name if first is None else f"{name} ({str(column.loc[first])[:20]}, …)"


def preview_table(table: Table) -> pd.DataFrame:
    """The first rows by their line, with no time shown where all are at midnight."""
    head = table.frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
    dates = head.select_dtypes("datetime").astype("str")
    return head.assign(**dates).set_axis(pd.Index(table.lines[head.index], name="Line"))


def number_lengths(shown: pd.DataFrame) -> dict[str, int]:
    """For each column of numbers, the characters that its longest number or its name needs."""
    return {
        str(name): min(max(map(len, [str(name), *map(_in_full, column)])), LONGEST_NUMBER)
        for name, column in shown.select_dtypes("number").items()
    }


def _in_full(value: float) -> str:
    return np.format_float_positional(value, trim="-")


def summary_table(summaries: list[Summary]) -> pd.DataFrame:
    return pd.DataFrame(map(_row, summaries)).set_index("Column")


def summary_figures(summaries: list[Summary]) -> pd.DataFrame:
    """The same at full precision, with dates in days since 1970."""
    return pd.DataFrame(summaries).drop(columns="bars")


def _row(column: Summary) -> dict[str, object]:
    def place(value: float) -> str:
        if column.kind == "date" and value == value:
            return date(value // 1 if column.maximum - column.minimum > 60 else value)
        return number(value, within=column.sd)

    days = " days" if column.kind == "date" else ""
    mode = column.mode
    return {
        "Column": column.name,
        "Type": column.kind,
        "Distribution": list(column.bars),
        "Missing": f"{column.missing:,}",
        "Distinct": f"{column.distinct:,}",
        "Mean": place(column.mean),
        "Median": place(column.median),
        "Mode": ABSENT if mode is None else place(mode) if isinstance(mode, float) else str(mode),
        "SD": number(column.sd) + days,
        "Variance": number(column.variance) + (days and " days²"),
        "Minimum": place(column.minimum),
        "Maximum": place(column.maximum),
        "Outliers": ABSENT if column.outliers is None else f"{column.outliers:,}",
    }
