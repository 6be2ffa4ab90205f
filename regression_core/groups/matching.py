"""The rows of two groups, matched into pairs by an identifier such as a patient's number."""

from dataclasses import replace

import numpy as np

from regression_core.arrays import Floats, Integers
from regression_core.columns.kinds import MISSING, Labels
from regression_core.columns.source import Source
from regression_core.errors import RegressionError
from regression_core.groups.cells import Cells, Matching, moments
from regression_core.phrases import counted


def matched(groups: Cells, identifier: str) -> Cells:
    """Each pair's difference: its row in the first group less its row in the second."""
    (factor,) = groups.factors
    if identifier in (groups.name, factor.name):
        raise RegressionError(f"“{identifier}” is chosen twice. Choose different columns.")
    groups.require_two_groups()
    labels = Labels.of(groups.source.column(identifier).iloc[groups.positions])
    counts = _rows_in_each_group(labels, groups.cell)
    if counts.max(initial=0) > 1:
        label, group = np.argwhere(counts > 1)[0]
        raise RegressionError(
            f"“{labels.names[label]}” of “{identifier}” has {counts[label, group]} rows in the "
            f"group “{groups.names[group]}”, and a pair takes one from each group. Average them "
            "first, or pair by another column."
        )
    rows = np.flatnonzero(np.isin(labels.codes, np.flatnonzero(counts.all(axis=1))))
    if len(rows) < 4:
        raise RegressionError(
            f"“{identifier}” matches {counted(len(rows) // 2, 'pair')} of rows, and a test takes "
            "at least 2. Pair by a column whose values are in both groups."
        )
    first, second = rows[np.lexsort((labels.codes[rows], groups.cell[rows]))].reshape(2, -1)
    notices = groups.notices
    if unmatched := len(groups.y) - len(rows):
        notices += (f"{counted(unmatched)} left out, for want of a partner by “{identifier}”.",)
    size = np.abs(groups.y[rows]).max()

    def taken(rows: Integers, y: Floats, cell: Integers) -> Cells:
        sums, positions = moments(y, cell, size), groups.positions[rows]
        return replace(groups, notices=notices, positions=positions, y=y, cell=cell, **sums)

    matching = Matching(identifier, taken(rows, groups.y[rows], groups.cell[rows]))
    differences = taken(first, groups.y[first] - groups.y[second], np.zeros_like(first))
    return replace(differences, factors=(), levels=(), matching=matching)


def matched_share(source: Source, group: str, identifier: str) -> float:
    """The share of the identifiers that are in both of two groups; 0 if any repeats in a group."""
    column = source.column(identifier)
    # The first few values rule out most columns, without labelling every row.
    if column[column.isin(column.dropna().head(50))].value_counts().max() != 2:
        return 0
    groups = Labels.of(source.column(group))
    if len(groups.names) != 2:
        return 0
    counts = _rows_in_each_group(Labels.of(column), groups.codes)
    return float(counts.all(axis=1).mean()) if counts.max(initial=0) == 1 else 0


def _rows_in_each_group(labels: Labels, group: Integers) -> Integers:
    known = (labels.codes != MISSING) & (group != MISSING)
    places = (2 * labels.codes + group)[known]
    return np.bincount(places, minlength=2 * len(labels.names)).reshape(-1, 2)
