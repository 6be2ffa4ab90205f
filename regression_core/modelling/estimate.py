"""What every way of fitting gives: coefficients on the scaled design, and their covariance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import special

from regression_core.arrays import Floats, Matrix
from regression_core.modelling.design import Design

CovarianceKind = Literal["classical", "quasi", "hc3", "hc4", "hac", "serial", "cluster"]
# F, its degrees of freedom, and p.
Test = tuple[float, int, float]


@dataclass(frozen=True, eq=False)
class Covariance:
    # The covariance of the flattened coefficients is root · rootᵀ. None where there is none.
    root: Matrix | None = None
    # Degrees of freedom for t; None where the normal distribution is used.
    df: float | None = None
    kind: CovarianceKind = "classical"

    def __post_init__(self) -> None:
        # One memory layout, so that a reloaded model adds up in the same order to the last bit.
        if self.root is not None:
            object.__setattr__(self, "root", np.ascontiguousarray(self.root))

    def variance(self, jacobian: Design) -> Floats:
        """Of each row's fitted value, given how that moves with each coefficient."""
        if self.root is None:
            return np.full(jacobian.shape[1], np.nan)
        return jacobian.squared_lengths(self.root.T)

    def critical_value(self, alpha: float) -> float:
        tail = alpha / 2
        return -float(special.ndtri(tail) if self.df is None else special.stdtrit(self.df, tail))

    def margin(self, jacobian: Design, alpha: float) -> Floats:
        """Half the width of each fitted value's confidence interval."""
        return np.asarray(self.critical_value(alpha) * np.sqrt(self.variance(jacobian)))

    def p_values(self, statistics: Floats) -> Floats:
        far = -np.abs(statistics)
        tails: Floats = special.ndtr(far) if self.df is None else special.stdtr(self.df, far)
        return 2 * tails


@dataclass(frozen=True, eq=False)
class Estimate:
    # A line for y, or for each class against the reference. Zero for a column left out.
    coefficients: Matrix
    covariance: Covariance = Covariance()
    # Design columns that separate classes, and were penalised.
    separating: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "coefficients", np.ascontiguousarray(self.coefficients))

    def wald_test(self, columns: Sequence[int], less: Mapping[int, int] | None = None) -> Test:
        """That these columns' coefficients, each less another's if given, are all zero."""
        equations, width = self.coefficients.shape
        root, df = self.covariance.root, self.covariance.df
        if root is None or not columns or set(columns) & set(self.separating):
            return np.nan, equations * len(columns), np.nan
        both = np.column_stack([self.coefficients.ravel(), root]).reshape(equations, width, -1)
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
        if df is None:
            return wald / count, count, float(special.chdtrc(count, wald))
        return wald / count, count, float(special.fdtrc(count, df, wald / count))
