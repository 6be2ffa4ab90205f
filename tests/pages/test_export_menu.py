import json

import numpy as np
import statsmodels.formula.api as smf
from samples import as_file, rows
from visitor import Visitor, on_fit

import regression_core as rc


def downloads(visitor):
    buttons = visitor.app.button
    return {button.label for button in buttons if str(button.key).startswith("download ")} - {"CSV"}


def copies(visitor):
    parts = (part.proto for part in visitor.app.get("bidi_component"))
    shown = [json.loads(part.json) for part in parts if part.component_name == "button"]
    return {data["label"]: data["content"]["text/plain"] for data in shown if "content" in data}


def test_it_holds_nothing_while_closed_and_everything_on_fit_and_predict():
    visitor = on_fit(rows()[["x", "y"]])
    assert not downloads(visitor)
    f = smf.ols("y ~ x", rows()).fit().fvalue
    for page in ("fit", "predict"):
        visitor.go(page).open("export").open("tabs export", "Table and text")
        assert downloads(visitor) == {"Model file", "Save project", "Report", "Word", "LaTeX"}
        assert f"F(1, 118) = {f:,.2f}" in copies(visitor)["Copy text"]
    assert "Workbook" in downloads(visitor.open("tabs export", "Excel"))
    assert copies(visitor)["Copy formula"].startswith("=IF(ISNUMBER(A2)")
    assert "rc.fit(table" in copies(visitor.open("tabs export", "Python"))["Copy script"]
    visitor.app.toggle(key="widget plain script").set_value(True)
    assert "sm.OLS(y, X)" in copies(visitor.run())["Copy script"]


def test_pinned_models_join_the_table():
    visitor = on_fit(rows()[["x", "z", "y"]]).go("validate")
    (tab,) = (tab.label for tab in visitor.app.tabs if "ompare" in tab.label)
    visitor.open("tabs validate", tab).click("Pin this model")
    visitor.go("fit").set("From (x)", ["x", "z"]).open("export")
    visitor.app.toggle(key="widget beside pins").set_value(True)
    both, one = (smf.ols(formula, rows()).fit().params["x"] for formula in ("y ~ x + z", "y ~ x"))
    assert f"\nx\t{both:.3f}***\t{one:.3f}***\n" in copies(visitor.run())["Copy table"]


def test_a_saved_model_has_its_workbook_and_scores_a_file_with_its_error():
    visitor = Visitor().go("predict").upload(rc.fit(rows(), "y", ["x"]).model.to_json(), "m.json")
    assert downloads(visitor.open("export")) == {"Model file", "Save project", "Workbook"}
    new = rows(40, seed=1)
    misses = new["y"] - smf.ols("y ~ x", rows()).fit().predict(new)
    assert f"the RMSE is {np.sqrt(np.mean(misses**2)):.4g}" in visitor.upload(as_file(new)).text
