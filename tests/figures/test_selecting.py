import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as some
from samples import rows
from scipy.spatial import ConvexHull, Delaunay

import regression_core as rc
from regression_core.figures import lines
from regression_core.figures.selecting import inside, selected, tools

MANY = rows(6_000)


def taken(fit, name, **selection):
    return selected(lines.clouds(fit, name), {"points": [], "box": [], "lasso": []} | selection)


@given(some.integers(0, 10_000))
def test_a_convex_outline_holds_the_points_that_scipy_says(seed):
    random = np.random.default_rng(seed)
    corners, points = random.normal(size=(8, 2)), random.normal(size=(500, 2))
    outline = corners[ConvexHull(corners).vertices]
    assert (inside(*points.T, *outline.T) == (Delaunay(corners).find_simplex(points) >= 0)).all()


def test_a_box_takes_every_row_inside_it_also_those_left_out():
    fit = rc.fit(MANY, "y", "x", leave_out=range(100))
    wanted = MANY["x"].between(4, 8) & MANY["y"].between(40, 45)
    assert list(taken(fit, "x", box=[{"x": [8, 4], "y": [40, 45]}])) == list(MANY.index[wanted])


def test_a_lasso_with_a_notch_leaves_the_notch():
    lasso = {"x": [2, 8, 8, 5, 5, 2], "y": [30, 30, 42, 42, 60, 60]}
    wanted = MANY.query("2 < x < 8 and 30 < y < 60 and not (x > 5 and y > 42)").index
    assert list(taken(rc.fit(MANY, "y", "x"), "x", lasso=[lasso])) == list(wanted)


@pytest.mark.parametrize(
    ("name", "across", "wanted"),
    [
        (
            "day",
            ["2025-01-01 12:00:00.5", "2026-03-01 06:00"],
            "'2025-01-02' <= day <= '2026-03-01'",
        ),
        ("site", [0.5, 1.5], "site == 'north'"),
    ],
)
def test_a_box_works_along_dates_and_labels(name, across, wanted):
    found = taken(rc.fit(MANY, "y", name), name, box=[{"x": across, "y": [0, 100]}])
    assert pd.Index(found).equals(MANY.query(wanted).index)


def test_no_lasso_is_offered_where_it_could_not_take_every_row():
    def offered(frame, name):
        return "lasso" in tools(lines.clouds(rc.fit(frame, "y", name), name))

    assert [offered(MANY, "day"), offered(MANY[:100], "day"), offered(MANY, "x")] == [0, 1, 1]
