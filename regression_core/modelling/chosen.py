"""The Fit of a method that chooses its terms for fitting well, so none has a true p-value."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from regression_core.cache import cached
from regression_core.modelling.estimate import Test
from regression_core.modelling.fit import Fit
from regression_core.modelling.inference import TERM_COLUMNS
from regression_core.modelling.means import Mean
from regression_core.modelling.solution import Solution


@dataclass(frozen=True, eq=False, repr=False)
class ChosenFit(Fit):
    """Its `sample` and `factor` are those of the terms that it started from."""

    @property
    def p_values(self) -> tuple[float, float]:
        return np.nan, np.nan

    @property
    def terms(self) -> pd.DataFrame:
        return pd.DataFrame(np.nan, pd.Index([], name="term", dtype=str), TERM_COLUMNS)

    def tested(self, test: Callable[[Solution], Test]) -> Test:
        return np.nan, 0, np.nan

    def _term_notices(self) -> list[str]:
        return []

    @cached
    def _metrics(self, mean: Mean) -> dict[str, float]:
        found, count = mean.scores(self.rows.y, self.expected), len(self.rows)
        absent = ["log_likelihood", "aic", "bic", "null_bic"]
        if "rmse" in found:
            absent += ["adj_r_squared", "residual_sd", "f", "f_p_value"]
            misses = self.rows.weighted(self.rows.y - self.expected)
            rss = float(misses @ misses)
            found |= {"rss": rss, "mse": rss / count, "rmse": (rss / count) ** 0.5}
            found["mae"] = np.abs(misses).mean()
            found["r_squared"] = 1 - rss / self.sample.total_squares
        else:
            absent += ["likelihood_ratio", "likelihood_ratio_p_value"]
            alone = mean.scores(self.rows.y, mean.baseline(self.sample, self.rows))
            found["pseudo_r_squared"] = 1 - found["log_loss"] / alone["log_loss"]
            found["baseline_accuracy"] = float(np.bincount(self.rows.y).max() / count)
        return found | dict.fromkeys(absent, np.nan)
