"""The first fit: a y that looks like an outcome, and the x that explains it best."""

import re
from collections.abc import Sequence

import numpy as np

from regression_core.arrays import quietly
from regression_core.columns.association import SAMPLE, cells_of, explained, present, ranks
from regression_core.columns.choices import Column
from regression_core.columns.making.guessing import numbered_alike
from regression_core.columns.source import Data, Source
from regression_core.reading.steps import Stacked

# With fewer values, a number is more a flag, a grade or a setting than a measurement.
FEWEST_VALUES = 8
MOST_BOXES = 12
# The R² from which an x is a near copy of y: sooner, if their names are alike.
NEAR_COPY, NAMESAKE = 0.95, 0.7
# The R² between two columns' changes from which a series is about more than time: within
# these limits, the R² of time itself.
IN_STEP = 0.2, 0.5
# R² times the rows, past which luck is no explanation.
BEYOND_LUCK = 8

# As a whole name, these may also be a flag or two labels.
_TARGETS = {"target", "outcome", "response", "result", "survived", "churn"}
_OUTCOMES = (
    {"y", "price", "close", "sales", "revenue", "profit", "salary", "wage", "wages", "earnings"}
    | {"tip", "charges", "cost", "rent", "yield", "mpg", "strength", "demand", "gross"}
    | {"score", "count"}
)
_CODES = {"code", "zip", "zipcode", "fips", "key", "id", "subject", "case"}
TRIALS = {"n", "total", "trials", "tested", "attempts", "sent", "visitors", "impressions", "size"}
_UNNAMED = re.compile(r"column \d+")
# A column of someone's working, such as "x*y" or "(x - mean)^2". "m^2" is a unit.
_WORKING = re.compile(r"\\[a-z]+\{|[\w)] ?\* ?[\w(]|\) ?(\^|²)")
# Numbers that say where or when, or how sure another number is.
_CIRCUMSTANCES = (
    {"lat", "latitude", "lon", "lng", "long", "longitude"}
    | {"month", "day", "week", "hour", "quarter", "age"}
    | {"se", "sd", "unc", "uncertainty", "error"}
)


@quietly
def opening_choice(data: Data, columns: Sequence[Column]) -> tuple[str, str] | None:
    """y and x, from a sample of the rows. None where no two columns vary."""
    usable = [
        column
        for column in columns
        if column.is_predictor
        or column.is_held_up
        or (column.kind == "number" and column.distinct > 1)
    ]
    if len(usable) < 2 or all(column.kind == "date" for column in usable):
        return None
    sample = Source.of(data).sample(SAMPLE)
    varying = {column.name for column in usable if column.kind != "date"}
    for step in reversed(sample.steps):
        if isinstance(step, Stacked) and step.values in varying:
            return step.values, step.names
    y = _outcome(sample, [column for column in usable if column.kind != "date"])
    others = [column for column in usable if column is not y]
    free = [column for column in others if not _is_bound_to(y, column, sample)]
    return y.name, _explanation(sample, y, free or others).name


def words_of(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def is_code(column: Column) -> bool:
    return column.names_rows or not _CODES.isdisjoint(words_of(column.name)[-1:])


def _is_bound_to(y: Column, x: Column, sample: Source) -> bool:
    """Whether x was worked out from y, or is the whole that y counts a part of."""
    if y.name in sample.made_from(x.name) or _WORKING.search(x.name):
        return True
    if x.name.lower() not in TRIALS - {"size"} or not y.kind == x.kind == "number":
        return False
    both = sample.frame[[y.name, x.name]].dropna().to_numpy(float)
    return bool(np.all(both % 1 == 0) and np.all(both[:, 0] <= both[:, 1]))


def _outcome(sample: Source, columns: list[Column]) -> Column:
    """A well-filled measurement: the first that is named like an outcome, or else the last."""
    filled = sample.frame.count()
    fullest = filled[[column.name for column in columns]].max()
    names = {column.name.lower() for column in columns if column.name.isalpha()}
    # With no names to go by, two labels at the end of each row are what the rows are sorted into.
    last = columns[-1].name if all(_UNNAMED.fullmatch(c.name) for c in columns) else None
    # Beside several runs such as T9, T12 and T15, the measurement that stands alone is the point.
    runs = [run for run in numbered_alike([column.name for column in columns]) if run[2:]]
    in_runs = {name for run in runs for name in run} if runs[1:] else set()

    def doubts(column: Column) -> tuple[bool, ...]:
        name, words = column.name.lower(), words_of(column.name)
        parts = {part for size in range(3, len(name)) for part in (name[:size], name[-size:])}
        return (
            is_code(column),
            bool(sample.made_from(column.name) or _WORKING.search(name)),
            not (name in _TARGETS and column.kind == "number")
            and not (name in (*_TARGETS, "y") and column.distinct == 2),
            not (column.name == last and column.distinct == 2 and len(columns) > 2),
            # A column that waits on a question is most often a number, so it comes before text.
            column.kind == "text" and not column.is_held_up,
            column.is_time or name == "time" or not _CIRCUMSTANCES.isdisjoint(words[-1:]),
            column.is_held_up,
            column.distinct < min(FEWEST_VALUES, fullest / 2),
            filled[column.name] < fullest / 2,
            # Made from another column, as "log price", "agesq" or "cost per mile".
            "per" in words or not (name in _OUTCOMES or parts.isdisjoint(names)),
            _OUTCOMES.isdisjoint(words),
            column.name in in_runs,
        )

    found = {column: doubts(column) for column in columns}
    least = min(found.values())
    likely = [column for column in columns if found[column] == least]
    if not _OUTCOMES.isdisjoint(words_of(likely[0].name)):
        return likely[0]
    return next((c for c in reversed(likely) if not _comes_in_runs(sample, c)), likely[-1])


def _comes_in_runs(sample: Source, column: Column) -> bool:
    """As the number of a patient or a batch does, and a measurement of each row does not."""
    values = sample.frame[column.name]
    by_luck = (values.value_counts(normalize=True) ** 2).sum()
    return bool((values == values.shift()).mean() > by_luck + 0.5)


def _explanation(sample: Source, y: Column, columns: list[Column]) -> Column:
    fair = [column for column in columns if not (column.is_held_up or is_code(column))]
    if y.is_held_up or not fair:
        return min(
            columns,
            key=lambda c: (c.kind == "text" and not c.is_held_up, c.is_held_up, is_code(c)),
        )
    target = cells_of(sample.column(y.name))
    cells = {column: cells_of(sample.column(column.name)) for column in fair}
    shares = {column: explained(target, cells[column]) for column in fair}

    def is_copy(x: Column, limit: float) -> bool:
        if x.is_time or shares[x] < limit / 3:
            return False
        return max(shares[x], explained(ranks(target), ranks(cells[x]))) > limit

    # What all the names share, such as "column", makes no namesakes.
    if len(alike := [c for c in fair if _are_alike(c.name, y.name)]) < len(fair):
        fair = [c for c in fair if not (c in alike and is_copy(c, NAMESAKE))]
    own = [column for column in fair if not is_copy(column, NEAR_COPY)]
    bears = {column for column in own if shares[column] * len(target) > BEYOND_LUCK}
    # Where nothing else bears on y, the close fit is the file's point, as in a calibration.
    own = own if bears else fair
    times = [c for c in own if c.is_time and len(np.unique(cells[c])) > 0.9 * len(target)]
    if times and y.kind == "number":
        # Any two columns that drift go together, so in a series it is their changes that must.
        order = np.argsort(cells[times[0]])
        changes = np.diff(target[order])
        rivals = own if times[0] in bears else fair
        numbers = [column for column in rivals if column.kind == "number" and not column.is_time]
        least = np.clip(shares[times[0]], *IN_STEP)
        own = [c for c in numbers if explained(changes, np.diff(cells[c][order])) > least]
        own = own or times[:1]
    return max(own, key=lambda c: _appeal(c) * max(shares[c], 0.001) * present(cells[c]).mean())


def _are_alike(first: str, second: str) -> bool:
    """Whether two names have four letters running in common."""
    return any(part in second.lower() for part in re.findall(r"(?=([^\W\d_]{4}))", first.lower()))


def _appeal(column: Column) -> float:
    """A line through a cloud says more than a few means do, and many means say little."""
    if column.kind == "text":
        return 0.3 if column.distinct <= MOST_BOXES else 0.001
    return 1 if column.distinct > 2 else 0.3
