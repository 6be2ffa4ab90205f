"""A formula's value in every row."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from regression_core.arrays import Floats, sweep
from regression_core.columns.kinds import Kind, Labels, dates_of, kind_of, numbers_of
from regression_core.columns.making.tree import Call, Constant, Node, Reference, leaves

BLOCK = 2**15
# The years 1 to 9999, in days since 1970.
FIRST_DAY, END_DAY = -719_162, 2_932_897
_TRUTHS = {"true": 1.0, "false": 0.0}


def are_truths(labels: Iterable[object]) -> bool:
    return all(str(label).strip().lower() in _TRUTHS for label in labels)


def kind_in_formulas(column: pd.Series) -> Kind:
    """TRUE and FALSE count as 1 and 0."""
    kind = kind_of(column)
    return "number" if kind == "text" and are_truths(column.dropna().unique()) else kind


def as_kind(column: pd.Series, kind: Kind) -> Floats | Labels:
    """With a gap for each cell of another kind."""
    if kind == "text":
        return Labels.of(column)
    values = numbers_of(column, as_date=kind == "date")
    if kind == "number" and kind_of(column) == "text":
        truths = column.astype("str").str.strip().str.lower().map(_TRUTHS).to_numpy(float)
        values = np.where(np.isnan(values), truths, values)
    return np.where(np.isfinite(values), values, np.nan)


def evaluate(tree: Node, inputs: Mapping[str, Floats | Labels], index: pd.Index) -> pd.Series:
    evaluation = _Evaluation(tree, inputs)
    blocks = [slice(start, start + BLOCK) for start in range(0, len(index) or 1, BLOCK)]
    values = np.concatenate(sweep(lambda rows: evaluation.of(tree, rows), blocks))
    if tree.kind == "text":
        codes = np.nan_to_num(values, nan=-1).astype(int)
        return pd.Series(evaluation.words.array.take(codes, allow_fill=True), index)
    # Adding zero turns -0 into 0.
    return pd.Series(dates_of(values) if tree.kind == "date" else values + 0.0, index)


class _Evaluation:
    """Text is held as its place in `words`."""

    def __init__(self, tree: Node, inputs: Mapping[str, Floats | Labels]) -> None:
        words = [leaf.value for leaf in leaves(tree) if isinstance(leaf, Constant)]
        texts = list(dict.fromkeys(word for word in words if isinstance(word, str)))
        self.places = {text: float(place) for place, text in enumerate(texts)}
        self.columns: dict[str, Floats] = {}
        for name, cells in inputs.items():
            if isinstance(cells, Labels):
                self.columns[name] = np.where(cells.codes < 0, np.nan, cells.codes + len(texts))
                texts += map(str, cells.names)
            else:
                self.columns[name] = cells
        self.words = pd.Series(texts, dtype="str")
        # As in a spreadsheet, letter case does not tell texts apart. Nor does padding.
        alike = self.words.str.replace(r"\s+", " ", regex=True).str.strip().str.lower()
        self.alike = np.append(pd.factorize(alike)[0], np.nan)

    def of(self, node: Node, rows: slice) -> Floats:
        match node:
            case Constant(value):
                return np.array([self.places[value] if isinstance(value, str) else value])
            case Reference(name):
                return self.columns[name][rows]
            case Call():
                return self._called(node, rows)

    def _called(self, node: Call, rows: slice) -> Floats:
        arguments = [self.of(argument, rows) for argument in node.arguments]
        if node.kind != "text" and node.arguments and node.arguments[0].kind == "text":
            arguments = [self.alike[np.nan_to_num(a, nan=-1).astype(int)] for a in arguments]
        values = np.atleast_1d(np.asarray(node.function.compute(*arguments), float))
        is_date = node.kind == "date"
        is_value = (values >= FIRST_DAY) & (values < END_DAY) if is_date else np.isfinite(values)
        for argument in [] if node.function.sees_gaps else arguments:
            is_value = is_value & ~np.isnan(argument)
        return np.where(is_value, values, np.nan)
