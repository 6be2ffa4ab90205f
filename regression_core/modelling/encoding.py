"""The one way from columns to a design, for fit, validation, prediction and saved models."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regression_core.arrays import Floats
from regression_core.errors import RegressionError
from regression_core.modelling.design import Design
from regression_core.modelling.rows import Rows
from regression_core.modelling.spacing import Spacing
from regression_core.modelling.terms import Argument, Intercept, Levels, Powers, Season, Term
from regression_core.modelling.terms.base import Spans
from regression_core.modelling.variables import Category, Number, Variable

# Threads take turns at each call, so larger is quicker, until NumPy maps fresh memory at 4 MB.
CELLS_IN_A_BLOCK = 400_000
# Fewer levels than this are quicker as lines of their own.
MANY_LEVELS = 12


def rows_in_a_block(lines: int) -> int:
    # With fewer than 8,192 rows NumPy's QR keeps the GIL, and the blocks would take turns.
    # A power of two would put every line in the same place of the processor's cache.
    return max(min(CELLS_IN_A_BLOCK // lines, 65_000), 8_200, 16 * lines)


@dataclass(frozen=True)
class Encoding:
    """The x, and the terms that are made of them. An x may feed several terms."""

    x: tuple[Variable, ...]
    terms: tuple[Term, ...]

    def __getitem__(self, name: str) -> Variable:
        return self._by_name[name]

    def drawn(self, name: str) -> Variable:
        """An x as a chart's axis has it."""
        return last.drawn if isinstance(last := self.terms[-1], Argument) else self[name]

    @cached_property
    def _by_name(self) -> dict[str, Variable]:
        return {variable.name: variable for variable in self.x}

    @property
    def numbers(self) -> list[Number]:
        return [variable for variable in self.x if isinstance(variable, Number)]

    @property
    def categories(self) -> list[Category]:
        return [variable for variable in self.x if isinstance(variable, Category)]

    @property
    def times(self) -> list[Number]:
        """The dates among the x, and then the years."""
        return sorted((x for x in self.numbers if x.is_time), key=lambda x: x.kind != "date")

    @property
    def time(self) -> Number | None:
        return next(iter(self.times), None)

    @property
    def timeline(self) -> tuple[Number, Spacing]:
        """The time and its spacing, for work that needs them."""
        if not (self.time and self.time.spacing):
            raise RegressionError(
                "A forecast needs a date or a year among the x. Add one, or choose another model."
            )
        return self.time, self.time.spacing

    @property
    def fills_gaps(self) -> bool:
        return self.terms[-1].fills_gaps

    @property
    def for_distances(self) -> "Encoding":
        """In whose design a row is near the data or far from it. Learned curves would hide that."""
        return self._straight if self.fills_gaps else self

    @cached_property
    def _straight(self) -> "Encoding":
        slopes = (Powers.of(number, 1, centred=True) for number in self.numbers)
        return Encoding(self.x, (Intercept(), *slopes))

    @property
    def levels(self) -> dict[str, Levels]:
        """The terms that have a reference level, by column."""
        return {term.column.name: term for term in self.terms if isinstance(term, Levels)}

    @property
    def seasons(self) -> list[Season]:
        return [term for term in self.terms if isinstance(term, Season)]

    def follows(self, name: str) -> bool:
        """Whether this x is a time that the model goes through period by period."""
        return any(term.follows_time for term in self.terms_of(name))

    @property
    def intercept(self) -> bool:
        return isinstance(self.terms[0], Intercept)

    @property
    def is_straight_line(self) -> bool:
        """Whether the design is an intercept and one slope on a number."""
        return self.intercept and self.width == 2 and isinstance(self.terms[1], Powers)

    @cached_property
    def spans(self) -> Spans:
        start = 0
        return {term: range(start, start := start + term.width) for term in self.terms}

    @cached_property
    def width(self) -> int:
        return sum(term.width for term in self.terms)

    @cached_property
    def names(self) -> list[str]:
        names: dict[str, None] = {}
        for name in (name for term in self.terms for name in term.names()):
            while name in names:
                name += "′"
            names[name] = None
        return list(names)

    def terms_of(self, name: str) -> list[Term]:
        """The terms that an x is part of."""
        return [term for term in self.terms if any(v.name == name for v in term.variables)]

    def involving(self, name: str) -> list[int]:
        """The design columns of those terms."""
        return [column for term in self.terms_of(name) for column in self.spans[term]]

    def first_order(self, name: str) -> list[int]:
        """The design columns of an x's straight effect, without bends or products."""
        return [self.spans[term][i] for term in self.terms_of(name) for i in term.first_order]

    def bends(self, name: str) -> bool:
        """Whether an x has more to it, on its own, than a straight effect and seasons."""
        own = [term for term in self.terms_of(name) if len(term.variables) == 1]
        return any(term.width > len(term.first_order) for term in own if term not in self.seasons)

    @cached_property
    def _coded(self) -> Levels | None:
        """The widest category, which a design holds as codes."""
        wide = [term for term in self.levels.values() if term.width >= MANY_LEVELS]
        return max(wide, key=lambda term: term.width, default=None)

    @cached_property
    def lines(self) -> Spans:
        """Where each other term is among a design's `lines`."""
        start, dense = 0, (term for term in self.terms if term is not self._coded)
        return {term: range(start, start := start + term.width) for term in dense}

    @cached_property
    def _line_count(self) -> int:
        return sum(map(len, self.lines.values()))

    @property
    def block_size(self) -> int:
        return rows_in_a_block(self._line_count + 1)

    def blocks(self, rows: Rows) -> list[Rows]:
        size = self.block_size
        return [rows[start : start + size] for start in range(0, max(len(rows), 1), size)]

    def design(self, rows: Rows, spare: int = 0) -> Design:
        """Centred and scaled, with `spare` lines at the end to fill."""
        lines, coded = np.empty((self._line_count + spare, len(rows))), self._coded
        for term, span in self.lines.items():
            term.write(rows.x, lines[span.start : span.stop])
        return Design(lines, coded.indicators(rows.x, self.spans[coded]) if coded else None)

    def plain_columns(self) -> Floats:
        """The matrix A for which (the design in the user's own units) = (our design) · A."""
        plain = np.eye(self.width)
        for term in self.terms:
            term.write_plain(plain, self.spans)
        return plain
