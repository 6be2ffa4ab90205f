"""Polynomials of rising degree on one split into training and test rows."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from regression_core.arrays import Floats
from regression_core.learning.points import Points
from regression_core.modelling.fit import Fit
from regression_core.modelling.fitting import fit_spec
from regression_core.modelling.rows import Rows
from regression_core.modelling.spec import MAX_DEGREE

# Few training rows make overfitting show, and many test rows measure it well.
TRAINING_ROWS = 13
FEWEST_TEST_ROWS = 5
# On so few rows, test errors within this ratio of each other are a tie.
TIE = 1.1


@dataclass(frozen=True, eq=False)
class ValidationCurve:
    """For each degree from 1 up: the training rows' fit, and its RMSE on them and on the rest."""

    fits: list[Fit]
    train: Floats
    test: Floats
    test_rows: Rows

    @property
    def best_degree(self) -> int:
        """The lowest degree that ties with the least test error."""
        return int(np.argmax(self.test <= TIE * self.test.min())) + 1

    def finding(self, degree: int) -> Literal["best", "no_better", "overfits", "underfits"]:
        best, error = self.best_degree, self.test[degree - 1]
        if error <= TIE * self.test.min():
            return "best" if degree == best else "no_better"
        # A curve that a simpler one beats does not lack bends.
        is_beaten = degree > best or error > TIE * self.test[:degree].min()
        return "overfits" if is_beaten else "underfits"

    def curve(self, degree: int) -> tuple[Floats, Floats]:
        fit = self.fits[degree - 1]
        (x,) = fit.encoding.numbers
        grid = np.linspace(x.low, x.high, 300)
        return grid, fit.solution.expected(Rows.without_y({x.name: grid}))


def validation_curve_of(points: Points) -> ValidationCurve:
    count, straight = len(points.y), points.fit
    # Training rows reach both ends of x, so that a test error is never owed to extrapolation.
    ranks = np.linspace(0, count - 1, min(TRAINING_ROWS, count - FEWEST_TEST_ROWS)).round()
    training = np.argsort(points.x, kind="stable")[ranks.astype(int)]
    source = straight.source.take(training)
    tested = straight.rows[np.setdiff1d(range(count), training)]
    highest = min(MAX_DEGREE, len(set(points.x[training])) - 1, len(training) - 2)
    fits = [
        fit_spec(source, replace(straight.spec, degree={points.x_name: degree}))
        for degree in range(1, max(highest, 2) + 1)
    ]
    test = [fit.mean.scores(tested.y, fit.solution.expected(tested))["rmse"] for fit in fits]
    return ValidationCurve(
        fits, np.array([fit.metrics["rmse"] for fit in fits]), np.array(test), tested
    )
