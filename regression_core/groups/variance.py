"""Analysis of variance, by the one solver on the cells' means, weighted by their counts."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from regression_core.arrays import Floats, quietly
from regression_core.columns.kinds import MAX_LEVELS
from regression_core.columns.source import Data, Source
from regression_core.errors import RegressionError
from regression_core.groups import unequal_variances
from regression_core.groups.cells import ROUNDING, Cells, cells_of
from regression_core.groups.f_test import FTest, Sum
from regression_core.groups.matching import complete_subjects, pairing
from regression_core.groups.repeated import Repeated, repeated_of
from regression_core.modelling.encoding import Encoding
from regression_core.modelling.qr import Factor, merge
from regression_core.modelling.rows import Rows
from regression_core.modelling.sample import Sample
from regression_core.modelling.terms import Intercept, Levels
from regression_core.phrases import counted, listed

MOST_CELLS = 20_000


@dataclass(frozen=True, eq=False)
class Anova:
    """`table` has Type II sums, and partial η² as `effect_size`. Its last row is the residual."""

    table: pd.DataFrame
    # The one to go by for each factor, then for the interaction where it is tested.
    tests: list[FTest]
    brown_forsythe_p_value: float
    uses_separate_variances: bool
    notices: tuple[str, ...]
    cells: Cells = field(repr=False)
    # The model of the factors without their interaction.
    encoding: Encoding = field(repr=False)
    additive: Factor = field(repr=False)
    # Where the same subjects are in every group. They are then the table's last row but one.
    repeated: Repeated | None

    @property
    def variances_differ(self) -> bool:
        return self.brown_forsythe_p_value < unequal_variances.LEVEL

    @property
    def welch(self) -> FTest | None:
        return self.tests[0] if self.uses_separate_variances and _suits_welch(self.cells) else None

    @property
    def p_values(self) -> list[float]:
        return [test.p_value for test in self.tests]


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
        An identifier of subjects that have a row in every group of a factor, for a
        repeated-measures analysis. Subjects that lack one are left out and counted. Each must
        keep to one group of any second factor.
    average_by : str, optional
        An identifier of subjects that have several rows in a group. Each counts once, by its
        mean. Subjects that are in several groups are then paired.

    Returns
    -------
    Anova
        `table` has `df`, `sum_sq`, `mean_sq`, `f`, `p_value` and partial η² as `effect_size`, for
        each term and then the residual. `tests` and `p_values` are the ones to go by, which
        allow for unequal variances or repeated measures. Of those, `welch` is Welch's test of one
        factor, and `repeated` that of the repeated factor.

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
    return anova_of(cells, pairing(cells, pair_by))


@quietly
def anova_of(cells: Cells, identifier: str | None = None) -> Anova:
    if identifier is not None:
        cells, within = complete_subjects(cells, identifier)
    names, filled = [factor.name for factor in cells.factors], len(cells.counts)
    if filled > MOST_CELLS:
        raise RegressionError(
            f"{listed(names)} form {filled:,} combinations, and the limit is {MOST_CELLS:,}. "
            "Merge rare groups, or use one of the two."
        )
    encoding, additive = _additive(cells)
    terms = [_added_last(additive, encoding, name) for name in names]
    # What the factors alone leave of the cells' means is their interaction.
    crossed_df, within_df = filled - len(additive.kept), len(cells.y) - filled
    if crossed_df:
        terms.append(Sum(" × ".join(names), crossed_df, additive.rss))
    if within_df:
        residual = Sum("Residual", within_df, cells.squares.sum())
    elif crossed_df:
        residual = terms.pop()._replace(term="Residual")
    else:
        raise RegressionError(
            f"{listed(names)} leave no rows over to measure the scatter. Add rows, or use one of "
            "the two."
        )
    errors, repeated, p_value, separate = [residual], None, np.nan, False
    tests = [term.against(residual) for term in terms]
    if identifier is not None:
        repeated, errors, tests = repeated_of(cells, identifier, within, terms)
        if _is_rounding(errors[-1].squares, cells):
            raise RegressionError(
                f"Every “{identifier}” changes by exactly the same amounts, so there is no "
                "variance to judge a difference by. Choose another column."
            )
    elif _is_rounding(residual.squares, cells):
        raise cells.no_variance()
    else:
        p_value = unequal_variances.brown_forsythe(cells)
        if separate := p_value < unequal_variances.LEVEL and filled <= MAX_LEVELS:
            tests = _with_separate_variances(cells, encoding, terms)
    notices = (*cells.notices, *_design_notices(cells, crossed_df, within_df))
    between = 1 - within if identifier is not None and names[1:] else None
    table = _table(terms, errors, between)
    return Anova(table, tests, p_value, separate, notices, cells, encoding, additive, repeated)


def _means(cells: Cells) -> Rows:
    levels = {x.name: codes for x, codes in zip(cells.factors, cells.levels, strict=True)}
    places, weights = np.arange(len(cells.counts)), cells.counts.astype(float)
    return Rows(levels, cells.offsets, places, {"weights": weights})


def _additive(cells: Cells) -> tuple[Encoding, Factor]:
    encoding = Encoding(cells.factors, (Intercept(), *(Levels(x, 0) for x in cells.factors)))
    return encoding, Sample(encoding, lambda rows: rows.y, encoding.blocks(_means(cells))).factor


def weighted_design(cells: Cells, encoding: Encoding) -> Floats:
    """Of the additive model: a line for each term, and a column for each cell."""
    return np.asarray(np.asarray(encoding.design(_means(cells))) * np.sqrt(cells.counts))


def _suits_welch(cells: Cells) -> bool:
    return len(cells.factors) == 1 and not unequal_variances.lacking(cells).any()


def _with_separate_variances(cells: Cells, encoding: Encoding, terms: list[Sum]) -> list[FTest]:
    if _suits_welch(cells):
        return [unequal_variances.welch_test(cells)]
    design = weighted_design(cells, encoding)
    without = (np.delete(design, encoding.involving(x.name), axis=0) for x in cells.factors)
    both, *others = (np.linalg.pinv(part, 1e-10) @ part for part in (design, *without))
    projections = [*(both - other for other in others), np.eye(len(both)) - both]
    variances = unequal_variances.Variances.borrowing(cells)
    return [
        variances.box_test(term.squares, projection)
        for term, projection in zip(terms, projections, strict=False)
    ]


def _is_rounding(squares: float, cells: Cells) -> bool:
    return bool(squares <= len(cells.y) * (ROUNDING * np.abs(cells.y).max()) ** 2)


def _added_last(additive: Factor, encoding: Encoding, name: str) -> Sum:
    """What a factor adds to the other."""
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
    return Sum(name, len(added), float(added @ added))


def _table(terms: list[Sum], errors: list[Sum], between: int | None) -> pd.DataFrame:
    """Each term is set against the residual, but one that lies `between` subjects against them."""
    rows = []
    for place, term in enumerate([*terms, *errors[:-1]]):
        error = errors[0 if place == between else -1]
        test = term.against(error)
        rows.append((test.f, test.p_value, term.squares / (term.squares + error.squares)))
    table = pd.DataFrame([*terms, *errors], columns=["term", "df", "sum_sq"])
    table["mean_sq"] = table["sum_sq"] / table["df"]
    tested = pd.DataFrame(rows, columns=["f", "p_value", "effect_size"])
    return table.join(tested).set_index("term")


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
