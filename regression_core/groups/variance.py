"""Analysis of variance, by the one solver on the cells' means, weighted by their counts."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import special

from regression_core.arrays import quietly
from regression_core.columns.source import Data, Source
from regression_core.errors import RegressionError
from regression_core.groups import unequal_variances
from regression_core.groups.cells import ROUNDING, Cells, cells_of
from regression_core.groups.matching import complete_subjects, pairing
from regression_core.groups.repeated import Repeated, repeated_of
from regression_core.modelling.encoding import Encoding
from regression_core.modelling.qr import Factor, merge
from regression_core.modelling.rows import Rows
from regression_core.modelling.sample import Sample
from regression_core.modelling.terms import Intercept, Levels
from regression_core.phrases import counted, listed

MOST_CELLS = 20_000


@dataclass(frozen=True)
class Welch:
    f: float
    df: float
    residual_df: float
    p_value: float


@dataclass(frozen=True, eq=False)
class Anova:
    """`table` has Type II sums, and partial η² as `effect_size`. Its last row is the residual."""

    table: pd.DataFrame
    brown_forsythe_p_value: float
    # For one factor whose groups' spreads differ, where each group has a spread.
    welch: Welch | None
    notices: tuple[str, ...]
    cells: Cells = field(repr=False)
    # The model of the factors without their interaction.
    encoding: Encoding = field(repr=False)
    additive: Factor = field(repr=False)
    # Where the same subjects are in every group. They are then the table's second row.
    repeated: Repeated | None = None

    @property
    def variances_differ(self) -> bool:
        return self.brown_forsythe_p_value < unequal_variances.LEVEL

    @property
    def uses_separate_variances(self) -> bool:
        return self.variances_differ and bool(self.cells.squares.all())

    @property
    def p_values(self) -> list[float]:
        """The one to go by for each factor, then for the interaction where it is tested."""
        own = self.repeated or self.welch
        return [own.p_value] if own else self.table["p_value"].iloc[:-1].tolist()


def anova(
    data: Data,
    y: Hashable,
    factors: object,
    *,
    pair_by: Hashable | None = None,
    average_by: Hashable | None = None,
) -> Anova:
    """A one-way or two-way analysis of variance, with Type II sums of squares.

    Rows with a gap in a chosen column are left out, and counted in `notices`.

    Parameters
    ----------
    data : Table or DataFrame
        The rows.
    y : str
        The number column to compare.
    factors : str or list of str
        One or two grouping columns. Numbers and dates count as labels. The interaction of two is
        tested where a combination has more than one row.
    pair_by : str, optional
        With one factor, an identifier of subjects that have a row in every group, for a
        repeated-measures analysis. Subjects that lack one are left out and counted.
    average_by : str, optional
        An identifier of subjects that have several rows in a group. Each counts once, by its
        mean. Subjects that are in several groups are then paired.

    Returns
    -------
    Anova
        `table` has `df`, `sum_sq`, `mean_sq`, `f`, `p_value` and partial η² as `effect_size`, for
        each term and then the residual. `welch` is Welch's test where one factor's groups have
        unequal variances, and `repeated` the corrected test of repeated measures. `p_values` are
        the ones to go by.

    Raises
    ------
    RegressionError
        If a factor forms no groups or follows from the other, or no variance is left.

    Examples
    --------
    >>> import pandas as pd
    >>> import regression_core as rc
    >>> data = pd.DataFrame({"soil": list("aaabbbccc"), "crop": [1, 2, 3, 2, 3, 4, 6, 7, 8]})
    >>> rc.anova(data, "crop", "soil").table[["df", "sum_sq", "f", "p_value"]].round(3)
              df  sum_sq     f  p_value
    term
    soil       2    42.0  21.0    0.002
    Residual   6     6.0   NaN      NaN
    """
    several = (
        factors if isinstance(factors, Iterable) and not isinstance(factors, str) else [factors]
    )
    names = list(map(str, several))
    if not 1 <= len(names) <= 2:
        raise RegressionError("Give one or two columns as factors. For more, use fit.")
    subject = None if average_by is None else str(average_by)
    cells = cells_of(Source.of(data), str(y), names, average_by=subject)
    identifier = pairing(cells, pair_by)
    return anova_of(cells) if identifier is None else repeated_anova_of(cells, identifier)


@quietly
def repeated_anova_of(groups: Cells, identifier: str) -> Anova:
    cells = complete_subjects(groups, identifier)
    repeated, sums = repeated_of(cells, identifier)
    if _is_rounding(sums[-1][2], cells):
        raise RegressionError(
            f"Every “{identifier}” changes by exactly the same amounts, so there is no variance "
            "to judge a difference by. Choose another column."
        )
    return Anova(_table(sums), np.nan, None, cells.notices, cells, *_additive(cells), repeated)


@quietly
def anova_of(cells: Cells) -> Anova:
    names, filled = [factor.name for factor in cells.factors], len(cells.counts)
    if filled > MOST_CELLS:
        raise RegressionError(
            f"{listed(names)} form {filled:,} combinations, and the limit is {MOST_CELLS:,}. "
            "Merge rare groups, or use one of the two."
        )
    encoding, additive = _additive(cells)
    sums = [(name, *_added_last(additive, encoding, name)) for name in names]
    # What the factors alone leave of the cells' means is their interaction.
    crossed_df, within_df = filled - len(additive.kept), len(cells.y) - filled
    if crossed_df:
        sums.append((" × ".join(names), crossed_df, additive.rss))
    if within_df:
        sums.append(("Residual", within_df, cells.squares.sum()))
    elif crossed_df:
        sums[-1] = ("Residual", crossed_df, additive.rss)
    else:
        raise RegressionError(
            f"{listed(names)} leave no rows over to measure the scatter. Add rows, or use one of "
            "the two."
        )
    if _is_rounding(sums[-1][2], cells):
        raise cells.no_variance()

    p_value = unequal_variances.brown_forsythe(cells)
    is_welch = len(names) == 1 and p_value < unequal_variances.LEVEL and cells.squares.all()
    notices = (*cells.notices, *_design_notices(cells, crossed_df, within_df))
    welch = _welch(cells) if is_welch else None
    return Anova(_table(sums), p_value, welch, notices, cells, encoding, additive)


def _additive(cells: Cells) -> tuple[Encoding, Factor]:
    encoding = Encoding(cells.factors, (Intercept(), *(Levels(x, 0) for x in cells.factors)))
    levels = {x.name: codes for x, codes in zip(cells.factors, cells.levels, strict=True)}
    places, weights = np.arange(len(cells.counts)), cells.counts.astype(float)
    means = Rows(levels, cells.offsets, places, {"weights": weights})
    return encoding, Sample(encoding, lambda rows: rows.y, encoding.blocks(means)).factor


def _is_rounding(squares: float, cells: Cells) -> bool:
    return bool(squares <= len(cells.y) * (ROUNDING * np.abs(cells.y).max()) ** 2)


def _added_last(additive: Factor, encoding: Encoding, name: str) -> tuple[int, float]:
    """The degrees of freedom and the squares that a factor adds to the other."""
    own = encoding.involving(name)
    others = [column for column in range(additive.width) if column not in own]
    reordered = Factor.of(merge([additive.whole[:, [*others, *own, -1]]]))
    added = reordered.projected_y[reordered.kept >= len(others)]
    if not len(added):
        other = next(variable.name for variable in encoding.x if variable.name != name)
        raise RegressionError(
            f"“{other}” already tells which group of “{name}” a row is in, so the two cannot be "
            "told apart. Use one of them."
        )
    return len(added), float(added @ added)


def _table(sums: list[tuple[str, int, float]]) -> pd.DataFrame:
    names, df, squares = map(np.array, zip(*sums, strict=True))
    mean_squares, tested = squares / df, np.append(np.ones(len(sums) - 1), np.nan)
    f = tested * mean_squares / mean_squares[-1]
    columns = {"df": df, "sum_sq": squares, "mean_sq": mean_squares, "f": f}
    columns["p_value"] = special.fdtrc(df, df[-1], f)
    columns["effect_size"] = tested * squares / (squares + squares[-1])
    return pd.DataFrame(columns, pd.Index(names, name="term"))


def _welch(cells: Cells) -> Welch:
    from statsmodels.stats.oneway import anova_generic

    found = anova_generic(cells.offsets, cells.variances, cells.counts, use_var="unequal")
    return Welch(*map(float, (found.statistic, found.df_num, found.df_denom, found.pvalue)))


def _design_notices(cells: Cells, crossed_df: int, within_df: int) -> list[str]:
    if len(cells.factors) < 2:
        return []
    notices, (first, second) = [], cells.factors
    if empty := len(first.levels) * len(second.levels) - len(cells.counts):
        outcome = "is tested on the rest" if crossed_df else "cannot be tested"
        notices.append(
            f"No rows for {counted(empty, 'combination')} of “{first.name}” and “{second.name}”"
            + (f", so their interaction {outcome}." if within_df else ".")
        )
    if not within_df:
        notices.append("No combination has a second row, so an interaction cannot be tested.")
    return notices
