"""Reading new rows as the fitted ones were read."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any

import numpy as np
import pandas as pd

from regression_core.arrays import Flags, Integers
from regression_core.columns.kinds import MISSING, Labels, kind_of
from regression_core.columns.making.adding import with_column
from regression_core.columns.making.evaluating import as_kind, evaluate
from regression_core.columns.making.tables import as_table
from regression_core.columns.source import Data, Source
from regression_core.errors import RegressionError
from regression_core.modelling.recipe import Recipe, restacked
from regression_core.modelling.variables import UNKNOWN, Category, Variable
from regression_core.reading.steps import Added, Stacked


class Status(IntEnum):
    """A row has the highest status of any of its cells. From MISSING on there is no prediction."""

    OK = 0
    FILLED_IN = 1
    EXTRAPOLATED = 2
    MISSING = 3
    UNKNOWN_CATEGORY = 4
    INVALID = 5


PREDICTED = [status.name.lower() for status in Status if status < Status.MISSING]


@dataclass(frozen=True)
class Conventions:
    """What the user said about the fitted file's cells, which holds for later files too."""

    # Cells that stand for missing in any column, and the answers to questions about columns.
    missing: tuple[str, ...] = ()
    answers: dict[str, str] = field(default_factory=dict)
    recipe: Recipe = field(default_factory=Recipe)

    @classmethod
    def of(cls, source: Source, columns: Collection[str]) -> "Conventions":
        if not (table := source.table):
            return cls()
        recipe = Recipe.of(source, columns)
        # Answers count even where this file did not need them, as the next one may.
        starts = tuple(f"{name}:" for name in recipe.behind(columns, through_stacks=True))
        answers = {k: v for k, v in table.options.answers.items() if k.startswith(starts)}
        for step in recipe.stacks:
            answers |= _shared(answers, step)
        return cls(table.options.missing, answers, recipe)

    def under(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """These options of `read_table`, with ours wherever they say nothing."""
        ours = {
            "missing": list(dict.fromkeys([*self.missing, *options.get("missing", ())])),
            "answers": self.answers | options.get("answers", {}),
        }
        return {**options, **{name: value for name, value in ours.items() if value}}

    def blanked(self, column: pd.Series, name: str) -> pd.Series:
        """For rows that did not come through the reader, or did not make it ask."""
        answered = (key.rpartition(":") for key, said in self.answers.items() if said == "missing")
        markers = [*self.missing, *(code for about, _, code in answered if about == name)]
        if not markers or kind_of(column) == "date" or name in self.recipe.formulas:
            return column
        numbers = pd.to_numeric(pd.Series(markers), errors="coerce").dropna()
        return column.mask(column.isin([*markers, *numbers]))

    def made(self, source: Source, names: Collection[str], may_stack: bool = False) -> Source:
        """With each made column that these need, wherever the rows hold what it is made from."""
        wanted = set(self.recipe.behind(names, through_stacks=True))
        for step in self.recipe.steps:
            is_taken = step in source.steps and all(map(source.find, step.makes))
            if is_taken or wanted.isdisjoint(step.makes):
                continue
            if isinstance(step, Added):
                source = self._added(source, step)
            elif may_stack:
                source = restacked(source, step)
        return source

    def _added(self, source: Source, step: Added) -> Source:
        formula = self.recipe.formulas[step.name]
        found = {name: own for name in formula.inputs if (own := source.find(name)) is not None}
        if len(found) < len(formula.inputs):
            return source
        columns = {name: self.blanked(source.column(own), name) for name, own in found.items()}
        inputs = {name: as_kind(columns[name], kind) for name, kind in formula.inputs.items()}
        values = evaluate(formula.tree, inputs, source.frame.index)
        for name, cells in inputs.items():
            if formula.tree.kind == "number" and not isinstance(cells, Labels):
                # An infinity makes the row invalid, as the cell that could not be read would.
                gaps = np.flatnonzero(np.isnan(cells) & values.isna())
                values.iloc[gaps[~_are_blank(columns[name].iloc[gaps])]] = np.inf
        table = with_column(as_table(source), step.name, values, list(found.values()))
        return Source.of(replace(table, steps=(*table.steps, step)))


def _shared(answers: Mapping[str, str], step: Stacked) -> dict[str, str]:
    """What was said alike of the columns that were stacked, as said of their values."""
    said = defaultdict(set)
    for key, choice in answers.items():
        about, _, topic = key.rpartition(":")
        if about in step.columns:
            said[f"{step.values}:{topic}"].add(choice)
    return {key: choices.pop() for key, choices in said.items() if len(choices) == 1}


def _are_blank(cells: pd.Series) -> Flags:
    return np.asarray(
        Labels.of(cells).codes == MISSING if kind_of(cells) == "text" else cells.isna()
    )


def read_cells(
    source: Source, variable: Variable, conventions: Conventions
) -> tuple[np.ndarray, Integers]:
    """One column's values, and the Status of each."""
    name, status = source.find(variable.name) or variable.name, np.zeros(len(source.frame), np.int8)
    column = conventions.blanked(source.column(name), variable.name)
    values = variable.read(column)
    if isinstance(variable, Category):
        status[values == MISSING] = Status.MISSING
        status[values == UNKNOWN] = Status.UNKNOWN_CATEGORY
    elif len(values) and not variable.low <= values.min() <= values.max() <= variable.high:
        odd = np.flatnonzero(~((values >= variable.low) & (values <= variable.high)))
        blank, usable = _are_blank(column.iloc[odd]), variable.admits(values[odd])
        status[odd[usable]] = Status.EXTRAPOLATED
        status[odd[blank]] = Status.MISSING
        status[odd[~usable & ~blank]] = Status.INVALID
    if source.table and len(strays := source.table.strays.get(name, ())):
        status[source.frame.index.isin(strays)] = Status.INVALID
    return values, status


def as_source(rows: Mapping[str, Any] | Data | Source) -> Source:
    if isinstance(rows, pd.Series):
        rows = rows.to_dict()
    if not isinstance(rows, Mapping):
        return Source.of(rows)
    is_one_row = all(map(pd.api.types.is_scalar, rows.values()))
    try:
        return Source.of(pd.DataFrame([rows] if is_one_row else dict(rows)))
    except ValueError:
        raise RegressionError("Give each column one value, or lists of one length.") from None
