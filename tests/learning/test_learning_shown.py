"""The values in the sentences and charts of the experiments."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.polynomial import Polynomial
from numpy.testing import assert_allclose

import regression_core as rc
from regression_core.figures import learning as figures
from regression_core.learning import anscombe
from regression_core.learning.descent import descend
from regression_core.learning.overfitting import validation_curve_of
from regression_core.learning.points import example_points, own_points
from regression_core.learning.squares import squares_of
from regression_core.wording import learning as words

POINTS = example_points()
X, Y = POINTS.x, POINTS.y
BEST = Polynomial.fit(X, Y, 1).convert()
VALIDATION = validation_curve_of(POINTS)


def named(chart, name):
    return [trace for trace in chart.data if trace.name == name]


def test_the_squares_stand_on_the_residuals():
    squares, residuals = squares_of(POINTS, slope=4, height=40), Y - 40 - 4 * X
    rss, tss = residuals @ residuals, len(Y) * Y.var()
    shown = [float(stat.value.replace(",", "")) for stat in words.squares_panel(squares)]
    assert_allclose(shown, [rss, tss, 1 - rss / tss], rtol=1e-3)
    assert f"removes {100 * (1 - rss / tss):.3g}%" in words.of_squares(squares).text
    assert f"down to {np.sum((Y - BEST(X)) ** 2):.4g}?" in words.of_squares(squares).title
    charts = figures.squares_side_by_side(POINTS, squares.predicted)
    for chart, sides in zip(charts, np.abs([residuals, Y - Y.mean()]), strict=True):
        across, up = (np.ptp(chart.data[0][axis].reshape(-1, 6)[:, :5], axis=1) for axis in "xy")
        assert_allclose(up, sides)
        assert_allclose(across, sides * chart.layout.yaxis.scaleratio)
        x, y = (chart.data[0][axis].reshape(-1, 6)[:, :5] for axis in "xy")
        assert (np.sum(x[:, :-1] * np.diff(y), axis=1) >= 0).all()  # all wind one way


def test_the_descent_goes_from_a_flat_line_to_the_best_one():
    run = descend(POINTS.fit, 0.3, 200)
    charts, least = figures.descent_at(POINTS, run, 200, 200), np.mean((Y - BEST(X)) ** 2)
    target, cross, floor = (named(chart, "Least squares")[0] for chart in charts)
    line, path, losses = (named(chart, "Gradient descent")[0] for chart in charts)
    for trace in (target, line):
        assert_allclose(trace.y, BEST(trace.x))
    for trace in (cross, path):
        assert_allclose([trace.x[-1], trace.y[-1]], [BEST.coef[1], Y.mean()])
    assert_allclose(figures.descent_at(POINTS, run, 0, 50)[0].data[-1].y, Y.min())
    assert_allclose([losses.y[0], losses.y[-1]], [np.mean((Y - Y.min()) ** 2), least])
    assert_allclose(floor.y, least)
    assert f"settles at {least:.4g}," in words.of_descent(run).text


def test_no_slider_moves_the_axes():
    def ranges(degree, rate, step):
        charts = [
            *figures.squares_side_by_side(POINTS, degree * X),
            *figures.overfitting(POINTS, VALIDATION, degree),
            *figures.descent_at(POINTS, descend(POINTS.fit, rate, 50), step, 50),
        ]
        return np.array([[c.layout.xaxis.range, c.layout.yaxis.range] for c in charts], float)

    assert_allclose(ranges(1, 0.01, 3), ranges(8, 1.1, 50), equal_nan=False)


def test_anscombes_sets_show_his_figures():
    for name, fit in anscombe.quartet().items():
        summary = words.of_summary(anscombe.summary_of(fit))
        assert summary == "Means 9.0 and 7.5, r = 0.82, y = 3.0 + 0.5 x"
        line, rows = figures.anscombe(name, fit, with_points=True).data
        assert_allclose(line.y, 3 + 0.5 * line.x, atol=0.01)
        assert_allclose([rows.x, rows.y], anscombe.SETS[name])


def test_the_errors_shown_are_those_of_the_rows_drawn():
    rows, errors = figures.overfitting(POINTS, VALIDATION, 3)
    training, test, curve = rows.data
    cubic = Polynomial.fit(training.x, training.y, 3)
    assert (training.name, len(training.x), len(test.x)) == ("Training rows", 13, 23)
    assert_allclose(curve.y, cubic(curve.x))
    rmse = [np.sqrt(np.mean((part.y - cubic(part.x)) ** 2)) for part in (training, test)]
    assert_allclose([named(errors, f"{n} error")[0].y[2] for n in ("Training", "Test")], rmse)
    text = words.of_degree(VALIDATION, 3).text
    assert f"{rmse[0]:.4g} on the training rows and {rmse[1]:.4g} on unseen" in text


@pytest.mark.parametrize(
    ("errors", "degree", "expected"),
    [
        ([5992, 7498, 5905], 1, "About as good as it gets"),
        ([5992, 7498, 5905], 2, "noise, and degree 1 predicts better"),
        ([5992, 7498, 5905], 3, "The simpler degree 1 does about as well"),
        ([5, 9, 3], 1, "Too stiff: degree 3"),
        ([5, 9, 3], 2, "Overfitted"),
        ([10, 10.1, 3], 2, "Too stiff: degree 3"),
    ],
)
def test_a_degree_is_judged_against_the_simpler_ones(errors, degree, expected):
    message = words.of_degree(replace(VALIDATION, test=np.array(errors)), degree)
    assert expected in f"{message.title} {message.text}"


def test_rows_left_out_of_the_fit_stay_out_and_are_counted():
    data = pd.DataFrame({"x": X, "y": Y}, index=np.arange(len(X)) + 100)
    points = own_points(data, rc.Spec("y", ("x",), leave_out=(100, 101)))
    assert_allclose(points.y, Y[2:])
    assert words.provenance(points, has_data=True) == (
        "y against x, on your 34 rows, without the 2 rows that you left out."
    )
