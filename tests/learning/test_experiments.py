import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.polynomial import Polynomial
from numpy.testing import assert_allclose
from scipy import stats

import regression_core as rc
from regression_core.learning import anscombe, squares
from regression_core.learning.descent import descend, loss_surface_of
from regression_core.learning.overfitting import validation_curve_of
from regression_core.learning.points import MOST_POINTS, example_points, own_points

POINTS = example_points()


def rows(count=80, seed=0):
    random = np.random.default_rng(seed)
    x, z = random.normal(size=(2, count))
    kind = random.choice(list("abc"), count)
    return pd.DataFrame({"kind": kind, "x": x, "z": z, "y": 2 * x - z + random.normal(size=count)})


@settings(derandomize=True, deadline=None, max_examples=20, database=None)
@given(st.integers(0, 999), st.sampled_from([1e-6, 1, 1e6]), st.sampled_from([0, 2000]))
def test_descent_reaches_the_least_squares_line_in_any_units(seed, scale, shift):
    data = rows(seed=seed).eval(f"x = (x + {shift}) * {scale}")
    expected = stats.linregress(data["x"], data["y"])
    run = rc.gradient_descent(data, "y", "x")
    assert run.outcome == "converged"
    assert_allclose(run.coefficients, [expected.intercept, expected.slope], rtol=1e-8)


def test_descent_agrees_with_fit_on_several_columns():
    data, x = rows().eval("twice = 2 * x"), ["x", "kind", "twice", "z"]
    found, expected = rc.gradient_descent(data, "y", x), rc.fit(data, "y", x).terms["estimate"]
    pd.testing.assert_series_equal(found.coefficients, expected, check_names=False, rtol=1e-9)


def test_losses_are_the_mean_squared_errors_along_the_path():
    run = descend(POINTS.fit, 0.2, 10)
    expected = [np.mean((POINTS.y - a - b * POINTS.x) ** 2) for a, b in run.path.to_numpy()]
    assert_allclose(run.losses, expected)


@pytest.mark.parametrize(
    ("rate", "outcome"),
    [(0.01, "unfinished"), (0.9, "converged"), (1.02, "diverged"), (1000, "diverged")],
)
def test_the_rate_decides_the_outcome(rate, outcome):
    assert descend(POINTS.fit, rate, 50).outcome == outcome


@pytest.mark.parametrize("options", [{"rate": 0}, {"rate": np.nan}, {"steps": 0}, {"steps": 2.5}])
def test_a_senseless_option_is_refused_by_name(options):
    with pytest.raises(rc.RegressionError, match=next(iter(options))):
        rc.gradient_descent(rows(), "y", "x", **options)


def test_the_loss_is_level_along_each_contour():
    surface, x = loss_surface_of(descend(POINTS.fit, 0.3, 5)), POINTS.x - POINTS.x.mean()
    lines = surface.contour_heights[..., None] + surface.contour_slopes[..., None] * x
    assert_allclose(np.mean((POINTS.y - lines) ** 2, axis=2).std(axis=1), 0, atol=1e-9)


@pytest.mark.parametrize("shift", [0, 2000])
def test_the_middle_notches_are_the_best_line(shift):
    points = own_points(rows().eval(f"x = x + {shift}"), rc.Spec("y", ("x",)))
    dials = squares.dials_of(points)

    def at(slope, height):
        return squares.squares_of(points, dials.slopes[slope], dials.heights[height], dials.pivot)

    best = at(squares.NOTCHES, squares.NOTCHES)
    assert (dials.pivot == 0) == (shift == 0)
    assert_allclose(best.r_squared, stats.pearsonr(points.x, points.y).statistic ** 2)
    assert best.is_best
    assert not at(*squares.opening_notches(dials)).is_best


def test_anscombes_sets_share_a_summary_but_not_their_checks():
    fits = anscombe.quartet().values()
    for fit in fits:
        assert_allclose(list(anscombe.summary_of(fit).values()), [9, 7.5, 0.816, 3, 0.5], atol=3e-3)
    first, curved, stray, lever = (rc.diagnose(fit).failed for fit in fits)
    assert not first
    assert "linearity" in curved
    assert "influence" in set(stray) & set(lever)


def test_training_error_falls_while_test_error_turns_up():
    validation = validation_curve_of(POINTS)
    trained, tested = validation.fits[0].rows, validation.test_rows
    assert len(trained) + len(tested) == len(POINTS.y)
    for degree, found in enumerate(validation.test, 1):
        curve = Polynomial.fit(trained.x[POINTS.x_name], trained.y, degree)
        assert_allclose(found, np.sqrt(np.mean((tested.y - curve(tested.x[POINTS.x_name])) ** 2)))
    assert np.all(np.diff(validation.train) < 0)
    assert 1 < validation.best_degree < 6
    assert validation.test[-1] > 1.5 * validation.test.min()


def test_training_rows_of_only_0_and_1_still_get_curves():
    data = pd.DataFrame({"x": range(40), "y": [0, 2, *[0, 1] * 19]})
    assert validation_curve_of(own_points(data, rc.Spec("y", ("x",)))).test.shape == (10,)


def test_large_data_is_sampled_on_its_first_number():
    points = own_points(rows(5_000), rc.Spec("y", ("kind", "z", "x")))
    assert (points.x_name, len(points.y), points.out_of) == ("z", MOST_POINTS, 5_000)


@pytest.mark.parametrize(
    ("data", "y", "x"),
    [
        (rows(), "kind", "x"),
        (rows(), "y", "kind"),
        (rows(6), "y", "x"),
        (rows().eval("y = (y > 0) * 1"), "y", "x"),
        (rows().eval("y = 2 * x"), "y", "x"),
        (rows().assign(x=np.nan), "y", "x"),
    ],
)
def test_data_that_will_not_do_gives_no_points(data, y, x):
    assert own_points(data, rc.Spec(y, (x,))) is None
