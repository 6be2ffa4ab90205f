"""t-tests: one mean against a value, two groups, or pairs."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import special

from regression_core.arrays import quietly
from regression_core.columns.source import Data, Source
from regression_core.defaults import ALPHA
from regression_core.errors import RegressionError
from regression_core.groups.cells import Cells, cells_of
from regression_core.groups.matching import matched, pairing
from regression_core.groups.unequal_variances import Variances
from regression_core.modelling.spec import check_share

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

    @property
    def margin_of_error(self) -> float:
        return (self.upper - self.lower) / 2


def t_test(
    data: Data,
    y: Hashable,
    *,
    mean: float = 0,
    group: Hashable | None = None,
    paired: Hashable | None = None,
    pair_by: Hashable | None = None,
    average_by: Hashable | None = None,
    equal_variance: bool = False,
    alpha: float = ALPHA,
) -> TTest:
    """A two-sided t-test: of one mean, of two groups, or of pairs.

    Rows with a gap in a chosen column are left out, and counted in `cells.notices`.

    Parameters
    ----------
    data : Table or DataFrame
        The rows.
    y : str
        The number column to test.
    mean : float, default=0
        The mean, or the difference, under the null hypothesis.
    group : str, optional
        A column of two groups. The difference is the first in sorted order less the second.
    paired : str, optional
        A second measurement in the same row. The difference is y less this column.
    pair_by : str, optional
        With `group`, an identifier that matches each row with one in the other group, for a
        paired test. Rows without a partner are left out and counted.
    average_by : str, optional
        An identifier of subjects that have several rows in a group. Each counts once, by its
        mean. Subjects that are in several groups are then paired.
    equal_variance : bool, default=False
        Whether two unpaired groups get Student's pooled test in place of Welch's.
    alpha : float, default=0.05
        The significance level. The confidence interval covers 1 − alpha.

    Returns
    -------
    TTest
        `statistic`, `df` and `p_value`; the `difference` less `mean`, with its confidence
        interval from `lower` to `upper`; and Cohen's d as `effect_size`.

    Raises
    ------
    RegressionError
        If there are not two groups, no variance, or an identifier repeats within a group.

    Examples
    --------
    >>> import pandas as pd
    >>> import regression_core as rc
    >>> data = pd.DataFrame(
    ...     {"patient": [1, 2, 3] * 2, "drug": list("aaabbb"), "hours": [5, 7, 9, 6, 9, 12]}
    ... )
    >>> round(rc.t_test(data, "hours", group="drug").statistic, 3)
    -0.961
    >>> test = rc.t_test(data, "hours", group="drug", pair_by="patient")
    >>> test.difference, round(test.statistic, 3), round(test.p_value, 3)
    (-2.0, -3.464, 0.074)
    """
    if group is not None and paired is not None:
        raise RegressionError("Give a group column or a paired column, not both.")
    if group is None and pair_by is not None:
        raise RegressionError("pair_by matches the rows of two groups. Give group as well.")
    factor, second, subject = (None if c is None else str(c) for c in (group, paired, average_by))
    factors = [] if factor is None else [factor]
    # Sorted even where they are months, so that the difference has the sign of R's.
    cells = cells_of(
        Source.of(data), str(y), factors, second, in_natural_order=False, average_by=subject
    )
    if (identifier := pairing(cells, pair_by)) is not None:
        cells = matched(cells, identifier)
    return t_test_of(cells, alpha, mean, equal_variance)


@quietly
def t_test_of(cells: Cells, alpha: float, mean: float = 0, equal_variance: bool = False) -> TTest:
    check_share("alpha", alpha)
    if not isinstance(mean, int | float | np.number) or not math.isfinite(mean):
        raise RegressionError(f"Set mean to a number, not {mean}.")
    kind = _kind(cells, equal_variance)
    if kind == "welch":
        (error,), (df,) = Variances.of(cells).welch_errors(np.array([0]), np.array([1]))
        sd = np.sqrt(cells.variances.mean())
    else:
        df = len(cells.y) - len(cells.counts)
        sd = np.sqrt(cells.squares.sum() / df)
        error = sd * np.sqrt(np.sum(1 / cells.counts))
    start = -cells.offsets[1] if cells.factors else cells.centre
    difference = (start - mean) + cells.offsets[0]
    statistic, margin = difference / error, _margin_of_error(error, df, alpha)
    return TTest(
        kind,
        statistic=float(statistic),
        df=float(df),
        p_value=float(2 * special.stdtr(df, -abs(statistic))),
        difference=float(difference),
        lower=float(difference - margin),
        upper=float(difference + margin),
        effect_size=float(difference / sd),
        mean=float(mean),
        alpha=alpha,
        cells=cells,
    )


def _kind(cells: Cells, equal_variance: bool) -> Kind:
    cells.require_two_groups()
    if not cells.squares.any():
        raise cells.no_variance()
    if not cells.factors:
        return "paired" if cells.is_paired else "one_sample"
    if not equal_variance and cells.counts.min() < 2:
        raise RegressionError(
            f"The group “{cells.names[cells.counts.argmin()]}” of “{cells.factors[0].name}” has "
            "one row, so it has no spread for Welch's test. Add rows, or assume equal variances."
        )
    return "pooled" if equal_variance else "welch"


def group_means(cells: Cells, alpha: float) -> pd.DataFrame:
    """Each cell's mean, with an interval from its own rows alone."""
    means, margin = cells.means, _margin_of_error(cells.standard_errors, cells.counts - 1, alpha)
    columns = {"n": cells.counts, "mean": means, "sd": np.sqrt(cells.variances)}
    limits = {"lower": means - margin, "upper": means + margin}
    return pd.DataFrame(columns | limits, pd.Index(cells.names, name="group"))


def _margin_of_error(error: Any, df: Any, alpha: float) -> Any:
    return -special.stdtrit(df, alpha / 2) * error
