"""A file after reading: its cells, what was decided and what is still open."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regression_core.errors import RegressionError
from regression_core.reading.options import Options
from regression_core.reading.steps import Step


@dataclass(frozen=True)
class Question:
    """Something the file cannot settle. `outcomes` shows what each choice makes of the cells."""

    key: str
    column: str | None
    text: str
    choices: tuple[str, ...]
    outcomes: tuple[str, ...]
    # Equal for the same doubt in several columns; such questions have equal choices.
    topic: str = ""


@dataclass(frozen=True)
class Receipt:
    """One line, then what was decided, then each line or cell that was left out, and why."""

    summary: str
    decisions: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()

    def __str__(self) -> str:
        return "\n".join([self.summary, *self.decisions, *self.left_out])


@dataclass(frozen=True)
class Style:
    """How the file was written, so that an answer can be written the same way."""

    separator: str = ","
    decimal: str = "."
    encoding: str = "utf-8"


@dataclass(frozen=True, eq=False)
class Table:
    """`frame` is indexed from 0, and `lines[label]` is the file's line for that row."""

    frame: pd.DataFrame
    lines: NDArray[np.int64]
    receipt: Receipt
    questions: tuple[Question, ...]
    # For each column, the labels of the rows whose cell was not blank yet could not be read.
    strays: Mapping[str, NDArray[np.int64]]
    style: Style
    sheets: tuple[str, ...]
    # Every row under the names, blank and left-out ones too, by line: text, or a sheet's values.
    typed: Callable[[], pd.DataFrame]
    # The user's overrides and answers, some of which a model keeps for the files that it scores.
    options: Options
    # Sentences that every fit repeats, such as which rows the user left out.
    notices: tuple[str, ...] = ()
    # The questions that `answers` settled, so that an answer can be changed.
    answered: tuple[Question, ...] = ()
    # Of a workbook's `sheets`, the one that was read.
    sheet: str | None = None
    # The columns that were added or stacked since the reading, in order.
    steps: tuple[Step, ...] = ()
    # For each added column, all those that went into it.
    made_from: Mapping[str, frozenset[str]] = field(default_factory=dict)

    def require_settled(self, columns: Iterable[str]) -> None:
        """Ask the first open question that holds up any of these columns."""
        concerned = {None, *columns}
        for question in self.questions:
            if question.column in concerned:
                raise OpenQuestionError(question)


class OpenQuestionError(RegressionError):
    def __init__(self, question: Question) -> None:
        super().__init__(f"{question.text} Answer with one of: {', '.join(question.choices)}.")
        self.question = question
