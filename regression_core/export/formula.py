"""The model as a spreadsheet formula, at full precision."""

from xlsxwriter.utility import xl_col_to_name

from regression_core.errors import RegressionError
from regression_core.modelling.model import Model
from regression_core.modelling.sheet import Sheet

LONGEST_FORMULA = 8_192


def cells_of(model: Model) -> dict[str, str]:
    """Where the formulas expect each x, and then any exposure: in row 2, from column A on."""
    names = dict.fromkeys(column.name for column in (*model.encoding.x, *model.mean.multipliers))
    return {name: f"{xl_col_to_name(i)}2" for i, name in enumerate(names)}


def formulas(model: Model) -> dict[str, str]:
    """A formula for y, or one for each class's probability. A blank or new label gives #N/A."""
    sheet = Sheet(cells_of(model))
    columns = [column for term in model.encoding.terms for column in term.expressions(sheet)]
    sums = [model.mean.expression(line, columns) for line in model.solution.coefficients.tolist()]
    known = "*".join(map(sheet.is_known, (*model.encoding.x, *model.mean.multipliers)))
    times = "".join(f"*{sheet.cells[column.name]}" for column in model.mean.multipliers)
    found = {name: f"=IF({known},{y}{times},NA())" for name, y in model.mean.formulas(sums).items()}
    if max(map(len, found.values())) > LONGEST_FORMULA:
        raise RegressionError(
            f"This model's formula would pass Excel's limit of {LONGEST_FORMULA:,} characters. "
            "Score a file with it instead, or use fewer terms."
        )
    return found
