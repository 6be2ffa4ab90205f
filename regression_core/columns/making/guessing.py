"""Which columns look as if they were one thing, spread side by side."""

from collections import defaultdict
from collections.abc import Sequence

from regression_core.columns.association import SAMPLE
from regression_core.columns.choices import Column
from regression_core.columns.kinds import is_year, kind_of, values_of
from regression_core.columns.making.stacking import as_values, pattern_of
from regression_core.columns.making.tables import every_name
from regression_core.columns.source import Source, among
from regression_core.reading import Table
from regression_core.reading.steps import Stacked

MOST_GROUPS = 12
# Measurements of one thing have spreads within this factor, and means within this many spreads.
ALIKE = 4


def numbered_alike(names: Sequence[str]) -> list[list[str]]:
    """Sets of names that differ only in their digits, such as 2019 and 2020; the largest first."""
    families = defaultdict(list)
    for name in names:
        families[pattern_of(name)].append(name)
    # Those are what the reader calls columns that have no name.
    families.pop("column 0", None)
    return sorted((found for found in families.values() if found[1:]), key=len, reverse=True)


def side_by_side(table: Table, columns: Sequence[Column]) -> list[str]:
    """Columns that are named by a time, or else measurements that are alike."""
    if any(isinstance(step, Stacked) for step in table.steps):
        return []
    read = [column for column in columns if column.name not in table.made_from]
    families = numbered_alike([column.name for column in read])
    if families and kind_of(as_values(families[0])) != "text":
        return families[0]
    numbers = [c.name for c in read if c.kind == "number" and not (c.names_rows or c.is_time)]
    sample = Source.of(table).sample(SAMPLE).frame
    runs = [run for run in numbered_alike(numbers) if 2 * len(run) >= len(numbers)]
    for names in (*runs, numbers if len(numbers) <= MOST_GROUPS else []):
        means, spreads = sample[names].mean(), sample[names].std()
        most = spreads.max()
        if names[1:] and most < ALIKE * spreads.min() and means.max() - means.min() < ALIKE * most:
            return names
    return []


def named(table: Table, columns: Sequence[str]) -> Stacked:
    """The stacking of these columns, under names that suit them and are free."""
    names, meaning = as_values(columns), "group"
    if columns and kind_of(names) == "date":
        meaning = "date"
    elif columns and kind_of(names) == "number":
        meaning = "year" if is_year("year", values_of(names)) else "number"
    return Stacked(tuple(columns), free_name(table, meaning), free_name(table, "value"))


def free_name(table: Table, wanted: str) -> str:
    taken = every_name(table)
    names = (wanted, *(f"{wanted} {count}" for count in range(2, len(taken) + 2)))
    return next(name for name in names if among(name, taken) is None)
