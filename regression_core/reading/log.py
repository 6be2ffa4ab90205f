"""What reading decided, left out and asked, gathered as it goes."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from regression_core.errors import RegressionError
from regression_core.reading.table import Question

MOST_LISTED = 30


@dataclass
class Log:
    answers: Mapping[str, str]
    decisions: list[str] = field(default_factory=list)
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
            self.decisions.append(f"You answered “{choice}” to {key}: {outcomes[choice]}.")
        else:
            raise RegressionError(
                f"“{choice}” does not answer {key}. Answer with one of: {', '.join(outcomes)}."
            )
        return choice

    def leave_out(self, why: str, lines: NDArray[np.int64], content: Callable[[int], str]) -> None:
        """List the first of these lines, each with what `content` gives for its place."""
        if len(lines):
            listed = [
                f"line {line} {quoted([cell]) if (cell := content(place)) else ''}".strip()
                for place, line in enumerate(lines[:MOST_LISTED])
            ]
            more = f" and {len(lines) - len(listed):,} more" if len(lines) > len(listed) else ""
            self.left_out.append(f"{why} ({len(lines):,}): {', '.join(listed)}{more}.")

    def extend(self, other: "Log") -> None:
        self.decisions += other.decisions
        self.left_out += other.left_out
        self.notices += other.notices
        self.questions += other.questions
        self.answered += other.answered


def quoted(cells: Iterable[object], most: int = 3) -> str:
    """The first few distinct cells, each on one line and cut short."""
    texts = [" ".join(str(cell).split()) for cell in list(dict.fromkeys(cells))[:most]]
    return ", ".join(f"“{text if len(text) <= 60 else text[:59] + '…'}”" for text in texts)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
