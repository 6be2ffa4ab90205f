"""A row of a spreadsheet, in whose terms a model writes its formula."""

import re
from collections.abc import Sequence

from regression_core.columns.making.tree import GAP, Call, Constant, Node, Reference
from regression_core.modelling.recipe import Recipe
from regression_core.modelling.variables import Category, Number, Variable

LONGEST_FORMULA = 8_192
LONGEST_TEXT = 120
SERIAL_OF_1970 = 25_569


class Sheet:
    def __init__(self, cells: dict[str, str], recipe: Recipe | None = None) -> None:
        """`cells` has the address of each column, such as A2. Made ones are written out."""
        recipe = recipe or Recipe()
        self.cells, self._made = dict(cells), set[str]()
        self._truths = {x.name for x in recipe.inputs if isinstance(x, Category)}
        for name, formula in recipe.formulas.items():
            if name not in cells and formula.inputs.keys() <= self.cells.keys():
                self.cells[name] = self._written(formula.tree)
                self._made.add(name)

    def _written(self, node: Node) -> str:
        """A gap is #N/A, which spreads as our gaps do."""
        match node:
            case Constant(str(text)):
                return f"({_quoted(text)})"
            case Constant(value, kind):
                origin = SERIAL_OF_1970 if kind == "date" else 0
                return "NA()" if node is GAP else repr(float(value) + origin).removesuffix(".0")
            case Reference(name, kind):
                cell = self.cells[name]
                if name in self._made:
                    return cell
                if kind == "text":
                    return f'IF(TRIM({cell})="",NA(),TRIM({cell}))'
                if name in self._truths:
                    return f'IF(TRIM({cell})="",NA(),(TRIM({cell})="TRUE")*1)'
                return f"IF(ISNUMBER({cell}),{cell},NA())"
            case Call(function, arguments):
                parts = list(map(self._written, arguments))
                text = function.excel.format(*[",".join(parts)] if function.takes_more else parts)
                # Formulas of formulas multiply. One that is past the limit is refused in any case.
                return text[: LONGEST_FORMULA + 1]

    def number(self, x: Number, less: float) -> str:
        cell, origin = self.cells[x.name], SERIAL_OF_1970 if x.kind == "date" else 0
        return f"({f'LN({cell})' if x.log else cell}{-(less + origin):+})"

    def indicators(self, x: Category) -> list[str]:
        """For each level, what is 1 where the cell holds it, and otherwise 0."""
        cell = self.cells[x.name]
        if type(x.levels[0]) in (int, float):
            return [f"ISNUMBER({cell})*({cell}={level!r})" for level in x.levels]
        # As in our predictions, padding and case are ignored unless they tell two levels apart.
        labels = [re.sub(" +", " ", str(level).strip()) for level in x.levels]
        text = f"TRIM({cell})"
        if not _are_distinct(labels):
            labels, text = list(map(str, x.levels)), cell
        equals = "({}={})" if _are_distinct([s.casefold() for s in labels]) else "EXACT({},{})"
        return [_or_as_number(equals.format(text, _quoted(s)), cell, s) for s in labels]

    def is_known(self, x: Variable) -> str:
        if isinstance(x, Number):
            return f"ISNUMBER({self.cells[x.name]})"
        return f"({'+'.join(self.indicators(x))}=1)"


def _are_distinct(labels: Sequence[str]) -> bool:
    return len(set(labels)) == len(labels)


def _or_as_number(as_text: str, cell: str, label: str) -> str:
    """A spreadsheet makes numbers of 2024-03-01, 08:30 and 007, so it reads our label alike."""
    if not re.search(r"\b\d", label):
        return as_text
    return f"IF(ISNUMBER({cell}),IFERROR(ABS({cell}-VALUE({_quoted(label)}))<1E-6,0),{as_text})"


def _quoted(text: str) -> str:
    pieces = [text[i : i + LONGEST_TEXT] for i in range(0, len(text), LONGEST_TEXT)]
    return "&".join('"' + piece.replace('"', '""') + '"' for piece in pieces)
