"""One column's cells while they are read, and the rules that numbers and dates share."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from regression_core.phrases import counted
from regression_core.reading.cells import MARKERS, Cells, Places, Values, filled, flags
from regression_core.reading.log import Log, quoted
from regression_core.reading.options import Options


@dataclass
class Column:
    name: str
    cells: Cells
    lines: Places
    options: Options
    decimal: str | None
    separator: str | None
    # The decimal marks and date orders that the file's columns prove.
    habits: frozenset[str] = frozenset()

    values: Any = field(init=False)
    # The decimal mark that the numbers have, if any has one.
    mark: str | None = field(init=False, default=None)
    # What the numbers count in, if the cells say so.
    unit: str = field(init=False, default="")
    proves: set[str] = field(init=False, default_factory=set)
    # The habits that would change how this column is read.
    depends_on: set[str] = field(init=False, default_factory=set)

    def __post_init__(self) -> None:
        self.forced = self.options.types.get(self.name)
        self.markers = MARKERS.union(self.options.missing)
        self.start_over()

    def start_over(self) -> None:
        """Forget what a reading that came to nothing has noted or asked."""
        self.log = Log(self.options.answers)
        self.strays: Places = np.empty(0, np.int64)
        self.proves.clear()

    def note(self, decision: str) -> None:
        self.log.note(self.name, decision)

    def ask(self, topic: str, text: str, outcomes: dict[str, str]) -> str | None:
        return self.log.ask(topic, self.name, text, outcomes)

    def answer(self, topic: str) -> str | None:
        """It holds even where this file would not ask, as a model's answers do for new rows."""
        return self.options.answers.get(f"{self.name}:{topic}")

    def accepts(self, values: Values, kind: str) -> bool:
        """Whether the column is of this kind; if so, the cells that are not get reported."""
        is_gap = np.isnan(values)
        if not is_gap.any():
            return True
        cells = pc.utf8_trim_whitespace(self.cells.filter(is_gap))
        is_stray = flags(filled(cells, self.markers).is_valid())
        strays, words = np.flatnonzero(is_gap)[is_stray], cells.filter(is_stray)
        if len(strays) and not self.forced and not self._is_mostly(values[~is_gap], words, kind):
            return False
        if markers := [cell for cell in cells.filter(~is_stray).unique().to_pylist() if cell]:
            self.note(f"read as missing: {quoted(markers, 8)}")
        if len(strays) and not self.log.questions:
            self.strays = strays
            why = f"Cells of “{self.name}” that are not {kind}s"
            self.log.leave_out(why, self.lines[strays], lambda i: words[i].as_py())
            self.log.notices.append(
                f"Read as missing in “{self.name}”: {counted(len(strays), 'cell')} with no {kind}, "
                f"such as {quoted([words[0]])} on line {self.lines[strays[0]]}."
            )
        return True

    def _is_mostly(self, values: Values, words: Cells, kind: str) -> bool:
        """A few words are slips, many make it text, and in between only the user knows."""
        levels, labels = len(pd.unique(values)), len(words.unique())
        # A word that keeps coming among a few numbers is one more level: 0, 1, 2, 3+.
        is_level = levels <= 10 and len(words) >= 5 * labels
        if len(values) > len(words) and len(words) <= max(2, len(values) / 9) and not is_level:
            return True
        if len(values) < len(words) and levels <= 3 * labels:
            self.start_over()
            return False
        shown = quoted(words[:1000].to_pylist())
        text = (
            f"“{self.name}” has {counted(len(values), kind)} and "
            f"{counted(len(words), 'other cell')}, such as {shown}. What does it hold?"
        )
        outcomes = {kind: f"{shown} count as missing", "text": "every cell is a label"}
        topic = f"{kind}-or-text"
        if self.answer(topic) == "text":
            self.start_over()
        return self.ask(topic, text, outcomes) != "text"
