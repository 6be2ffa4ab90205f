"""Choosing the terms and the mean for a spec, refusing columns and options that cannot work."""

from dataclasses import replace

import numpy as np
import pandas as pd

from regression_core.arrays import Flags, Floats
from regression_core.columns.kinds import (
    MAX_CLASSES,
    MAX_LEVELS,
    Labels,
    is_identifier,
    kind_of,
)
from regression_core.errors import RegressionError
from regression_core.modelling.curves.choosing import curve_encoding, curve_of
from regression_core.modelling.encoding import Encoding
from regression_core.modelling.means import (
    Count,
    Curve,
    Line,
    Logit,
    LogLine,
    Mean,
    Multinomial,
    Share,
)
from regression_core.modelling.rows import Rows
from regression_core.modelling.spacing import Spacing
from regression_core.modelling.spec import Spec
from regression_core.modelling.terms import Intercept, Levels, Pair, Powers, Term
from regression_core.modelling.terms.season import seasons_of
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
    values = cells[which]
    if spec.method == "flexible":  # which keeps the rows that have gaps
        values = values[np.isfinite(values)]
    return _number(column, values, spec)


def _number(column: pd.Series, values: Floats, spec: Spec) -> Number:
    name, is_date = str(column.name), kind_of(column) == "date"
    log = name in spec.log
    number = Number.of(name, values, is_date=is_date, log=log) if len(values) else None
    if not number or (low := number.low) == (high := number.high):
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
    return replace(number, spacing=Spacing.of(values, is_date=is_date) if number.is_time else None)


def _category(column: pd.Series, labels: Labels, spec: Spec) -> Category:
    name, counts = str(column.name), labels.counts()
    levels = int(np.count_nonzero(counts))
    # To the flexible model a gap is a level too, so "yes or blank" is a column that varies.
    has_gaps = spec.method == "flexible" and counts.sum() < len(labels.codes)
    if levels + has_gaps < 2:
        raise _constant(name, "class" if name == spec.y else "value")
    if name == spec.y and (levels > MAX_CLASSES or is_identifier(levels, counts.sum())):
        raise RegressionError(
            f"“{name}” has {levels:,} different labels in {counted(counts.sum())}. A y can "
            f"have up to {MAX_CLASSES} classes, each with several rows. Choose another y."
        )
    if kind_of(column) == "text" and levels > 1 and is_identifier(levels, counts.sum()):
        raise RegressionError(
            f"“{name}” is an identifier: nearly every row has its own label, so nothing can be "
            "learned from it. Take it out of x."
        )
    if levels > MAX_LEVELS and spec.method != "flexible":
        raise RegressionError(
            f"“{name}” has {levels:,} levels, and the limit is {MAX_LEVELS}. Merge the rare "
            "ones, or take it out of x."
        )
    if name in spec.log or name in spec.degree:
        raise RegressionError(f"“{name}” holds categories, which take no logarithm and no curve.")
    return Category.of(name, labels, as_sorted=name == spec.y)


def _reference(column: Category, spec: Spec) -> int:
    (reference,) = places((spec.reference.get(column.name, min(column.levels)),), column.levels)
    if reference == UNKNOWN:
        raise RegressionError(
            f"“{column.name}” has no level “{spec.reference[column.name]}” in the rows used. "
            f"Choose a reference among {listed(column.levels)}."
        )
    return reference


def _constant(name: str, noun: str = "value") -> RegressionError:
    return RegressionError(
        f"“{name}” has only one {noun} in the rows used. Choose a column that varies."
    )


def mean_of(y: Variable, spec: Spec, rows: Rows) -> Mean:
    if spec.curve:
        return curve_of(y, spec.curve, spec)
    if isinstance(y, Category):
        return _of_classes(y, spec)
    match spec.family:
        case "auto" | "linear" | "logistic":
            centre = float(y.transformed(y.typical)) if spec.intercept else 0.0
            return LogLine(y, centre) if y.log else Line(y, centre)
        case "poisson":
            return Count.of(y, spec.size, rows)
        case "binomial":
            return Share.of(y, spec.size, rows)


def _of_classes(y: Category, spec: Spec) -> Mean:
    if (
        spec.weights
        or spec.errors in ("hc3", "hac")
        or spec.method not in ("least_squares", "flexible")
    ):
        raise RegressionError(
            f"“{spec.y}” holds classes, and weights, robust errors, resistant equations and "
            "forecasts are for a y that is a number. Put those options back to their defaults."
        )
    return (Logit if len(y.levels) == 2 else Multinomial)(y, _reference(y, spec))


def encoding_of(
    x: list[Variable], mean: Mean, spec: Spec, rows: Rows
) -> tuple[Encoding, list[str]]:
    """With a notice for each reference level that is not the usual one."""
    if spec.method == "flexible":  # which chooses its own terms
        return Encoding(tuple(x), (Intercept(),)), []
    if isinstance(mean, Curve):
        return curve_encoding(x[0], mean, rows), []
    main: dict[str, Powers | Levels] = {}
    notices = []
    for variable in x:
        name = variable.name
        if isinstance(variable, Number):
            main[name] = Powers.of(variable, spec.degree.get(name, 1), centred=spec.intercept)
            continue
        reference = _reference(variable, spec)
        is_free = spec.intercept and name not in spec.reference
        if is_free and (other := _first_with_every_outcome(variable, mean, rows)) != reference:
            lack = "lacks a class of" if isinstance(mean.y, Category) else "is at a limit of"
            notices.append(
                f"The reference level of “{name}” is “{variable.levels[other]}”, "
                f"as “{variable.levels[reference]}” {lack} “{spec.y}”."
            )
            reference = other
        is_first = not any(isinstance(term, Levels) for term in main.values())
        main[name] = Levels(variable, reference, complete=is_first and not spec.intercept)
    pairs = (sorted(pair, key=spec.x.index) for pair in spec.interactions)
    terms: list[Term] = [Intercept()] if spec.intercept else []
    terms += [*main.values(), *dict.fromkeys(Pair(main[a], main[b]) for a, b in pairs)]
    encoding = Encoding(tuple(x), (*terms, *seasons_of(x, spec, rows)))
    _check_size(encoding, len(mean.sides), len(rows))
    return encoding, notices


def _first_with_every_outcome(x: Category, mean: Mean, rows: Rows) -> int:
    """Against a level that lacks a class or any event, every other level's term is infinite."""
    counts = [np.bincount(rows.x[x.name], seen, len(x.levels)) for seen in mean.outcomes_seen(rows)]
    return max(x.sorted_codes, key=lambda code: all(own[code] for own in counts))


def _check_size(encoding: Encoding, equations: int, rows: int) -> None:
    terms = encoding.width * equations
    if terms > MAX_TERMS or terms * rows > MAX_CELLS:
        raise RegressionError(
            f"This model has {terms:,} terms on {counted(rows)}. The limits are {MAX_TERMS:,} "
            f"terms and {MAX_CELLS:,} for rows times terms. Use fewer columns or levels."
        )
    plain = encoding.plain_columns()
    if not (np.isfinite(plain).all() and np.diagonal(plain).all()):
        raise RegressionError("The powers of x are too large or too small. Change its unit.")
