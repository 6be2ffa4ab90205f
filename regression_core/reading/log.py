"""What reading decided, left out and asked, gathered as it goes."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from regression_core.errors import RegressionError
from regression_core.phrases import listed
from regression_core.reading.grid import Grid
from regression_core.reading.table import Question

MOST_LISTED = 30


@dataclass
class Log:
    answers: Mapping[str, str]
    decisions: list[str] = field(default_factory=list)
    # For each decision about cells, the columns that it was made for.
    notes: dict[str, list[str]] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    answered: list[Question] = field(default_factory=list)

    def ask(
        self, topic: str, column: str | None, text: str, outcomes: Mapping[str, str]
    ) -> str | None:
        """The user's choice, or None while the question is open."""
        key = topic if column is None else f"{column}:{topic}"
        question = Question(key, column, text, tuple(outcomes), tuple(outcomes.values()), topic)
        choice = self.answers.get(key)
        if choice is None:
            self.questions.append(question)
        elif choice in outcomes:
            self.answered.append(question)
        else:
            raise RegressionError(
                f"“{choice}” does not answer {key}. Answer with one of: {', '.join(outcomes)}."
            )
        return choice

    def leave_out(self, why: str, lines: NDArray[np.int64], content: Callable[[int], str]) -> None:
        """List the first of these lines, each with what `content` gives for its place."""
        if not len(lines):
            return
        cells = [content(place) for place in range(min(len(lines), MOST_LISTED))]
        if not any(cells) and lines[-1] - lines[0] == len(lines) - 1 > 1:
            where = f"lines {lines[0]} to {lines[-1]}"
        else:
            pairs = zip(lines, cells, strict=False)
            where = ", ".join(
                f"line {n} {quoted([cell]) if cell else ''}".strip() for n, cell in pairs
            )
            where += f" and {len(lines) - len(cells):,} more" if len(lines) > len(cells) else ""
        self.left_out.append(f"{why} ({len(lines):,}): {where}.")

    def leave_out_rows(self, why: str, grid: Grid, places: NDArray[np.int64]) -> None:
        self.leave_out(why, grid.lines[places], lambda i: grid.text(int(places[i])))

    def note(self, column: str, decision: str) -> None:
        self.notes.setdefault(decision, []).append(column)

    def decided(self) -> tuple[str, ...]:
        """With one sentence for all the columns that were read in the same way."""
        notes = (f"{listed(columns, 12)}: {decision}." for decision, columns in self.notes.items())
        return (*self.decisions, *self._answers_given(), *notes)

    def _answers_given(self) -> Iterator[str]:
        alike: dict[tuple[str, str], list[Question]] = {}
        for question in self.answered:
            alike.setdefault((question.topic, self.answers[question.key]), []).append(question)
        for (topic, choice), questions in alike.items():
            columns = listed((q.column for q in questions if q.column is not None), MOST_LISTED)
            outcomes = dict.fromkeys(q.outcomes[q.choices.index(choice)] for q in questions)
            about = f"for {columns}" if columns else f"to {topic}"
            yield f"You answered “{choice}” {about}: {'; '.join(list(outcomes)[:3])}."

    def extend(self, other: "Log") -> None:
        for decision, columns in other.notes.items():
            self.notes.setdefault(decision, []).extend(columns)
        self.decisions += other.decisions
        self.left_out += other.left_out
        self.notices += other.notices
        self.questions += other.questions
        self.answered += other.answered


def quoted(cells: Iterable[object], most: int = 3) -> str:
    """The first few distinct cells, each on one line and cut short."""
    texts = [" ".join(str(cell).split()) for cell in list(dict.fromkeys(cells))[:most]]
    return ", ".join(f"“{text if len(text) <= 60 else text[:59] + '…'}”" for text in texts)
