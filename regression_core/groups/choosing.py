"""Which columns form groups, and which test suits the ones that were chosen."""

from collections.abc import Sequence
from dataclasses import dataclass

from regression_core.columns.choices import Column
from regression_core.columns.kinds import MAX_LEVELS, is_identifier
from regression_core.columns.source import Data, Source
from regression_core.groups.cells import cells_of
from regression_core.groups.t_tests import TTest, t_test_of
from regression_core.groups.variance import Anova, anova_of

FEW_GROUPS = 12


@dataclass(frozen=True)
class Question:
    """y by one or two factors, against a paired column, or else against `mean`."""

    y: str
    factors: tuple[str, ...] = ()
    paired: str | None = None
    mean: float = 0
    equal_variance: bool = False
    alpha: float = 0.05


def answer(data: Data, question: Question) -> TTest | Anova:
    cells = cells_of(Source.of(data), question.y, question.factors, question.paired)
    if len(cells.factors) > 1 or len(cells.counts) > 2:
        return anova_of(cells)
    # A group of one row has no spread of its own, so it borrows the other's.
    pooled = question.equal_variance or bool(cells.counts.min() < 2)
    return t_test_of(cells, question.alpha, question.mean, pooled)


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


def looks_like_groups(column: Column, rows: int) -> bool:
    return column.distinct <= min(MAX_LEVELS if column.kind == "text" else FEW_GROUPS, rows / 2)


def opening_factor(result: Anova, alpha: float) -> str | None:
    """Whose pairs to show first: a factor's that matters, or the cells' where the two interact."""
    factors, p_values = result.cells.factors, result.p_values
    interact = len(p_values) > 2 and p_values[2] < alpha
    if len(factors) == 1 or (interact and len(result.cells.counts) <= MAX_LEVELS):
        return None
    return factors[p_values[0] >= alpha > p_values[1]].name
