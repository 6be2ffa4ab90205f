"""What fitting, judging and predicting need from a kind of y. Each family is a module."""

from collections.abc import Sequence
from typing import Any, Protocol

from regression_core.arrays import Floats
from regression_core.modelling import classes, linear
from regression_core.modelling.encoding import Encoding
from regression_core.modelling.qr import Factor
from regression_core.modelling.rows import Rows, by_row
from regression_core.modelling.solution import Solution
from regression_core.modelling.spec import FamilyName, Spec
from regression_core.modelling.variables import Number


class Family(Protocol):
    NAME: FamilyName
    # The score that models are compared by. Lower is better.
    LOSS: str
    # The SD of a row's loss over its mean is taken to be at least this: few rows understate it.
    LEAST_LOSS_SPREAD: float

    def solve(
        self, spec: Spec, blocks: Sequence[Rows], factor: Factor, start: Solution | None
    ) -> Solution: ...

    def metrics(
        self, spec: Spec, rows: Rows, factor: Factor, solution: Solution
    ) -> dict[str, float]: ...

    def expected(self, solution: Solution, rows: Rows) -> Floats:
        """y in its own units, or each class's probability. The last axis runs over rows."""

    def baseline(self, training: Sequence[Rows], rows: int) -> Floats:
        """What `expected` would be with no x at all."""

    def scores(self, actual: Any, predicted: Floats) -> dict[str, float]: ...

    def losses(self, actual: Any, predicted: Floats) -> Floats: ...

    def loss_as_score(self, mean_loss: float) -> float: ...

    def fitting_losses(self, solution: Solution, rows: Rows) -> Floats: ...

    def loss_on_new_rows(self, mean_loss: float, terms: int, rows: int) -> float: ...

    def prediction_names(self, encoding: Encoding) -> list[str]: ...

    def predictions(self, solution: Solution, rows: Rows, design: Floats, alpha: float) -> Floats:
        """A line for each of `prediction_names`."""


def expected_of(solution: Solution, rows: Rows) -> Floats:
    """The family's `expected`, for any number of rows."""
    family = family_of(rows.encoding)
    return by_row(lambda block: family.expected(solution, block), rows.blocks())


def family_of(encoding: Encoding) -> Family:
    return linear if isinstance(encoding.y, Number) else classes
