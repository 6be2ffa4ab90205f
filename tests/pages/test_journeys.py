"""Where a first-time user would otherwise stop short of the right answer."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from samples import as_file, rows
from visitor import Visitor, on_fit

import regression_core as rc


def drop(*files):
    visitor = Visitor()
    visitor.app.file_uploader[0].set_value([(*file, "text/plain") for file in files])
    return visitor.run()


@pytest.mark.parametrize("order", [1, -1])
def test_a_model_and_its_data_can_be_dropped_together(order):
    model = rc.fit(rows(), "y", ["z", "site"]).model.to_json()
    visitor = drop(*[("model.json", model), ("a.csv", as_file(rows()))][::order])
    wanted = smf.ols("y ~ z + site", rows()).fit().rsquared
    assert visitor.go("fit").metrics["R²"] == f"{wanted:.4g}"


def test_two_tables_together_are_refused_by_name():
    visitor = drop(("a.csv", as_file(rows())), ("b.csv", as_file(rows(9))))
    assert "“a.csv” and “b.csv” came together" in visitor.text
    assert visitor.project.origin is None


def test_predict_offers_the_season_that_a_line_misses():
    month = np.arange(96)
    sales = 100 + month + 30 * np.sin(month * np.pi / 6) + np.random.default_rng(0).normal(size=96)
    months = pd.date_range("2015-01-01", periods=96, freq="MS")
    visitor = on_fit(pd.DataFrame({"month": months, "sales": sales})).go("predict")
    assert "It misses a season" in visitor.text
    next(button for button in visitor.app.button if "season" in button.label).click()
    assert "It misses a season" not in visitor.run().text
    assert float(visitor.metrics["Predicted sales"]) == pytest.approx(196, abs=3)
    assert "It misses a season" in visitor.click("Undo").text


def test_a_named_curve_leads_to_reading_x_off_it():
    visitor = Visitor().click("A standard curve").go("fit").set("Model", "Dose-response (EC50)")
    visitor.go("predict").click("Find dose from signal")
    assert visitor.app.title[0].value == "What is x for this y?"
