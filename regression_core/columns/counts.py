"""Whether a y is a count, so many out of so many, or a share; and what it is per, or out of."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from regression_core.arrays import Floats, quietly
from regression_core.columns.association import SAMPLE
from regression_core.columns.choices import is_named_as_serial
from regression_core.columns.kinds import is_year, kind_of, values_of
from regression_core.columns.opening import TRIALS, words_of
from regression_core.columns.source import Source

MOST_COLUMNS = 100
_EXPOSURES = (
    {"exposure", "holders", "policies", "population", "pop", "risk", "service", "traffic"}
    | {"pyears", "personyears", "pyrs", "years", "months", "weeks", "days", "hours"}
    | {"area", "miles", "km"}
)
_SHARES = {"share", "prop", "proportion", "fraction", "frac", "rate"}
# A count grows with what it is per: their ranks correlate at least this well.
IN_STEP = 0.3
# Small counts, whose floor at zero a line runs through, have a median under this.
SMALL = 20
# Events get as few as this in some row. Whole sums of money do not.
RARE = 100


@dataclass(frozen=True)
class Counts:
    """What y could be, and then what it plainly is, where names and cells agree."""

    could_be_count: bool = False
    could_be_share: bool = False
    # The columns that y could be out of, tightest first.
    could_be_out_of: tuple[str, ...] = ()
    is_small_count: bool = False
    is_share: bool = False
    exposure: str | None = None
    trials: str | None = None


@quietly
def counts_of(source: Source, name: str) -> Counts:
    if kind_of(column := source.column(name)) != "number":
        return Counts()
    y = values_of(column)
    y = y[np.isfinite(y)]
    if not len(y) or y.min() < 0 or is_year(name, y):
        return Counts()
    if not _are_whole(y):
        piles_up = np.ptp(y) > 0.8 and np.mean(np.minimum(y, 1 - y) < 0.05) > 0.25
        is_share = bool(_SHARES & {*words_of(name)}) or piles_up
        return Counts(could_be_share=bool(y.max() <= 1), is_share=bool(is_share and y.max() <= 1))
    middle = np.median(y)
    is_small = y.min() == 0 and middle < SMALL and y.mean() > middle and np.isin([1, 2], y).all()
    numbers = source.sample(SAMPLE).frame.select_dtypes("number").astype(float)
    own, others = (
        numbers.get(name),
        numbers.iloc[:, :MOST_COLUMNS].drop(columns=name, errors="ignore"),
    )
    if own is None or y.max() <= 1:
        return Counts(could_be_count=bool(y.max() > 1))

    def those(test: Callable[[str, pd.Series], object]) -> list[str]:
        return [str(label) for label, cells in others.items() if test(str(label), cells.dropna())]

    def is_whole_of(label: str, cells: pd.Series) -> bool:
        values = cells.to_numpy()
        is_amount = len(values) and not (is_named_as_serial(label) or is_year(label, values))
        return bool(
            is_amount and _are_whole(values) and (room := cells - own).min() >= 0 < room.max()
        )

    def is_exposure(label: str, cells: pd.Series) -> bool:
        is_named = _EXPOSURES & {*words_of(label)} and cells.min() >= 0 and cells.nunique() > 1
        return bool(is_named and y.min() <= RARE and own.rank().corr(cells.rank()) > IN_STEP)

    wholes = sorted(those(is_whole_of), key=lambda label: others[label].sum())
    named = (label for label in wholes if re.sub(r"[\W_]|num", "", label.lower()) in TRIALS)
    trials, exposure = next(named, None), next(iter(those(is_exposure)), None)
    return Counts(True, False, tuple(wholes), bool(is_small), False, exposure, trials)


def _are_whole(values: Floats) -> bool:
    return bool(np.all(values == np.round(values)))
