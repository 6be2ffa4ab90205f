"""The model as a spreadsheet formula, at full precision."""

from xlsxwriter.utility import xl_col_to_name

from regression_core.errors import RegressionError
from regression_core.modelling.model import Model
from regression_core.modelling.sheet import LONGEST_FORMULA, Sheet
from regression_core.modelling.variables import Variable

# For what the workbook puts around a formula.
ROOM = 200


def inputs_of(model: Model) -> dict[str, Variable]:
    """Each x, and then any exposure. A made column gives way to those that it is made from."""
    own = (*model.encoding.x, *model.mean.multipliers)
    variables = {x.name: x for x in (*model.recipe.inputs, *reversed(own))}
    return {name: variables[name] for name in model.recipe.given(x.name for x in own)}


def cells_of(model: Model, row: int = 2) -> dict[str, str]:
    """Where the formulas expect their inputs: in one row, from column A on."""
    return {name: f"{xl_col_to_name(i)}{row}" for i, name in enumerate(inputs_of(model))}


def formulas(model: Model, row: int = 2) -> dict[str, str]:
    """A formula for y, or one for each class's probability. A blank or new label gives #N/A."""
    sheet = Sheet(cells_of(model, row), model.recipe)
    columns = [column for term in model.encoding.terms for column in term.expressions(sheet)]
    sums = [model.mean.expression(line, columns) for line in model.solution.coefficients.tolist()]
    known = "*".join(map(sheet.is_known, (*model.encoding.x, *model.mean.multipliers)))
    times = "".join(f"*{sheet.cells[column.name]}" for column in model.mean.multipliers)
    found = {name: f"=IF({known},{y}{times},NA())" for name, y in model.mean.formulas(sums).items()}
    if max(map(len, found.values())) > LONGEST_FORMULA - ROOM:
        raise RegressionError(
            "This model's formula would pass Excel's limit on length. Score a file with it "
            "instead, or use fewer terms."
        )
    return found
