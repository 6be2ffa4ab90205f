"""A column made by a formula."""

from dataclasses import replace

import numpy as np
import pandas as pd

from regression_core.columns.kinds import MISSING, Labels
from regression_core.columns.making.evaluating import as_kind, evaluate, kind_in_formulas
from regression_core.columns.making.parsing import parse
from regression_core.columns.making.tables import after, as_table, require_room
from regression_core.columns.making.tree import GAP, leaves
from regression_core.columns.source import Data, Source
from regression_core.errors import require
from regression_core.phrases import counted, joined
from regression_core.reading import Table
from regression_core.reading.steps import Added


def add_column(data: Data, name: str, formula: str) -> Table:
    """The table with one more column. A model that is fitted on it makes that column itself.

    Parameters
    ----------
    data : Table or DataFrame
    name : str
    formula : str
        As in a spreadsheet, with names bare or in square brackets. It is never executed. A gap
        or a division by zero gives a gap.

    Examples
    --------
    >>> table = rc.read_table(b"unit price,n\\n2.5,4\\n9,1\\n")
    >>> rc.add_column(table, "cost", "round([unit price] * n)").frame["cost"].tolist()
    [10.0, 9.0]
    """
    table, step = as_table(data), Added(name, formula)
    source = Source.of(table)
    require(formula, str, "the formula")
    names = list(table.frame.columns)
    parsed = parse(formula, names, lambda own: kind_in_formulas(source.column(own)))
    require_room(table, step)
    inputs = {own: as_kind(source.column(own), kind) for own, kind in parsed.inputs.items()}
    values = evaluate(parsed.tree, inputs, table.frame.index)

    gaps, reasons = values.isna().to_numpy(), []
    blank = gaps & np.any(
        [c.codes == MISSING if isinstance(c, Labels) else np.isnan(c) for c in inputs.values()], 0
    )
    if blank.any():
        reasons.append(f"{counted(int(blank.sum()))} with a gap in a column that it uses")
    if len(failed := np.flatnonzero(gaps & ~blank)):
        why = 'gives "" or has' if GAP in leaves(parsed.tree) else "has"
        reasons.append(
            f"{counted(len(failed))} where it {why} no answer, as for a division by zero or the "
            f"logarithm of 0 (first: {source.unit.lower()} {source.lines(failed[:1])[0]})"
        )
    notices = [f"“{name}” is blank in {joined(reasons)}."] if reasons else []
    notices += [f"“{name}”: {remark}" for remark in parsed.remarks]
    made = with_column(table, name, values, list(inputs))
    return after(made, step, f"You made “{name}” as {formula.strip()}", tuple(notices))


def with_column(table: Table, name: str, values: pd.Series, inputs: list[str]) -> Table:
    """A gap that comes of a cell that could not be read counts as such a cell."""
    frame, strays = table.frame.copy(deep=False), dict(table.strays)
    frame[name] = values
    if unread := [strays[own] for own in inputs if len(strays.get(own, ()))]:
        strays[name] = np.intersect1d(np.concatenate(unread), frame.index[values.isna()])
    else:
        strays.pop(name, None)
    behind = frozenset(inputs).union(*(table.made_from.get(own, ()) for own in inputs))
    return replace(table, frame=frame, strays=strays, made_from={**table.made_from, name: behind})
