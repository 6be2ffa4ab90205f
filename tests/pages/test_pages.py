import weakref

import numpy as np
import pytest
import statsmodels.formula.api as smf
from samples import as_file, rows
from visitor import PAGES, Visitor, on_fit

import regression_core as rc
from regression_core.examples import EXAMPLES


@pytest.mark.parametrize("page", PAGES[1:-1])
def test_a_page_with_no_data_points_to_upload(page):
    assert [link.label for link in Visitor().go(page).app.get("page_link")] == ["Go to Upload"]


@pytest.mark.parametrize("page", PAGES[1:-1])
def test_a_file_that_no_page_can_use_points_to_upload(page):
    app = Visitor().upload(as_file(rows(9)[["site"]])).go(page).app
    assert "Check on Upload" in app.error[0].value
    assert app.get("page_link")[0].label == "Go to Upload"


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.file_name)
def test_each_example_works_on_every_page(example):
    visitor = Visitor().click(example.title)
    for tab in ("Columns", "Correlations"):
        assert not visitor.go("upload").open("each column").open("tabs upload", tab).app.error
    for page in PAGES[1:]:
        assert not visitor.go(page).app.error
    assert visitor.go("fit").widget("Predict (y)").value == example.y


def test_the_journey_shows_statsmodels_figures_and_choices_survive():
    frame = rows()
    theirs, visitor = smf.ols("y ~ x", frame).fit(), on_fit(frame)
    assert visitor.metrics["R²"] == f"{theirs.rsquared:.4g}"
    visitor.click("Model options").set("Significance level", 0.01)
    assert f"99% interval {theirs.conf_int(0.01)[0]['x']:.4g} to" in visitor.text
    assert (
        visitor.go("validate").slide("Test share", "40%").app.table[0].value["Test"].iloc[0] == "48"
    )
    visitor.go("predict").set("x", 7.0)
    assert visitor.metrics["Predicted y"] == f"{theirs.params @ [1, 7]:.4g}"
    assert "This extrapolates" in visitor.set("x", 70.0).text
    assert visitor.go("validate").slid("Test share") == "40%"
    assert visitor.go("predict").widget("x").value == 70


@pytest.mark.parametrize(
    "content", [b"", b"x,y\n", bytes(range(256)) * 9], ids=["empty", "header", "binary"]
)
def test_a_bad_file_is_refused_and_the_earlier_work_stays(content):
    visitor = on_fit(rows()).set("From (x)", ["z"])
    before = visitor.metrics
    assert visitor.go("upload").upload(content, "bad.csv").app.error
    assert visitor.go("fit").metrics == before


def test_a_corrected_file_of_the_same_name_changes_the_answer_and_frees_the_old_one():
    frame = rows(100_000)[["x", "z", "y"]]
    visitor = on_fit(frame).set("From (x)", ["z"])
    before, old = (
        visitor.metrics["RMSE"],
        weakref.ref(visitor.workspace.cache.peek("dataset", (visitor.project.origin, None)).table),
    )
    frame.loc[54_321, "y"] = 1_000.0
    visitor.go("validate").go("upload").upload(as_file(frame)).go("fit")
    assert before != visitor.metrics["RMSE"] == f"{np.std(smf.ols('y ~ z', frame).fit().resid):.4g}"
    assert old() is None


def test_a_rerun_repeats_nothing(monkeypatch):
    visitor = on_fit(rows()).go("validate").go("predict")
    monkeypatch.setattr("regression_core.modelling.qr._r", lambda _: pytest.fail("refitted"))
    monkeypatch.setattr(
        "regression_core.project.workspace.read_table", lambda *_, **__: pytest.fail("read again")
    )
    visitor.set("x", 3.0).go("fit").click("Model options").set("Significance level", 0.001).go(
        "validate"
    ).go("upload")
    assert "99.9% range for the line" in visitor.go("predict").metrics


def test_a_question_holds_up_only_its_column_and_one_click_answers_it():
    frame = (
        rows(40)[["x", "y"]]
        .round(0)
        .astype(int)
        .assign(cost=[f"{i % 9 + 1},{i + 100}" for i in range(40)])
    )
    visitor = Visitor().upload(as_file(frame, sep="\t")).go("fit")
    assert visitor.metrics["Rows used"] == "40"
    assert not visitor.set("From (x)", ["cost"]).metrics
    assert visitor.click("**").metrics["Rows used"] == "40"


def test_rows_left_out_by_a_range_are_told_on_fit():
    visitor = Visitor().upload(as_file(rows())).open("receipt").set("Keep from", 5.0).go("fit")
    assert visitor.metrics["Rows used"] == str(sum(rows()["x"] >= 5))
    assert "You left out" in visitor.text


def test_a_wrong_separator_or_a_corrected_file_keeps_the_model_and_the_filters():
    visitor = on_fit(rows()).set("From (x)", ["z", "site"]).go("upload").open("receipt")
    before = visitor.set("Keep from", 5.0).go("fit").metrics
    visitor.go("upload").set("Separator", "semicolon").go("fit").go("upload").set(
        "Separator", "comma"
    )
    assert visitor.go("fit").metrics == before
    assert visitor.go("upload").upload(as_file(rows())).go("fit").metrics == before


def test_an_emptied_field_gives_no_prediction():
    visitor = on_fit(rows()).go("predict").set("x", None)
    assert (visitor.metrics, "Type a value" in visitor.text) == ({}, True)


def test_a_remedy_shows_before_and_after_and_can_be_undone():
    visitor = (
        on_fit(rows().assign(y=lambda r: r["y"] + r["x"] ** 2)).go("validate").click("Add a curve")
    )
    before, after = visitor.app.table[1].value["Test RMSE"].astype(float)
    assert after < before / 2
    assert visitor.click("Undo").project.spec is None


def test_the_threshold_chosen_on_validate_decides_on_predict():
    visitor = on_fit(rows()).set("Predict (y)", "won").go("predict").set("x", 3.0)
    assert visitor.metrics["Predicted won"] == "no"
    assert (
        visitor.go("validate").slide("Threshold", "0.05").go("predict").metrics["Predicted won"]
        == "yes"
    )


def test_a_saved_model_predicts_and_monitors_with_no_data_and_then_refits():
    model, new = rc.fit(rows(), "y", ["x", "site"], log=["y"]).model, rows(80, 1)
    visitor = Visitor().go("predict")
    assert visitor.upload(b"{}").app.error
    visitor.upload(model.to_json()).set("x", 2.0).set("site", "west")
    assert (
        visitor.metrics["Predicted y"]
        == f"{model.predict({'x': 2, 'site': 'west'})['predicted'][0]:.4g}"
    )
    assert "Refit." in visitor.go("monitor").upload(as_file(new.assign(y=2 * new["y"]))).text
    visitor.click("Refit on these rows").go("fit")
    assert (visitor.metrics["Rows used"], "RMSE (of log y)" in visitor.metrics) == ("80", True)
