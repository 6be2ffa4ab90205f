"""Columns that stand side by side, put one under another."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from regression_core.columns.kinds import kind_of
from regression_core.columns.making.tables import after, as_table, require_room
from regression_core.columns.source import Data, Source
from regression_core.errors import RegressionError
from regression_core.phrases import counted, joined, listed
from regression_core.reading import Table, read_table
from regression_core.reading.steps import Stacked

MAX_CELLS = 50_000_000
_HOLDS = {"number": "numbers", "date": "dates", "text": "text"}


def stack(data: Data, columns: Iterable[str], names: str = "name", values: str = "value") -> Table:
    """The table with these columns one under another, and the others repeated beside them.

    Parameters
    ----------
    data : Table or DataFrame
    columns : list of str
        Two or more, of one kind. A blank cell gives a row with a gap.
    names, values : str
        What to call the column of their names and that of their cells. Names that are all
        numbers or all dates become so.

    Examples
    --------
    >>> table = rc.read_table(b"land,before,after\\nA,1,3\\nB,2,4\\n")
    >>> rc.stack(table, ["before", "after"], names="when", values="output").frame
      land    when  output
    0    A  before       1
    1    B  before       2
    2    A   after       3
    3    B   after       4
    """
    is_list = isinstance(columns, Iterable) and not isinstance(columns, str)
    step = Stacked(tuple(dict.fromkeys(map(str, columns))) if is_list else (), names, values)
    if len(step.columns) < 2:
        raise RegressionError("Choose two or more columns to stack.")
    table = as_table(data)
    require_room(table, step)
    made = stacked(table, step, as_values(step.columns))
    if later := later_than(step.columns, made.frame.columns):
        return replace(
            made, notices=(*made.notices, f"The stacking stops short of {listed(later, 4)}.")
        )
    return made


def stacked(table: Table, step: Stacked, names: pd.Series) -> Table:
    """`names` has what stands for each of the step's columns."""
    cells, beside = _of_one_kind(Source.of(table), step.columns), _beside(table, step)
    rows, times = len(beside), len(cells)
    if rows * times * (beside.shape[1] + 2) > MAX_CELLS:
        raise RegressionError(
            f"That would make {counted(rows * times)} of {beside.shape[1] + 2:,} columns, and "
            f"the limit is {MAX_CELLS:,} cells. Stack fewer columns, or use a smaller file."
        )
    places = np.tile(np.arange(rows), times)
    frame = beside.iloc[places].reset_index(drop=True)
    frame[step.names] = names.repeat(rows).array
    frame[step.values] = pd.concat(cells, ignore_index=True)

    unread = {name: table.frame.index.isin(labels) for name, labels in table.strays.items()}
    strays = {name: np.flatnonzero(unread[name][places]) for name in beside if name in unread}
    own = [unread.get(name, np.zeros(rows, bool)) for name in step.columns]
    strays[step.values] = np.flatnonzero(np.concatenate(own))
    lines = table.lines[table.frame.index][places] if len(table.lines) else table.lines
    typed = frame.set_axis(lines) if len(lines) else frame
    decision = f"You stacked {listed(step.columns, 4)} into “{step.names}” and “{step.values}”."
    notices = [f"Stacking turned {counted(rows)} into {len(frame):,}: {times:,} from each."]
    units = {table.options.answers.get(f"{name}:unit", "") for name in step.columns} - {""}
    if len(units) > 1:
        notices.append(f"“{step.values}” mixes {listed(sorted(units))}. Convert the columns first.")
    made = replace(table, frame=frame, lines=lines, strays=strays, typed=typed.copy)
    return after(made, step, decision, tuple(notices))


def spanned(data: Data, names: Iterable[str]) -> list[str]:
    """The names, with FIRST:LAST standing for those two columns and all between them."""
    columns, found = list(Source.of(data).frame.columns), []
    for name in names:
        ends = [(name[:i], name[i + 1 :]) for i, sign in enumerate(name) if sign == ":"]
        pair = next((pair for pair in ends if {*pair} <= {*columns}), None)
        if pair and name not in columns:
            first, last = sorted(map(columns.index, pair))
            found += columns[first : last + 1]
        else:
            found.append(name)
    return found


def as_values(names: Sequence[str]) -> pd.Series:
    """As numbers or dates if a file of them would be read so, each as its own and with no doubt."""
    text = pd.Series(names, dtype="str", name="name")
    with suppress(RegressionError):
        read = read_table(text.to_csv(sep="\t", index=False).encode(), separator="\t", header_row=1)
        values = read.frame.iloc[:, 0]
        if not read.questions and kind_of(values) != "text" and values.nunique() == len(names):
            return values
    return text


def pattern_of(name: str) -> str:
    """What 2019 and 2020 share, or T9 and T12."""
    return re.sub(r"\d+", "0", name)


def later_than(own: Sequence[str], names: Iterable[str]) -> list[str]:
    """Where `own` are numbers or dates: the names that carry on from them."""
    patterns = set(map(pattern_of, own))
    alike = [name for name in names if name not in own and pattern_of(name) in patterns]
    if not alike or kind_of(values := as_values([*own, *alike])) == "text":
        return []
    last = values[: len(own)].max()
    return [name for name, value in zip(alike, values[len(own) :], strict=True) if value > last]


def _of_one_kind(source: Source, names: Sequence[str]) -> list[pd.Series]:
    """An empty column takes the kind of the others."""
    columns = [source.column(name) for name in names]
    filled = [column for column in columns if column.notna().any()] or columns[:1]
    examples = {kind_of(column): column.name for column in reversed(filled)}
    if len(examples) > 1:
        holds = joined(f"“{name}” holds {_HOLDS[kind]}" for kind, name in examples.items())
        raise RegressionError(f"Only columns of one kind can be stacked, but {holds}.")
    blank = filled[0].iloc[:0].reset_index(drop=True).reindex(range(len(source.frame)))
    return [column if column.notna().any() else blank for column in columns]


def _beside(table: Table, step: Stacked) -> pd.DataFrame:
    """The other columns, with a DataFrame's index if that names its rows."""
    others, index = table.frame.drop(columns=list(step.columns)), table.frame.index
    is_plain = index.dtype.kind == "i" and index.name is None
    if is_plain or {*index.names} & {*others, *step.makes}:
        return others
    return Source.of(others.reset_index()).frame
