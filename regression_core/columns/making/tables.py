"""What adding and stacking share: the Table that they start from, and its free names."""

from dataclasses import replace

import numpy as np

from regression_core.columns.source import Data, Source, among
from regression_core.errors import RegressionError, require
from regression_core.reading import Receipt, Style, Table
from regression_core.reading.options import Options
from regression_core.reading.steps import Stacked, Step

LONGEST_NAME = 200
MAX_STEPS = 100


def as_table(data: Data | Source) -> Table:
    """A DataFrame keeps its index, and has no lines."""
    source = Source.of(data)
    if source.table:
        return replace(source.table, frame=source.frame)
    return Table(
        frame=source.frame,
        lines=np.empty(0, np.int64),
        receipt=Receipt("From a DataFrame."),
        questions=(),
        strays={},
        style=Style(),
        sheets=(),
        typed=source.frame.copy,
        options=Options.checked(),
    )


def every_name(table: Table) -> list[str]:
    """With those that were stacked, which earlier steps may use."""
    stacked = (name for step in table.steps if isinstance(step, Stacked) for name in step.columns)
    return [*table.frame.columns, *stacked]


def require_room(table: Table, step: Step) -> None:
    """A later file's names are matched loosely, so a new one must differ by more than case."""
    if len(table.steps) >= MAX_STEPS:
        raise RegressionError(f"A table takes at most {MAX_STEPS} made columns. Remove some first.")
    taken = every_name(table)
    for name in step.makes:
        require(name, str, "the new column's name")
        if not name.strip() or len(name) > LONGEST_NAME:
            raise RegressionError(f"Give the new column a name, of up to {LONGEST_NAME} letters.")
        if (same := among(name, taken)) is not None:
            raise RegressionError(f"There is already a column “{same}”. Choose another name.")
        taken.append(name)


def after(table: Table, step: Step, decision: str, notices: tuple[str, ...] = ()) -> Table:
    return replace(
        table,
        steps=(*table.steps, step),
        receipt=replace(table.receipt, decisions=(*table.receipt.decisions, decision)),
        notices=(*table.notices, *notices),
    )
