"""What every kind of term does."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

import numpy as np

from regression_core.arrays import Floats
from regression_core.modelling.rows import Values
from regression_core.modelling.sheet import Sheet
from regression_core.modelling.variables import Variable

# Which columns of the design are each term's.
Spans = Mapping["BaseTerm", range]


class BaseTerm(ABC):
    # Whether it has a value for a gap and for a new label.
    fills_gaps = False
    # Whether it goes by the periods of a date, so that it is drawn at each of them.
    follows_time = False

    @property
    @abstractmethod
    def variables(self) -> tuple[Variable, ...]:
        """The columns of the data that it reads."""

    @property
    @abstractmethod
    def width(self) -> int: ...

    @abstractmethod
    def write(self, x: Values, out: Floats) -> None:
        """Fill `out`, which has a line for each of its design columns."""

    @abstractmethod
    def names(self) -> list[str]:
        """Its design columns, as the table of terms names them."""

    def factors(self) -> list[str]:
        """The same, as they read in an equation."""
        return self.names()

    @abstractmethod
    def expressions(self, sheet: Sheet) -> list[str]:
        """The same, as a spreadsheet works them out."""

    def write_plain(self, plain: Floats, spans: Spans) -> None:  # noqa: B027
        """If it centres or scales: write in `plain` how its columns make the unscaled ones."""

    @property
    def first_order(self) -> list[int]:
        """Which of its columns are a variable's straight effect, without bends or products."""
        return []

    @property
    def ranks(self) -> list[int]:
        """Its columns are shown in the order of these."""
        return list(range(self.width))

    @property
    def is_sound(self) -> bool:
        """Whether its fields agree with each other, as they may not in a damaged file."""
        return True

    def design(self, x: Values, rows: int) -> Floats:
        self.write(x, out := np.empty((self.width, rows)))
        return out
