"""What every way of fitting gives: coefficients on the scaled design, and their uncertainty."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from regression_core.arrays import Floats, Matrix
from regression_core.modelling.rows import Rows, squared_lengths

# F, its degrees of freedom, and p.
Test = tuple[float, int, float]


@dataclass(frozen=True, eq=False)
class Solution:
    # A line for y, or for each class against the reference. Zero for a column left out.
    coefficients: Matrix
    # The covariance of the flattened coefficients is root · rootᵀ. None where there is none.
    root: Matrix | None = None
    # Degrees of freedom for t; None where the normal distribution is used.
    df: int | None = None
    # The spread of one new y about the line, where the method gives one.
    residual_sd: float | None = None
    # Design columns that separate classes, and were penalised.
    separating: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        # One memory layout, so that a reloaded model adds up in the same order to the last bit.
        for name in ("coefficients", "root"):
            if (matrix := getattr(self, name)) is not None:
                object.__setattr__(self, name, np.ascontiguousarray(matrix))

    def residuals(self, rows: Rows) -> Floats:
        residuals: Floats = rows.target() - self.coefficients[0] @ rows.design()
        return residuals

    def line_variance(self, design: Floats) -> Floats:
        if self.root is None:
            return np.full(design.shape[1], np.nan)
        return squared_lengths(self.root.T @ design)

    def critical_value(self, alpha: float) -> float:
        tail = alpha / 2
        return -float(special.ndtri(tail) if self.df is None else special.stdtrit(self.df, tail))

    def p_values(self, statistics: Floats) -> Floats:
        far = -np.abs(statistics)
        tails: Floats = special.ndtr(far) if self.df is None else special.stdtr(self.df, far)
        return 2 * tails

    def joint_test(self, columns: Sequence[int], less: Mapping[int, int] | None = None) -> Test:
        """Wald's test that these columns' coefficients, each less another's if given, are zero."""
        lines, width = self.coefficients.shape
        if self.root is None or not columns or set(columns) & set(self.separating):
            return np.nan, lines * len(columns), np.nan
        both = np.column_stack([self.coefficients.ravel(), self.root]).reshape(lines, width, -1)
        tested = both[:, columns]
        for place, column in enumerate(columns):
            if less and column in less:
                tested[:, place] -= both[:, less[column]]
        tested = tested.reshape(-1, both.shape[2])
        estimates, root = tested[:, 0], tested[:, 1:]
        errors = np.linalg.norm(root, axis=1)
        if not errors.all():
            return np.inf, len(root), 0.0
        standardised = np.linalg.lstsq(root / errors[:, None], estimates / errors)[0]
        wald, count = float(standardised @ standardised), len(root)
        if self.df is None:
            return wald / count, count, float(special.chdtrc(count, wald))
        return wald / count, count, float(special.fdtrc(count, self.df, wald / count))
