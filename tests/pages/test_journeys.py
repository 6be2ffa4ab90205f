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


def weighings(chicks):
    random, chick = np.random.default_rng(0), np.repeat(np.arange(24), 5)
    weight = chick % 3 + random.normal(size=24)[chick] + random.normal(size=120)
    diet = np.take(["oats", "rice", "rye"], chick % 3)
    return pd.DataFrame({"diet": diet, "chick": np.take(chicks, chick), "weight": weight})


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


@pytest.mark.parametrize("chicks", [[f"c{i}" for i in range(24)], range(1, 25)])
def test_groups_says_when_each_subject_has_several_rows(chicks):
    frame = weighings(chicks)
    visitor = Visitor().upload(as_file(frame)).go("groups")
    assert "Each chick has several rows" in visitor.text
    visitor.click("Count each chick once")
    assert visitor.project.spec == rc.Spec("weight", ("diet",), cluster="chick")


@pytest.mark.parametrize("chicks", [["a", "b", "c"] * 8, ["a", "b", "c", "d"] * 6])
def test_a_label_that_renames_or_crosses_the_groups_is_no_subject(chicks):
    visitor = Visitor().upload(as_file(weighings(chicks))).go("groups")
    assert "several rows" not in visitor.set("Group by", "diet").text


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
