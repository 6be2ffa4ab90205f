"""What the search may look at: which rows, and which columns."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from regression_core.arrays import Floats, Integers
from regression_core.cache import Cache, cached
from regression_core.columns.association import (
    SAMPLE,
    Cells,
    are_labels,
    cells_of,
    explained,
    present,
    ranks,
)
from regression_core.columns.choices import Column, columns_of
from regression_core.columns.source import Source
from regression_core.judging.splits import arrangement
from regression_core.judging.validation import Validation
from regression_core.modelling.fit import Fit
from regression_core.modelling.inputs import Conventions, Status, read_cells
from regression_core.modelling.rows import Rows, at_random
from regression_core.modelling.spec import Spec

MOST_COLUMNS = 100
# The search's sample has about this many cells, within these numbers of rows.
CELLS, FEWEST_ROWS, MOST_ROWS = 200_000, 4_000, 20_000
# The R² of a likely leak: on its values, or on its ranks, as with y's own logarithm.
LEAK, LEAK_IN_RANK = 0.99, 0.999

# Fewer subjects, such as regions, are a category that new rows will share.
FEWEST_SUBJECTS = 15

Reason = Literal["leak", "question", "identifier", "subject", "constant"]


@dataclass(frozen=True, eq=False)
class Training:
    """Some training rows, with the columns that may be x. Of `present`, only the form is known:
    its coefficients have seen the test rows."""

    present: Fit
    source: Source
    x: tuple[str, ...]
    # The dates and years among them.
    times: tuple[str, ...]
    # Each number's least and greatest value in all the data, which a model must cope with.
    ends: dict[str, Floats]
    cache: Cache = field(default_factory=Cache, init=False)

    def __len__(self) -> int:
        return len(self.source.frame)

    def take(self, positions: Integers) -> "Training":
        return replace(self, source=self.source.take(positions))

    def cells(self, name: str) -> Cells:
        return self.cache.get(name, None, lambda: _cells(self.present, self.source, name))

    @property
    @cached
    def strongest(self) -> list[str]:
        """The x most related to y in these rows, first to last: each fold screens for itself."""
        y = self.cells(self.present.spec.y)
        return sorted(self.x, key=lambda name: -explained(y, self.cells(name)))[:MOST_COLUMNS]

    def is_positive(self, name: str) -> bool:
        return bool(self.ends[name][0] > 0)

    def spec(self, x: tuple[str, ...]) -> Spec:
        """Least squares on these columns, with what the user said about the data but no shape."""
        own = self.present.spec.on_columns(self.present.spec.y, x)
        straight = replace(own, degree={}, log=(), interactions=(), season=(), curve=None)
        return replace(straight, intercept=True, method="least_squares")


def _cells(fit: Fit, source: Source, name: str) -> Cells:
    is_class = name == fit.spec.y and fit.mean.FAMILY == "logistic"
    return cells_of(source.column(name), as_labels=is_class or name in fit.spec.categories)


def outcomes(fit: Fit, source: Source) -> Rows:
    """The rows that have a y, and any exposure or trials that it is counted in, with no x."""
    y, status = read_cells(source, fit.mean.y, Conventions())
    rows, keep = Rows({}, y, np.arange(len(y))), status < Status.MISSING
    if size := fit.spec.size:
        sizes = cells_of(source.column(size))
        rows, keep = fit.solution.numeric.made_up(rows, sizes), keep & (sizes > 0)
    return rows.where(keep)


def training_positions(validation: Validation) -> Integers:
    """Rows that the present model cannot use, for a gap in its x, may serve another."""
    fit, split = validation.fit, validation.split
    arranged = arrangement(fit, split)
    size = arranged.test_size(validation.test_share)
    tested, trained = np.split(arranged.rows.positions, [size])
    keep = np.zeros(len(fit.source.frame), dtype=bool)
    keep[outcomes(fit, fit.source).positions] = True
    keep[tested] = False
    keep &= ~fit.source.frame.index.isin(fit.spec.leave_out)
    if column := split.order or split.group:
        cells = cells_of(fit.source.column(column))
        is_timed = split.order and not are_labels(cells)
        keep &= cells < cells[tested].min() if is_timed else np.isin(cells, cells[trained])
    return np.flatnonzero(keep)


def training_of(validation: Validation) -> tuple[Training, dict[str, Reason]]:
    """A sample of the training rows, and why each column that is not to be an x is not.

    The present x are always searched, and are named only if they look like leaks.
    """
    fit, own = validation.fit, validation.fit.spec
    frame, roles = fit.source.frame, {own.y, *own.extras.values(), validation.split.group}
    others = ~frame.columns.duplicated(keep=False) & ~frame.columns.isin(roles - set(own.x))
    columns = columns_of(replace(fit.source, frame=frame.loc[:, others]))
    reasons = {c.name: why for c in columns if c.name not in own.x and (why := _unusable(c))}

    if not validation.split.order:
        usable = (c for c in columns if c.name not in (*reasons, *own.x))
        reasons |= {c.name: "subject" for c in usable if _names_subjects(c, columns, fit)}

    positions = training_positions(validation)
    few = fit.source.take(positions[at_random(len(positions), SAMPLE)])
    y = _cells(fit, few, own.y)
    ranked = ranks(y)
    for name in (c.name for c in columns if c.name not in reasons and not c.is_time):
        x = _cells(fit, few, name)
        is_close = explained(y, x) > LEAK or explained(ranked, ranks(x)) > LEAK_IN_RANK
        if (is_close and present(x).mean() > 0.1) or own.y in fit.source.made_from(name):
            reasons[name] = "leak"
    names = tuple(c.name for c in columns if c.name in own.x or c.name not in reasons)

    most = int(np.clip(CELLS // len(names), FEWEST_ROWS, MOST_ROWS))
    sample = fit.source.take(positions[at_random(len(positions), most)])
    kinds = {column.name: column.kind for column in columns}
    ends = {x: _ends(fit, x) for x in (own.y, *names) if kinds.get(x) != "text"}
    times = {column.name for column in columns if column.is_time} - set(own.categories)
    return Training(fit, sample, names, tuple(x for x in names if x in times), ends), reasons


def _unusable(column: Column) -> Reason | None:
    if column.is_held_up:
        return "question"
    if column.distinct < 2:
        return "constant"
    return None if column.is_predictor else "identifier"


def _names_subjects(column: Column, columns: list[Column], fit: Fit) -> bool:
    """Whether it has many labels, each measured once at most of the values of a present number,
    as chicks are weighed by day. Random test rows would hide that a new one is unknown."""
    frame, numbers = fit.source.frame, [number.name for number in fit.encoding.numbers]
    return (column.kind == "text" and column.distinct >= FEWEST_SUBJECTS) and any(
        len(frame) <= x.distinct * column.distinct < 2 * len(frame)
        and not frame.duplicated([x.name, column.name]).any()
        for x in columns
        if x.name in numbers
    )


def _ends(fit: Fit, name: str) -> Floats:
    cells = cells_of(fit.source.column(name))
    cells = cells[present(cells)].astype(float)
    return np.array([cells.min(initial=np.inf), cells.max(initial=-np.inf)])
