"""How a model makes, from new rows, the columns that were made for its fit."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from regression_core.columns.kinds import Kind, Labels, kind_of, values_of
from regression_core.columns.making.evaluating import are_truths, kind_in_formulas
from regression_core.columns.making.parsing import Formula, parse
from regression_core.columns.making.stacking import as_values, later_than, stacked
from regression_core.columns.making.tables import as_table, every_name
from regression_core.columns.source import Source
from regression_core.errors import RegressionError
from regression_core.modelling.variables import Category, Number, Variable
from regression_core.reading.steps import Added, Stacked, Step


@dataclass(frozen=True)
class Recipe:
    """The steps that lead to a model's columns, and the other columns that their formulas use."""

    steps: tuple[Step, ...] = ()
    inputs: tuple[Variable, ...] = ()

    @classmethod
    def of(cls, source: Source, columns: Iterable[str]) -> "Recipe":
        if not (source.table and source.table.steps):
            return cls()
        taken, names = source.table.steps, every_name(source.table)
        went_into = {c: s.values for s in taken if isinstance(s, Stacked) for c in s.columns}

        def cells(name: str) -> pd.Series:
            """A column that was stacked is like the one that it went into."""
            return cells(went_into[name]) if name in went_into else source.column(name)

        needed, steps, used = set(columns), list[Step](), dict[str, Kind]()
        for step in reversed(taken):
            if needed.isdisjoint(step.makes):
                continue
            steps.insert(0, step)
            if isinstance(step, Added):
                own = parse(step.formula, names, lambda name: kind_in_formulas(cells(name))).inputs
                used = own | used
                used.pop(step.name, None)
            needed.update(own if isinstance(step, Added) else step.columns)
        return cls(tuple(steps), tuple(_described(n, cells(n), kind) for n, kind in used.items()))

    @cached_property
    def formulas(self) -> dict[str, Formula]:
        """By the made column. A RegressionError where they do not fit the inputs."""
        kinds, found = {variable.name: _kind(variable) for variable in self.inputs}, {}
        for step in self.steps:
            if isinstance(step, Added):
                found[step.name] = parse(step.formula, list(kinds), kinds.__getitem__)
                kinds[step.name] = found[step.name].tree.kind
        return found

    def check(self) -> None:
        """Of one from a file: every formula can be read, and no column is made twice."""
        names = [*self.formulas, *(variable.name for variable in self.inputs)]
        made = [name for step in self.steps for name in step.makes]
        if len(set(names)) < len(names) or len(set(made)) < len(made):
            raise RegressionError("A column is made twice.")

    @property
    def stacks(self) -> list[Stacked]:
        return [step for step in self.steps if isinstance(step, Stacked)]

    def behind(self, names: Iterable[str], through_stacks: bool = False) -> list[str]:
        """These columns and all that they are made from, each after its own inputs."""
        inputs = {name: tuple(formula.inputs) for name, formula in self.formulas.items()}
        if through_stacks:
            inputs |= {name: step.columns for step in self.stacks for name in step.makes}
        found: dict[str, None] = {}

        def visit(name: str) -> None:
            if name not in found:
                for own in inputs.pop(name, ()):
                    visit(own)
                found[name] = None

        for name in names:
            visit(name)
        return list(found)

    def tells_time(self, name: str) -> bool:
        """Whether it is made from one date or year alone, so that newer rows must differ."""
        own = [variable for variable in self.inputs if [variable.name] == self.given([name])]
        return any(isinstance(variable, Number) and variable.is_time for variable in own)

    def given(self, names: Iterable[str]) -> list[str]:
        """What a row must hold for these columns: each made one gives way to its inputs."""
        return [name for name in self.behind(names) if name not in self.formulas]


def restacked(source: Source, step: Stacked) -> Source:
    """With those of the step's columns that it has and, of years or dates, any later ones."""
    own = {name: found for name in step.columns if (found := source.find(name))}
    own |= {name: name for name in later_than(step.columns, source.frame.columns)}
    if not own or any(map(source.find, step.makes)):
        return source
    # Read with all the first names, which settle whether a day or a month comes first.
    names = list(dict.fromkeys([*step.columns, *own]))
    values = as_values(names).set_axis(names)[list(own)]
    return Source.of(stacked(as_table(source), replace(step, columns=(*own.values(),)), values))


def _kind(variable: Variable) -> Kind:
    if isinstance(variable, Category):
        return "number" if are_truths(variable.levels) else "text"
    return "date" if variable.kind == "date" else "number"


def _described(name: str, column: pd.Series, kind: Kind) -> Variable:
    """Enough for a field to type it in: its range, or its commonest labels."""
    if kind_of(column) == "text" and (labels := Labels.of(column)).names:
        return Category.of(name, labels)
    values = values_of(column)
    values = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
    return Number.of(name, values, is_date=kind == "date")
