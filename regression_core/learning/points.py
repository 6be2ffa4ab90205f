"""The few points that the experiments play with: the user's own where they will do."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from regression_core.arrays import Floats
from regression_core.columns.kinds import kind_of, values_of
from regression_core.columns.source import Data, Source
from regression_core.errors import RegressionError
from regression_core.modelling.fit import Fit
from regression_core.modelling.fitting import fit_spec
from regression_core.modelling.spec import Spec

# Few enough to see each row's square, and for a curve to be able to overfit.
MOST_POINTS = 60
FEWEST_POINTS, FEWEST_VALUES = 15, 8


@dataclass(frozen=True, eq=False)
class Points:
    """A plain straight line's fit. `out_of` counts the user's usable rows; None for the example."""

    fit: Fit
    out_of: int | None
    # Usable rows that the user left out of the fit, which `out_of` does not count.
    left_out: int = 0

    @property
    def x_name(self) -> str:
        return self.fit.spec.x[0]

    @property
    def y_name(self) -> str:
        return self.fit.spec.y

    @property
    def x(self) -> Floats:
        return self.fit.rows.x[self.x_name]

    @property
    def y(self) -> Floats:
        return self.fit.rows.y


def example_points() -> Points:
    """Made-up rows on a gentle curve, so that a line is good and a small curve is better."""
    random = np.random.RandomState(3)
    hours = random.uniform(0.5, 10, 36).round(1)
    score = 30 + 11 * hours - 0.65 * hours**2 + random.normal(0, 4.5, len(hours))
    frame = pd.DataFrame({"Hours of practice": hours, "Score": score.round()})
    return Points(fit_spec(frame, Spec("Score", ("Hours of practice",))), None)


def own_points(data: Data, spec: Spec) -> Points | None:
    """The spec's y on its first x that is a number, if both vary enough to experiment on."""
    source = Source.of(data)
    try:
        numbers = [
            name
            for name in (spec.y, *spec.x)
            if name not in spec.categories and kind_of(source.column(name)) == "number"
        ]
        if len(numbers) < 2 or numbers[0] != spec.y:
            return None
        y, x = (values_of(source.column(name)) for name in numbers[:2])
        complete = np.isfinite(x) & np.isfinite(y)
        usable = np.flatnonzero(complete & ~source.frame.index.isin(spec.leave_out))
        count = min(len(usable), MOST_POINTS)
        chosen = np.sort(np.random.default_rng(0).choice(usable, count, replace=False))
        distinct_x, distinct_y = len(set(x[chosen])), len(set(y[chosen]))
        if count < FEWEST_POINTS or distinct_x < FEWEST_VALUES or distinct_y < 3:
            return None
        fit = fit_spec(source.take(chosen), Spec(spec.y, (numbers[1],), "linear"))
    except RegressionError:  # the Fit page says why, and the example stands in
        return None
    return None if fit.is_exact else Points(fit, len(usable), int(complete.sum()) - len(usable))
