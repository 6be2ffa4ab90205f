"""From a table and a spec to encoded rows, with a notice for each that is left out."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from regression_core.arrays import Flags, Floats, by_column
from regression_core.columns.kinds import MISSING, Labels, kind_of, values_of
from regression_core.columns.source import Source
from regression_core.errors import RegressionError
from regression_core.modelling.encoder import encoding_of, mean_of, variable_of
from regression_core.modelling.encoding import Encoding
from regression_core.modelling.means import Mean
from regression_core.modelling.rows import Rows
from regression_core.modelling.spec import Role, Spec
from regression_core.modelling.variables import Category, Variable
from regression_core.phrases import counted, listed

_ZEROS: dict[Role, str] = {
    "weights": "a weight of zero",
    "exposure": "no exposure",
    "trials": "no trials",
}


@dataclass(frozen=True, eq=False)
class Prepared:
    """`usable` are the complete rows; `fitted` are those less the ones that the user left out.

    `spec` lacks any x that the flexible model passed over.
    """

    spec: Spec
    encoding: Encoding
    mean: Mean
    usable: Rows
    fitted: Rows
    notices: tuple[str, ...]


def prepare(source: Source, spec: Spec) -> Prepared:
    columns = {name: source.column(name) for name in spec.columns}
    names = [*spec.x, spec.y]
    cells = {name: _cells(columns[name], spec) for name in names}
    extra_cells = {role: _extra(role, columns[name]) for role, name in spec.extras.items()}
    by_name = {spec.extras[role]: held for role, held in extra_cells.items()}
    extras = {r: c.codes if isinstance(c, Labels) else c for r, c in extra_cells.items()}
    needed = {spec.y: cells[spec.y]} if spec.method == "flexible" else cells
    usable, notices = complete_rows(needed | by_name, len(source.frame))
    for role, zero in _ZEROS.items():
        if role in extras and (zeros := int(np.sum(usable & (extras[role] == 0)))):
            notices.append(f"{counted(zeros)} left out, with {zero} in “{spec.extras[role]}”.")
            usable &= extras[role] != 0
    fitted = usable & ~source.frame.index.isin(spec.leave_out) if spec.leave_out else usable
    if len(left_out := np.flatnonzero(usable & ~fitted)):
        notices.append(_left_out_notice(source, left_out))
    if (count := int(fitted.sum())) < 2:
        raise too_few_rows(count, 1 + len(spec.x), notices)

    if leaks := [name for name in spec.x if spec.y in source.made_from(name)]:
        notices.append(
            f"“{spec.y}” went into {listed(leaks)}, which flatters the fit: a prediction would "
            "need the answer."
        )

    which = slice(None) if count == len(fitted) else fitted

    def variable(name: str) -> Variable | RegressionError:
        try:
            return variable_of(columns[name], cells[name], which, spec)
        except RegressionError as refusal:
            return refusal

    found = dict(zip(spec.x, by_column(variable, spec.x, count), strict=True))
    x = [own for own in found.values() if not isinstance(own, RegressionError)]
    if refusals := {name: own for name, own in found.items() if isinstance(own, RegressionError)}:
        if spec.method != "flexible" or not x:
            raise next(iter(refusals.values()))
        notices.append(f"Passed over, as nothing can be learned from them: {listed(refusals)}.")
        spec = spec.on_columns(spec.y, [own.name for own in x])
    y = variable_of(columns[spec.y], cells[spec.y], which, spec)
    values = {v.name: _encoded(v, cells[v.name]) for v in (*x, y)}
    rows = Rows(values, values.pop(y.name), np.arange(len(usable)), extras).where(usable)
    mean, learned_from = mean_of(y, spec, rows), rows.where(fitted[usable])
    if spec.cluster and not np.ptp(learned_from.extras["cluster"]):
        raise RegressionError(f"“{spec.cluster}” forms only one group. Choose another column.")
    encoding, references = encoding_of(x, mean, spec, learned_from)
    return Prepared(
        spec, encoding, mean, rows, learned_from, (*source.notices, *notices, *references)
    )


def too_few_rows(rows: int, terms: int, notices: list[str] | tuple[str, ...]) -> RegressionError:
    return RegressionError(
        f"Too few rows: {counted(rows, 'usable row')} cannot fit {counted(terms, 'term')}, which "
        f"takes at least {terms + 1} rows. Add rows, or use fewer x columns. {' '.join(notices)}"
    )


def is_categorical(column: pd.Series, spec: Spec) -> bool:
    """Whether a column enters as labels. For y, that makes the model logistic."""
    if column.name != spec.y:
        return column.name in spec.categories or kind_of(column) == "text"
    match spec.family:
        case "linear" | "poisson" | "binomial":
            return False
        case "logistic":
            return True
        case "auto":
            if column.name in spec.categories or kind_of(column) == "text":
                return True
            values = values_of(column)
            return _only_0_and_1(values[:100]) and _only_0_and_1(values)


def _only_0_and_1(values: Floats) -> bool:
    return bool(np.all((values == 0) | (values == 1) | ~np.isfinite(values)))


def _cells(column: pd.Series, spec: Spec) -> Floats | Labels:
    if column.name == spec.y and kind_of(column) == "date":
        raise RegressionError(f"“{spec.y}” holds dates, which can be an x but not y.")
    if is_categorical(column, spec):
        return Labels.of(column)
    if kind_of(column) == "text" and pd.api.types.infer_dtype(column) != "boolean":
        raise RegressionError(
            f"“{column.name}” holds text, so no line can predict it. Choose a number column as y, "
            "or predict its classes with the logistic family."
        )
    return values_of(column)


def _encoded(variable: Variable, cells: Floats | Labels) -> np.ndarray:
    if not isinstance(cells, Labels):
        return cells
    assert isinstance(variable, Category)
    return variable.recode(cells)


def _extra(role: Role, column: pd.Series) -> Floats | Labels:
    if role == "cluster":
        return Labels.of(column)
    if kind_of(column) != "number" or np.any((amounts := values_of(column)) < 0):
        raise RegressionError(
            f"The {role} in “{column.name}” must be numbers from zero up. Choose another column."
        )
    return amounts


def complete_rows(cells: dict[str, Floats | Labels], rows: int) -> tuple[Flags, list[str]]:
    def filled(held: Floats | Labels) -> Flags:
        return held.codes != MISSING if isinstance(held, Labels) else np.isfinite(held)

    complete, gaps = np.ones(rows, dtype=bool), []
    for name, present in zip(cells, by_column(filled, [*cells.values()], rows), strict=True):
        if present.all():
            continue
        if not present.any():
            raise RegressionError(f"“{name}” is empty. Choose a column that has values.")
        complete &= present
        gaps.append(f"“{name}” ({rows - np.count_nonzero(present):,})")
    if not gaps:
        return complete, []
    gaps = gaps if gaps[1:] else [gaps[0].rpartition(" ")[0]]
    where = ", ".join(gaps[:8]) + (" and other columns" if gaps[8:] else "")
    lost = counted(rows - int(complete.sum()))
    return complete, [f"{lost} of {rows:,} left out, for a missing or infinite cell in {where}."]


def _left_out_notice(source: Source, positions: np.ndarray) -> str:
    first = ", ".join(map(str, source.lines(positions[:8]))) + (", …" if positions[8:].size else "")
    unit = ("line" if source.table else "index label") + ("s" if len(positions) > 1 else "")
    return f"{counted(len(positions))} left out of the fit by choice ({unit} {first})."
