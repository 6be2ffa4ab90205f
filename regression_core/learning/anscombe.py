"""Four sets with one summary, from F. J. Anscombe, "Graphs in Statistical Analysis" (1973)."""

import pandas as pd

from regression_core.modelling.fit import Fit
from regression_core.modelling.fitting import fit

_X = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]
SETS = {
    "I": (_X, [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]),
    "II": (_X, [9.14, 8.14, 8.74, 8.77, 9.26, 8.10, 6.13, 3.10, 9.13, 7.26, 4.74]),
    "III": (_X, [7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73]),
    "IV": (
        [8, 8, 8, 8, 8, 8, 8, 19, 8, 8, 8],
        [6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.50, 5.56, 7.91, 6.89],
    ),
}


def quartet() -> dict[str, Fit]:
    return {name: fit(pd.DataFrame({"x": x, "y": y}), "y", "x") for name, (x, y) in SETS.items()}


def summary_of(fit: Fit) -> dict[str, float]:
    """The figures that the four sets share."""
    frame, (intercept, slope) = fit.source.frame, fit.terms["estimate"]
    means = {"mean_x": frame["x"].mean(), "mean_y": frame["y"].mean()}
    return means | {"r": frame["x"].corr(frame["y"]), "intercept": intercept, "slope": slope}
