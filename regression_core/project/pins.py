"""The present model beside those that were pinned."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from regression_core.errors import RegressionError
from regression_core.judging.comparison import compare
from regression_core.modelling.fit import Fit
from regression_core.modelling.spec import Spec
from regression_core.project.applying import fit_on
from regression_core.reading import Table
from regression_core.wording.equation import describe


def side_by_side(
    table: Table, fit: Fit, current: Spec, pins: Sequence[Spec], folds: int, split: dict[str, Any]
) -> tuple[pd.DataFrame, dict[int, str]]:
    """The comparison, and by its place the reason for each pin that cannot join it."""
    now, refusals = {f"Now: {describe(current, 40)}": fit}, {}
    fits = dict(now)
    for place, pin in enumerate(pins):
        if pin.y != current.y:
            refusals[place] = "It predicts another y."
        elif pin != current:
            try:
                own = {f"Pin {place + 1}: {describe(pin, 40)}": fit_on(table, pin)}
                # A pin may fit on all the rows, and yet not on its folds or the shared rows.
                compare(now | own, folds, **split)
                fits |= own
            except RegressionError as error:
                refusals[place] = str(error)
    return compare(fits, folds, **split), refusals
