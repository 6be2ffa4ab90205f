"""A sum of squares, and the test of one against another."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special


@dataclass(frozen=True, eq=False)
class FTest:
    f: float
    df: float
    residual_df: float
    p_value: float

    @staticmethod
    def of(f: float, df: float, residual_df: float) -> "FTest":
        return FTest(*map(float, (f, df, residual_df, special.fdtrc(df, residual_df, f))))


class Sum(NamedTuple):
    term: str
    df: int
    squares: float

    def against(self, error: "Sum", epsilon: float = 1) -> FTest:
        f = np.divide(self.squares * error.df, self.df * error.squares)
        return FTest.of(f, epsilon * self.df, epsilon * error.df)
