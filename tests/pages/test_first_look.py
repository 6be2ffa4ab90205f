import json

import pytest
import statsmodels.formula.api as smf
from samples import as_file, rows
from visitor import Visitor, on_fit

import regression_core as rc
from pages.parts import assumptions


def traces(visitor):
    return [trace["name"] for trace in json.loads(visitor.app.get("plotly_chart")[0].spec)["data"]]


def test_a_file_gets_its_line_at_once():
    visitor = Visitor().upload(as_file(rows()[["x", "y"]]))
    assert {"Rows", "Line"} <= set(traces(visitor))
    assert "y against x" in visitor.text


def test_a_file_that_has_no_line_is_still_shown():
    visitor = Visitor().upload(b"x\n1\n2\n3\n")
    assert visitor.app.dataframe
    assert not visitor.app.error


def test_an_example_goes_straight_to_fit():
    assert Visitor().click("Income and food").metrics["Rows used"] == "235"


def test_fit_says_what_the_model_means_before_its_equation():
    slope, text = smf.ols("y ~ x", rows()).fit().params["x"], on_fit(rows()[["x", "y"]]).text
    assert text.index(f"a rise of {slope:.4g} in y") < text.index(f"{slope:.4g} × x")


def test_colours_are_offered_only_where_there_is_a_category():
    assert "Colour by" not in [box.label for box in on_fit(rows()[["x", "y"]]).app.selectbox]
    visitor = on_fit(rows()[["x", "site", "y"]]).set("Colour by", "site")
    assert {"east", "north", "west", "Line"} <= set(traces(visitor))
    assert "Rows" in traces(visitor.set("Predict (y)", "x").set("From (x)", ["site"]))


def test_all_of_fit_is_there_without_the_checks(monkeypatch):
    def refuse(fit):
        raise rc.RegressionError("No checks.")

    monkeypatch.setattr(rc, "diagnose", refuse)
    visitor = on_fit(rows()[["x", "y"]])
    assert [error.value for error in visitor.app.error] == ["No checks."]
    assert visitor.app.table


@pytest.mark.parametrize(("most", "is_unasked"), [(240, True), (239, False)])
def test_slow_checks_wait_to_be_asked_for(monkeypatch, most, is_unasked):
    monkeypatch.setattr(assumptions, "MOST_CELLS_UNASKED", most)
    visitor = on_fit(rows()[["x", "y"]])
    assert ("checks pass" in visitor.text) == is_unasked
    if not is_unasked:
        assert "checks pass" in visitor.click("Check the assumptions").text
