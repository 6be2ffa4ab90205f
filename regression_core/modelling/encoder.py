"""Learning an encoding from the fitted rows, refusing columns and options that cannot work."""

from dataclasses import replace

import numpy as np
import pandas as pd

from regression_core.arrays import Flags, Floats, Integers, thinned
from regression_core.columns.kinds import (
    MAX_CLASSES,
    MAX_LEVELS,
    Labels,
    is_identifier,
    is_year,
    kind_of,
)
from regression_core.errors import RegressionError
from regression_core.modelling.encoding import Encoding
from regression_core.modelling.spec import Spec
from regression_core.modelling.variables import UNKNOWN, Category, Number, Variable, places
from regression_core.phrases import counted, listed

MAX_TERMS = 1_000
MAX_CELLS = 500_000_000
# Beyond these, squares leave the range of a float.
LARGEST, SMALLEST = 1e100, 1e-100


def variable_of(
    column: pd.Series, cells: Floats | Labels, which: slice | Flags, spec: Spec
) -> Variable:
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


def with_mixed_reference(x: Category, codes: Integers, y: Category, classes: Integers) -> Category:
    """The first level that has every class is the reference, if any has.

    Against a level that lacks a class, every other level's log odds would be infinite.
    """
    seen = np.zeros((len(x.levels), len(y.levels)), dtype=bool)
    seen[codes, classes] = True
    return replace(x, reference=int(seen.all(axis=1).argmax()))


def _constant(name: str, noun: str = "value") -> RegressionError:
    return RegressionError(
        f"“{name}” has only one {noun} in the rows used. Choose a column that varies."
    )


def encoding_of(y: Variable, x: list[Variable], spec: Spec, rows: int) -> Encoding:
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
    if spec.method == "median_median" and not encoding.is_straight_line:
        raise RegressionError(
            "The median-median line is a straight line with an intercept on one number or date "
            "column. For other models, use Huber's method."
        )
