"""The model as a spreadsheet formula, at full precision."""

from xlsxwriter.utility import xl_col_to_name

from regression_core.columns.kinds import Label
from regression_core.errors import RegressionError
from regression_core.modelling.encoding import Term
from regression_core.modelling.model import Model
from regression_core.modelling.variables import Category, Number, Variable

LONGEST_FORMULA, LONGEST_TEXT = 8_192, 120
SERIAL_OF_1970 = 25_569


def cells_of(model: Model) -> dict[str, str]:
    """Where the formulas expect each x: in row 2, from column A on."""
    return {name: f"{xl_col_to_name(i)}2" for i, name in enumerate(model.spec.x)}


def formulas(model: Model) -> dict[str, str]:
    """A formula for y, or one for each class's probability. A blank or new label gives #N/A."""
    cells, y = cells_of(model), model.encoding.y
    sums = [_sum(model, line.tolist(), cells) for line in model.solution.coefficients]
    if isinstance(y, Number):
        line = f"{y.centre!r}+{sums[0]}"
        results = {y.name: f"EXP({line})" if y.log else line}
    else:
        # Capped, as EXP overflows where a probability is already 0 or 1 to every digit.
        odds = [f"EXP(MIN({total},700))" for total in sums]
        odds.insert(y.reference, "1")
        shown = y.parts if len(odds) == 2 else range(len(odds))
        results = {f"probability of {y.levels[i]}": f"{odds[i]}/({'+'.join(odds)})" for i in shown}
    known = "*".join(_is_known(variable, cells[variable.name]) for variable in model.encoding.x)
    found = {name: f"=IF({known},{result},NA())" for name, result in results.items()}
    if max(map(len, found.values())) > LONGEST_FORMULA:
        raise RegressionError(
            f"This model's formula would pass Excel's limit of {LONGEST_FORMULA:,} characters. "
            "Score a file with it instead, or use fewer terms."
        )
    return found


def _sum(model: Model, coefficients: list[float], cells: dict[str, str]) -> str:
    """Centred as the model is: plain powers of large x would cancel every digit away."""

    def product(term: Term, coefficient: float) -> str:
        factors = []
        for variable, part in term:
            cell = cells[variable.name]
            if isinstance(variable, Category):
                factors.append(_equals(variable, cell, variable.levels[part]))
                continue
            centre = variable.centre + (SERIAL_OF_1970 if variable.kind == "date" else 0)
            value = f"LN({cell})" if variable.log else cell
            factors.append(f"({value}{-centre:+})" + (f"^{part}" if part > 1 else ""))
            coefficient /= variable.scale**part
        return "*".join([f"{coefficient:+}", *factors])

    pairs = zip(model.encoding.terms, coefficients, strict=True)
    return (
        "(" + ("".join(product(*pair) for pair in pairs if pair[1]).removeprefix("+") or "0") + ")"
    )


def _is_known(variable: Variable, cell: str) -> str:
    if isinstance(variable, Number):
        return f"ISNUMBER({cell})"
    return "(" + "+".join(_equals(variable, cell, level) for level in variable.levels) + ")"


def _equals(category: Category, cell: str, level: Label) -> str:
    if type(level) in (int, float):
        return f"ISNUMBER({cell})*({cell}={level!r})"
    text = str(level)
    pieces = [text[i : i + LONGEST_TEXT] for i in range(0, len(text), LONGEST_TEXT)]
    quoted = "&".join('"' + piece.replace('"', '""') + '"' for piece in pieces)
    # = ignores case, as our predictions do unless case tells two levels apart.
    if len({str(other).casefold() for other in category.levels}) < len(category.levels):
        return f"EXACT({cell},{quoted})"
    return f'({cell}&""={quoted})'
