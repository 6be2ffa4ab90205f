"""Which columns form groups, and which test suits the ones that were chosen."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from regression_core.columns.choices import Column
from regression_core.columns.kinds import MAX_LEVELS, Labels, is_identifier
from regression_core.columns.opening import is_code
from regression_core.columns.source import Data, Source
from regression_core.defaults import ALPHA
from regression_core.errors import RegressionError
from regression_core.groups.cells import Cells, cells_of
from regression_core.groups.matching import LINE, complete_subjects, matched, matched_share, pairing
from regression_core.groups.t_tests import TTest, t_test_of
from regression_core.groups.variance import Anova, anova_of
from regression_core.reading.steps import Stacked

FEW_GROUPS = 12
# A few subjects may have dropped out, but a measurement repeats this often only by design.
LEAST_MATCHED = 0.7


@dataclass(frozen=True)
class Question:
    """y by one or two factors, against a paired column, or against `mean`; else y alone."""

    y: str
    factors: tuple[str, ...] = ()
    paired: str | None = None
    pair_by: str | None = None
    mean: float | None = None
    equal_variance: bool = False
    alpha: float = ALPHA
    average_by: str | None = None


def answer(data: Data, question: Question) -> TTest | Anova | Cells:
    """The test that suits the question, or the bare rows where nothing is compared."""
    y, factors, subject = question.y, question.factors, question.average_by
    cells = cells_of(Source.of(data), y, factors, question.paired, average_by=subject)
    identifier = pairing(cells, question.pair_by)
    if len(cells.factors) > 1 or len(cells.counts) > 2:
        return anova_of(cells, identifier)
    if identifier is not None:
        cells = matched(cells, identifier)
    if not (cells.factors or cells.is_paired) and question.mean is None:
        return cells
    # A group of one row has no spread of its own, so it borrows the other's.
    pooled = question.equal_variance or bool(cells.counts.min() < 2)
    return t_test_of(cells, question.alpha, question.mean or 0, pooled)


def measures(columns: Sequence[Column], rows: int, preferred: str) -> list[str]:
    """The number columns, with codes, years and row numbers last."""

    def unlikeliness(c: Column) -> tuple[bool, ...]:
        return c.names_rows, c.is_time, looks_like_groups(c, rows), c.name != preferred

    numbers = [column for column in columns if column.kind == "number" and column.distinct > 1]
    return [column.name for column in sorted(numbers, key=unlikeliness)]


def groupings(columns: Sequence[Column], rows: int) -> list[Column]:
    """The columns whose values repeat, the likeliest first."""
    found = [c for c in columns if 1 < c.distinct <= MAX_LEVELS]
    found = [c for c in found if not is_identifier(c.distinct, rows)]
    return sorted(
        found, key=lambda c: (c.distinct > FEW_GROUPS, c.kind != "text", c.distinct > rows / 4)
    )


def identifiers(data: Data, columns: Sequence[Column], group: str) -> dict[str, bool]:
    """The columns that pair the groups' rows, best first, and whether that is plain.

    It is where all are paired, or where some have dropped out but the column is no measurement.
    """
    source = Source.of(data)
    groups = Labels.of(source.column(group))
    likeliest = sorted(columns, key=lambda c: (not c.names_rows, c.kind == "number"))
    names = [c.name for c in likeliest if c.distinct > 1 and c.name != group]
    shares = {name: matched_share(source, groups, name) for name in names}
    best = sorted(names, key=lambda name: -shares[name])
    labels = [c.name for c in columns if c.kind == "text" or is_code(c)]
    found = {n: shares[n] == 1 or n in labels for n in best if shares[n] >= LEAST_MATCHED}
    is_stacked = any(isinstance(step, Stacked) and step.names == group for step in source.steps)
    return found or ({LINE: False} if is_stacked and source.unit == "Line" else {})


def repeated(data: Data, columns: Sequence[Column], question: Question) -> dict[str, bool]:
    """The `identifiers` of either factor by which the rows that have a y can be paired."""
    found = {}
    for factor in question.factors:
        for name, is_plain in identifiers(data, columns, factor).items():
            with suppress(RegressionError):
                cells = cells_of(Source.of(data), question.y, question.factors)
                paired, _ = complete_subjects(cells, name)
                found[name] = is_plain and len(paired.y) >= LEAST_MATCHED * len(cells.y)
    return found


def subjects(data: Data, columns: Sequence[Column], factors: Sequence[str]) -> str | None:
    """A column that seems to name subjects who are in more than one of the groups."""
    source = Source.of(data)
    found = [name for factor in factors for name in identifiers(data, columns, factor)]
    for column in columns:
        if is_code(column) and 1 < column.distinct <= len(source.frame) / 2:
            met = source.frame.groupby(column.name)[list(factors)].nunique().max(axis=1)
            found += [column.name] * bool(met.median() > 1)
    # With the subjects as one of two factors, the test allows for them.
    return None if found and found[0] in factors else next(iter(found), None)


def replicated(data: Data, columns: Sequence[Column], factors: Sequence[str]) -> dict[str, bool]:
    """The columns that may name subjects with several rows in a group, and whether that is plain.

    Each subject is in one group, or is named as a subject and is in every group of one factor.
    """
    frame, found = Source.of(data).frame, {}
    count = frame.groupby(list(factors)).ngroups
    for column in sorted(columns, key=lambda c: c.distinct):
        name, is_named = column.name, is_code(column)
        if name in factors or not 1 < column.distinct <= len(frame) / 2:
            continue
        is_numbered = column.kind == "number" and _is_numbered_in_order(frame[name])
        if not (is_named or is_numbered or column.kind == "text"):
            continue
        met = frame[[name, *factors]].dropna().drop_duplicates()[name].value_counts()
        met = met[met > 0]
        is_nested = met.max() == 1 and len(met) >= 2 * count
        is_crossed = is_named and len(factors) == 1 and np.mean(met == count) >= LEAST_MATCHED
        if (is_nested or is_crossed) and met.sum() < frame[name].count():
            is_plain = (is_named or len(met) > FEW_GROUPS) and met.nunique() == 1
            found[name] = is_plain and not frame[name].hasnans
    return dict(sorted(found.items(), key=lambda item: not item[1]))


def _is_numbered_in_order(column: pd.Series) -> bool:
    return bool(column.iloc[0] in (0, 1) and column.diff().iloc[1:].isin([0, 1]).all())


def measurements(data: Data, columns: Sequence[Column]) -> list[str]:
    """The number columns that it makes sense to subtract: not those that only label the rows."""
    labels = {column.name for column in columns if column.names_rows}
    for group in (column.name for column in columns if column.distinct == 2):
        if found := identifiers(data, columns, group):
            labels |= {group, *found}
    return [
        c.name for c in columns if c.kind == "number" and c.distinct > 1 and c.name not in labels
    ]


def looks_like_groups(column: Column, rows: int) -> bool:
    return column.distinct <= min(MAX_LEVELS if column.kind == "text" else FEW_GROUPS, rows / 2)


def opening_factor(result: Anova, alpha: float) -> str | None:
    """Whose pairs to show first: a factor's that matters, or the cells' where the two interact."""
    factors, p_values = result.cells.factors, result.p_values
    interact = len(p_values) > 2 and p_values[2] < alpha
    if len(factors) == 1 or (interact and len(result.cells.counts) <= MAX_LEVELS):
        return None
    return factors[p_values[0] >= alpha > p_values[1]].name
