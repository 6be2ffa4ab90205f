"""The rows of several groups, matched by an identifier such as a patient's number."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np
import pandas as pd

from regression_core.arrays import Flags, Floats, Integers
from regression_core.columns.kinds import MISSING, Labels
from regression_core.columns.source import Source
from regression_core.errors import RegressionError
from regression_core.groups.cells import Cells, Matching, moments
from regression_core.phrases import counted

# Stands in for an identifier where columns were stacked, and the file has none.
LINE = "line of the file"


def pairing(groups: Cells, pair_by: Hashable | None) -> str | None:
    """The identifier asked for, or that of averaged subjects who are in several groups."""
    if pair_by is not None:
        return str(pair_by)
    if (name := groups.averaged_by) is None:
        return None
    return name if groups.source.column(name).iloc[groups.positions].duplicated().any() else None


def complete_subjects(groups: Cells, identifier: str) -> tuple[Cells, int]:
    """Those that have a row in every group of a factor, and that factor's place.

    The rows come group after group, each in the same order.
    """
    source = groups.source
    if identifier in (groups.name, *(factor.name for factor in groups.factors)):
        raise RegressionError(f"“{identifier}” is chosen twice. Choose different columns.")
    if identifier == LINE and LINE not in source.frame:
        labels = Labels.of(pd.Series(source.lines(groups.positions)))
    else:
        labels = Labels.of(source.column(identifier).iloc[groups.positions])
    if (again := _repeats(labels, groups.cell)).any():
        label, group = labels.codes[again.argmax()], groups.cell[again.argmax()]
        raise RegressionError(
            f"“{labels.names[label]}” of “{identifier}” has "
            f"{np.sum((labels.codes == label) & (groups.cell == group))} rows in the group "
            f"“{groups.names[group]}”, and a pair takes one from each group. Average the "
            "rows by it, or pair by another column."
        )
    within = _repeated_factor(groups, labels, identifier)
    count = len(groups.factors[within].levels)
    rows = np.flatnonzero(np.append(labels.counts() == count, False)[labels.codes])
    filled = np.count_nonzero(np.bincount(groups.cell[rows]))
    if len(rows) <= len(groups.counts) or filled < len(groups.counts):
        found = counted(len(rows) // count, "pair" if count == 2 else "full set")
        needs = "one in each group, and one more" if groups.factors[1:] else "at least 2"
        raise RegressionError(
            f"“{identifier}” matches {found} of rows, and a test takes {needs}. Pair by a "
            f"column whose values are in {'both groups' if count == 2 else 'every group'}."
        )
    if unmatched := len(groups.y) - len(rows):
        notice = f"{counted(unmatched)} left out, for want of a partner by “{identifier}”."
        groups = replace(groups, notices=(*groups.notices, notice))
    rows = rows[np.lexsort((labels.codes[rows], groups.levels[within][groups.cell[rows]]))]
    return _with_rows(groups, rows, groups.y[rows], groups.cell[rows]), within


def _repeated_factor(groups: Cells, subjects: Labels, identifier: str) -> int:
    """Each subject keeps to one group of the other factor."""
    known = subjects.codes != MISSING
    for place in range(len(groups.factors)):
        other = pd.Series(groups.other_levels(place)[groups.cell[known]])
        if not (other.groupby(subjects.codes[known]).nunique() > 1).any():
            return place
    raise RegressionError(
        f"Each “{identifier}” must keep to one group of one of the two columns. Otherwise, fit a "
        "model in which its rows belong together."
    )


def matched(groups: Cells, identifier: str) -> Cells:
    """Each pair's difference: its row in the first group less its row in the second."""
    groups.require_two_groups()
    pairs, _ = complete_subjects(groups, identifier)
    first, second = pairs.y.reshape(2, -1)
    differences = _with_rows(pairs, np.arange(len(first)), first - second, pairs.cell[: len(first)])
    return replace(differences, factors=(), levels=(), matching=Matching(identifier, pairs))


def _with_rows(cells: Cells, rows: Integers, y: Floats, cell: Integers) -> Cells:
    sums = moments(y, cell, np.abs(cells.y).max())
    return replace(cells, positions=cells.positions[rows], y=y, cell=cell, **sums)


def matched_share(source: Source, groups: Labels, identifier: str) -> float:
    """The share of the identifiers that are in every group; 0 if any repeats in a group."""
    column, count = source.column(identifier), len(groups.names)
    # The first few values rule out most columns, without labelling every row.
    if column[column.isin(column.dropna().head(50))].value_counts().max() != count:
        return 0
    known = groups.codes != MISSING
    labels = Labels.of(column[known])
    if len(labels.names) < 2 or _repeats(labels, groups.codes[known]).any():
        return 0
    return float(np.mean(labels.counts() == count))


def _repeats(labels: Labels, group: Integers) -> Flags:
    """The rows whose label came earlier in the same group."""
    places = pd.Index(group * (len(labels.names) + 1) + labels.codes)
    return np.asarray(places.duplicated() & (labels.codes != MISSING))
