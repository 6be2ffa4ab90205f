"""Subjects with several rows each, all in one group: pupils of a class, a chick's weighings."""

from collections.abc import Sequence

import pandas as pd

from regression_core.columns.choices import Column
from regression_core.columns.opening import is_code
from regression_core.columns.source import Data, Source
from regression_core.groups.choosing import Question
from regression_core.modelling.spec import Spec


def clustered(data: Data, columns: Sequence[Column], question: Question) -> Spec | None:
    """The comparison as a regression that counts each such subject once, if there are any."""
    frame, factors = Source.of(data).frame, question.factors
    if question.pair_by or not factors:
        return None
    for column in columns:
        if column.name in (question.y, *factors) or not _is_label(column, frame[column.name]):
            continue
        if any(_is_nested(frame[column.name], frame[factor]) for factor in factors):
            codes = tuple(c.name for c in columns if c.name in factors and c.kind != "text")
            return Spec(question.y, factors, categories=codes, cluster=column.name)
    return None


def _is_label(column: Column, cells: pd.Series) -> bool:
    """Text that repeats, or numbers that are named as a code or numbered through."""
    if column.is_time or column.is_held_up or column.distinct > len(cells) / 2:
        return False
    if column.kind != "number" or is_code(column):
        return True
    return bool(cells.min() in (0, 1) and cells.max() - cells.min() + 1 == column.distinct)


def _is_nested(subjects: pd.Series, groups: pd.Series) -> bool:
    """Each subject is in one group, and the groups have two subjects or more on average."""
    spread = groups.groupby(subjects).nunique()
    return bool(spread.max() == 1 and len(spread) >= 2 * groups.nunique())
