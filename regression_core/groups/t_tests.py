"""t-tests: one mean against a value, two groups, or two paired columns."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import special

from regression_core.arrays import quietly
from regression_core.columns.source import Data, Source
from regression_core.errors import RegressionError
from regression_core.groups.cells import Cells, cells_of
from regression_core.groups.spreads import own_spread_errors
from regression_core.modelling.spec import check_share
from regression_core.phrases import listed

Kind = Literal["one_sample", "paired", "welch", "pooled"]


@dataclass(frozen=True, eq=False)
class TTest:
    """`difference` is what was compared, less `mean`. `effect_size` is Cohen's d."""

    kind: Kind
    statistic: float
    df: float
    p_value: float
    difference: float
    lower: float
    upper: float
    effect_size: float
    mean: float
    alpha: float
    cells: Cells = field(repr=False)


def t_test(
    data: Data,
    y: Hashable,
    *,
    mean: float = 0,
    group: Hashable | None = None,
    paired: Hashable | None = None,
    equal_variance: bool = False,
    alpha: float = 0.05,
) -> TTest:
    """Test against `mean`: y, the first sorted group less the second, or y − `paired`."""
    if group is not None and paired is not None:
        raise RegressionError("Give a group column or a paired column, not both.")
    factors = [] if group is None else [str(group)]
    cells = cells_of(Source.of(data), str(y), factors, None if paired is None else str(paired))
    return t_test_of(cells, alpha, mean, equal_variance)


@quietly
def t_test_of(cells: Cells, alpha: float, mean: float = 0, equal_variance: bool = False) -> TTest:
    check_share("alpha", alpha)
    if not isinstance(mean, int | float | np.number) or not math.isfinite(mean):
        raise RegressionError(f"Set mean to a number, not {mean}.")
    kind = _kind(cells, equal_variance)
    if kind == "welch":
        (error,), (df,) = own_spread_errors(cells, np.array([0]), np.array([1]))
        sd = np.sqrt(cells.variances.mean())
    else:
        df = len(cells.y) - len(cells.counts)
        sd = np.sqrt(cells.squares.sum() / df)
        error = sd * np.sqrt(np.sum(1 / cells.counts))
    start = -cells.offsets[1] if cells.factors else cells.centre
    difference = (start - mean) + cells.offsets[0]
    statistic, reach = difference / error, _reach(error, df, alpha)
    return TTest(
        kind,
        statistic=float(statistic),
        df=float(df),
        p_value=float(2 * special.stdtr(df, -abs(statistic))),
        difference=float(difference),
        lower=float(difference - reach),
        upper=float(difference + reach),
        effect_size=float(difference / sd),
        mean=float(mean),
        alpha=alpha,
        cells=cells,
    )


def _kind(cells: Cells, equal_variance: bool) -> Kind:
    if len(cells.counts) > 2:
        raise RegressionError(
            f"“{cells.factors[0].name}” has {len(cells.counts)} groups ({listed(cells.names)}), "
            "and a t-test compares two. Use an analysis of variance."
        )
    if not cells.squares.any():
        raise cells.no_variance()
    if not cells.factors:
        return "one_sample" if cells.paired is None else "paired"
    if not equal_variance and cells.counts.min() < 2:
        raise RegressionError(
            f"The group “{cells.names[cells.counts.argmin()]}” of “{cells.factors[0].name}” has "
            "one row, so it has no spread for Welch's test. Add rows, or assume equal variances."
        )
    return "pooled" if equal_variance else "welch"


def group_means(cells: Cells, alpha: float) -> pd.DataFrame:
    """Each cell's mean, with an interval from its own rows alone."""
    means, reach = cells.means, _reach(cells.errors, cells.counts - 1, alpha)
    columns = {"n": cells.counts, "mean": means, "sd": np.sqrt(cells.variances)}
    limits = {"lower": means - reach, "upper": means + reach}
    return pd.DataFrame(columns | limits, pd.Index(cells.names, name="group"))


def _reach(error: Any, df: Any, alpha: float) -> Any:
    return -special.stdtrit(df, alpha / 2) * error
