import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import regression_core as rc
from regression_core.columns.ordering import natural_order

AGES = ["<25", "25-29", "30-35", ">35"]


@pytest.mark.parametrize(
    "labels",
    [
        AGES,
        ["<1l", "1-1.5l", "1.5-2l", ">2l"],
        ["(-Inf,-5]", "(-5,0]", "(0,50]", "(50,100]", "(100,200]", "(1000, inf)"],
        [
            "Less than $5,000",
            "$5,000 - $9,999",
            "$10,000 to $14,999",
            "$100,000 or more",
            "Refused",
        ],
        ["-10 to -5", "-5 to 0", "0 to 5"],
        ["0", "1", "2", "3+", "10+"],
        ["A-1", "A-2", "A-10", "B-1"],
        ["Mon", "Tue", "Fri"],
        ["January", "April", "August"],
        ["North", "east", "over there"],
        [-2, 0.5, 10],
    ],
    ids=str,
)
def test_labels_come_in_their_own_order(labels):
    as_sorted = sorted(labels)
    assert [as_sorted[place] for place in natural_order(as_sorted)] == labels


@given(st.lists(st.text("019.,-+<( $infI²٣"), unique=True))
def test_any_labels_have_an_order(labels):
    assert sorted(natural_order(sorted(labels))) == list(range(len(labels)))


@pytest.mark.parametrize("labels", [AGES, [f"week {week}" for week in range(1, 16)]], ids=len)
def test_a_model_shows_its_levels_in_that_order_and_keeps_the_terms_of_r(labels):
    frame = pd.DataFrame(
        {"g": labels * 5, "y": np.random.default_rng(0).normal(size=5 * len(labels))}
    )
    fit, theirs = rc.fit(frame, "y", ["g"]), smf.ols("y ~ g", frame).fit()
    model = rc.load_model(fit.model.to_json())
    assert list(model.encoding["g"].levels) == labels
    assert_allclose(fit.terms["estimate"], theirs.params)
    assert_allclose(model.predict(frame)["predicted"], theirs.fittedvalues)


def test_a_split_by_text_holds_out_its_last_labels():
    frame = pd.DataFrame({"week": [f"week {week}" for week in range(1, 16)], "x": range(15)})
    found = rc.validate(rc.fit(frame.assign(y=frame["x"] % 4), "y", ["x"]), order="week")
    assert sorted(found.test_rows) == [12, 13, 14]
    assert "ends with “week 15”" in found.notices[0]


def test_the_terms_can_be_shown_in_that_order_too():
    x, y = np.random.default_rng(0).normal(size=(2, 40))
    fit = rc.fit(
        pd.DataFrame({"g": AGES * 10, "x": x, "y": y}), "y", ["g", "x"], interactions=[("g", "x")]
    )
    levels = ["g[<25]", "g[30-35]", "g[>35]"]
    shown = ["(Intercept)", *levels, "x", *(f"{level}:x" for level in levels)]
    assert list(fit.terms.index[fit.shown_order]) == shown
