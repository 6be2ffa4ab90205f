"""From a table and a spec to encoded rows, refusing what cannot be fitted."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from regression_core.arrays import Flags, Floats, thinned
from regression_core.columns.kinds import (
    MAX_CLASSES,
    MAX_LEVELS,
    MISSING,
    Labels,
    is_identifier,
    is_year,
    kind_of,
    values_of,
)
from regression_core.columns.source import Source
from regression_core.errors import RegressionError
from regression_core.modelling.encoding import Encoding
from regression_core.modelling.rows import Rows
from regression_core.modelling.spec import Spec
from regression_core.modelling.variables import UNKNOWN, Category, Number, Variable, places
from regression_core.phrases import counted, listed

MAX_TERMS = 1_000
MAX_CELLS = 500_000_000
# Beyond these, squares leave the range of a float.
LARGEST, SMALLEST = 1e100, 1e-100


@dataclass(frozen=True, eq=False)
class Prepared:
    """`usable` are the complete rows; `fitted` are those less the ones that the user left out."""

    usable: Rows
    fitted: Rows
    notices: tuple[str, ...]


def prepare(source: Source, spec: Spec) -> Prepared:
    columns = {name: source.column(name) for name in spec.columns}
    names = [*spec.x, spec.y]
    cells = {name: _cells(columns[name], spec) for name in names}
    weights = _weights(columns[spec.weights]) if spec.weights else None
    checked = {**cells} if weights is None else {**cells, str(spec.weights): weights}
    usable, notices = complete_rows(checked, len(source.frame))
    if weights is not None and (zeros := int(np.sum(usable & (weights == 0)))):
        notices.append(f"{counted(zeros)} left out, with a weight of zero in “{spec.weights}”.")
        usable &= weights != 0
    fitted = usable & ~_left_out(source, spec)
    if len(left_out := np.flatnonzero(usable & ~fitted)):
        notices.append(_left_out_notice(source, left_out))
    if (count := int(fitted.sum())) < 2:
        raise too_few_rows(count, 1 + len(spec.x), notices)

    which = slice(None) if count == len(fitted) else fitted
    *x, y = [_learn(columns[name], cells[name], which, spec) for name in names]
    encoding = _encoding(y, x, spec, count)
    values = {v.name: _encoded(v, cells[v.name]) for v in (*x, y)}
    every = Rows(encoding, values, values.pop(y.name), weights, np.arange(len(usable)))
    rows = every.where(usable)
    return Prepared(rows, rows.where(fitted[usable]), (*source.notices, *notices))


def too_few_rows(rows: int, terms: int, notices: list[str] | tuple[str, ...]) -> RegressionError:
    return RegressionError(
        f"Too few rows: {counted(rows, 'usable row')} cannot fit {counted(terms, 'term')}, which "
        f"takes at least {terms + 1} rows. Add rows, or use fewer x columns. {' '.join(notices)}"
    )


def is_categorical(column: pd.Series, spec: Spec) -> bool:
    """Whether a column enters as labels. For y, that makes the model logistic."""
    if column.name != spec.y:
        return column.name in spec.categories or kind_of(column) == "text"
    if spec.family != "auto":
        return spec.family == "logistic"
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


def _weights(column: pd.Series) -> Floats:
    if kind_of(column) != "number" or np.any((weights := values_of(column)) < 0):
        raise RegressionError(
            f"The weights in “{column.name}” must be numbers from zero up. Choose another column."
        )
    return weights


def complete_rows(cells: dict[str, Floats | Labels], rows: int) -> tuple[Flags, list[str]]:
    complete, gaps = np.ones(rows, dtype=bool), []
    for name, held in cells.items():
        present = held.codes != MISSING if isinstance(held, Labels) else np.isfinite(held)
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


def _left_out(source: Source, spec: Spec) -> Flags:
    index = source.frame.index
    if not spec.leave_out:
        return np.zeros(len(index), dtype=bool)
    return np.asarray(index.isin(spec.leave_out))


def _left_out_notice(source: Source, positions: np.ndarray) -> str:
    first = ", ".join(map(str, source.lines(positions[:8]))) + (", …" if positions[8:].size else "")
    unit = ("line" if source.table else "index label") + ("s" if len(positions) > 1 else "")
    return f"{counted(len(positions))} left out of the fit by choice ({unit} {first})."


def _learn(column: pd.Series, cells: Floats | Labels, which: slice | Flags, spec: Spec) -> Variable:
    if isinstance(cells, Labels):
        return _category(column, Labels(cells.names, cells.codes[which]), spec)
    return _number(column, cells[which], spec)


def _number(column: pd.Series, values: Floats, spec: Spec) -> Number:
    name, is_date = str(column.name), kind_of(column) == "date"
    low, high, log = float(values.min()), float(values.max()), name in spec.log
    if low == high:
        raise _constant(name)
    if name in spec.reference:
        raise RegressionError(f"“{name}” has no levels, so it takes no reference level.")
    if is_date and (log or not spec.intercept):
        raise RegressionError(
            f"“{name}” holds dates, which have no natural zero: they take no logarithm, and the "
            "model needs its intercept."
        )
    if log and low <= 0:
        raise RegressionError(
            f"“{name}” has no logarithm, as it is zero or less in "
            f"{counted(int(np.sum(values <= 0)))}. Use it as it is, or leave those rows out."
        )
    if max(-low, high) > LARGEST or high - low < SMALLEST:
        raise RegressionError(f"“{name}” is too large or too small to square. Change its unit.")
    # A value from the data and a power of two: centring and scaling then round next to nothing.
    typical = float(np.quantile(thinned(values, 10_001), 0.5, method="lower"))
    first, middle, last = np.log([low, typical, high]) if log else (low, typical, high)
    centre = float(middle) if spec.intercept else 0.0
    reach = max(abs(last - centre), abs(first - centre))
    scale = 1.0 if name == spec.y else float(2 ** np.ceil(np.log2(reach)))
    return Number(
        name,
        *(low, high, typical, centre, scale, log),
        degree=spec.degree.get(name, 1),
        kind="date" if is_date else "year" if is_year(name, values) else "number",
    )


def _category(column: pd.Series, labels: Labels, spec: Spec) -> Category:
    name, counts = str(column.name), labels.counts()
    levels = tuple(labels.names[i] for i in np.flatnonzero(counts))
    if len(levels) == 1:
        raise _constant(name, "class" if name == spec.y else "value")
    if name == spec.y and (len(levels) > MAX_CLASSES or is_identifier(len(levels), counts.sum())):
        raise RegressionError(
            f"“{name}” has {len(levels):,} different labels in {counted(counts.sum())}. A y can "
            f"have up to {MAX_CLASSES} classes, each with several rows. Choose another y."
        )
    if kind_of(column) == "text" and is_identifier(len(levels), counts.sum()):
        raise RegressionError(
            f"“{name}” is an identifier: nearly every row has its own label, so nothing can be "
            "learned from it. Take it out of x."
        )
    if len(levels) > MAX_LEVELS:
        raise RegressionError(
            f"“{name}” has {len(levels):,} levels, and the limit is {MAX_LEVELS}. Merge the rare "
            "ones, or take it out of x."
        )
    if name in spec.log or name in spec.degree:
        raise RegressionError(f"“{name}” holds categories, which take no logarithm and no curve.")
    (reference,) = places((spec.reference.get(name, levels[0]),), levels)
    if reference == UNKNOWN:
        raise RegressionError(
            f"“{name}” has no level “{spec.reference[name]}” in the rows used. "
            f"Choose a reference among {listed(levels)}."
        )
    return Category(name, levels, reference, typical=int(counts[counts > 0].argmax()))


def _constant(name: str, noun: str = "value") -> RegressionError:
    return RegressionError(
        f"“{name}” has only one {noun} in the rows used. Choose a column that varies."
    )


def _encoding(y: Variable, x: list[Variable], spec: Spec, rows: int) -> Encoding:
    if not spec.intercept and (first := next((v for v in x if isinstance(v, Category)), None)):
        x = [replace(first, complete=True) if variable is first else variable for variable in x]
    pairs = [sorted(pair, key=spec.x.index) for pair in spec.interactions]
    encoding = Encoding(y, tuple(x), tuple(dict.fromkeys((a, b) for a, b in pairs)), spec.intercept)
    _check_method(encoding, spec)
    terms = encoding.width * len(y.parts)
    if terms > MAX_TERMS or terms * rows > MAX_CELLS:
        raise RegressionError(
            f"This model has {terms:,} terms on {counted(rows)}. The limits are {MAX_TERMS:,} "
            f"terms and {MAX_CELLS:,} for rows times terms. Use fewer columns or levels."
        )
    plain = encoding.plain_columns()
    if not (np.isfinite(plain).all() and np.diagonal(plain).all()):
        raise RegressionError("The powers of x are too large or too small. Change its unit.")
    return encoding


def _check_method(encoding: Encoding, spec: Spec) -> None:
    if isinstance(encoding.y, Category) and (
        spec.weights or spec.errors != "classical" or spec.method != "least_squares"
    ):
        raise RegressionError(
            f"“{spec.y}” holds classes, and weights, robust errors and resistant lines are for a "
            "y that is a number. Put those options back to their defaults."
        )
    is_straight = len(encoding.x) == len(encoding.numbers) == 1 and not spec.degree
    if spec.method == "median_median" and not (is_straight and spec.intercept):
        raise RegressionError(
            "The median-median line is a straight line with an intercept on one number or date "
            "column. For other models, use Huber's method."
        )
