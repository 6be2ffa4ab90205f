"""Taking a step that was written down."""

from regression_core.columns.making.adding import add_column
from regression_core.columns.making.stacking import stack
from regression_core.reading import Table
from regression_core.reading.steps import Added, Stacked, Step


def take(table: Table, step: Step) -> Table:
    match step:
        case Added(name, formula):
            return add_column(table, name, formula)
        case Stacked(columns, names, values):
            return stack(table, columns, names, values)
