import pytest
from samples import hills, rows
from visitor import on_fit

import regression_core as rc
from regression_core.modelling.curves.shapes import SHAPES

CURVES = [shape.label for shape in SHAPES.values()]
X = ["noise", "a", "b", "c", "site"]


@pytest.mark.parametrize(
    ("y", "x", "kinds"),
    [
        (
            "y",
            ["x"],
            ["Line", "Flexible", *CURVES, "Line that resists outliers", "Median-median line"],
        ),
        ("y", ["x", "z"], ["Line", "Flexible", "Line that resists outliers"]),
        ("won", ["x"], ["Logistic curve", "Flexible"]),
    ],
)
def test_the_model_box_lists_what_suits(y, x, kinds):
    assert on_fit(rows()).set("Predict (y)", y).set("From (x)", x).widget("Model").options == kinds


def test_the_flexible_model_works_on_every_page_and_says_what_it_dropped():
    frame = hills(400).drop(columns="truth")
    visitor = on_fit(frame).set("Predict (y)", "y").set("From (x)", X).click("Model options")
    visitor.set("Curves", ["a"]).set("Model", "Flexible")
    assert "the curve in “a”" in visitor.text
    fit = rc.fit(frame, "y", X, method="flexible")
    assert visitor.metrics["RMSE"] == f"{fit.metrics['rmse']:.4g}"
    assert visitor.widget("Show the effect of").value == "a"
    for tab in ("Pairs", "Which columns matter", "Residuals", "Full summary"):
        assert not visitor.open("tabs fit", tab).app.error
    visitor.go("validate")
    for tab in [tab.label for tab in visitor.app.tabs]:
        assert not visitor.open("tabs validate", tab).app.error
    assert "Judge it by its test errors" in visitor.open("tabs validate", "Checks").text
    assert "allows for “b” being blank" in visitor.go("predict").set("b", None).text
    assert "too long for a formula" in visitor.open("export").open("tabs export", "Excel").text
    assert not visitor.app.error


def test_a_line_below_zero_is_not_called_the_average_of_a_price():
    frame = rows(600)[["x", "w"]].assign(y=lambda r: 1 + r["w"] * (r["x"] - r["x"].min()) ** 3)
    visitor = on_fit(frame).set("From (x)", ["x"]).go("predict").set("x", frame["x"].min())
    assert "run below zero" in visitor.text
    assert "the average value" not in visitor.text


def test_choosing_another_model_is_not_told_as_a_loss():
    visitor = on_fit(rows()).set("From (x)", ["x"]).set("Model", "Median-median line")
    assert "dropped" not in visitor.set("Model", "Line").text
