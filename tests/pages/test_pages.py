import random
import weakref
from pathlib import Path

import numpy as np
import pytest
import statsmodels.formula.api as smf
from samples import as_file, hostile_rows, rows
from streamlit.testing.v1 import AppTest

import regression_core as rc
from regression_core.examples import EXAMPLES
from regression_core.modelling.fit import fit_spec
from regression_core.modelling.model_file import to_json
from regression_core.presenting import presenter_of

PAGES = ["upload", "fit", "validate", "predict", "monitor", "groups", "learn"]


class Visitor:
    """The app, used as a person would: by the labels on its widgets."""

    def __init__(self):
        self.app = AppTest.from_file(Path(__file__).parents[2] / "app.py", default_timeout=60)
        self.open_tabs = {}
        self.run()

    def run(self):
        # AppTest forgets between runs which tabs and panels are open.
        for key, value in self.open_tabs.items():
            self.app.session_state[key] = value
        self.app.run()
        assert not self.app.exception, self.app.exception[0].stack_trace
        return self

    def go(self, page):
        self.page = page
        self.app.switch_page(f"pages/{page}_page.py")
        return self.run()

    def open(self, key, value=True):
        self.open_tabs[key] = value
        return self.run()

    def upload(self, content, name="a.csv"):
        self.app.file_uploader[0].set_value((name, content, "text/csv"))
        return self.run()

    def widget(self, label):
        kinds = ("selectbox", "multiselect", "slider", "number_input", "date_input", "button")
        return next(w for kind in kinds for w in self.app.get(kind) if w.label.startswith(label))

    def set(self, label, value):
        self.widget(label).set_value(value)
        return self.run()

    def click(self, label):
        return self.set(label, True)

    @property
    def metrics(self):
        return {metric.label: metric.value for metric in self.app.metric}

    @property
    def text(self):
        kinds = ("markdown", "caption", "info", "success", "warning", "error", "code")
        return " ".join(element.value for kind in kinds for element in self.app.get(kind))


def on_fit(frame):
    return Visitor().upload(as_file(frame)).go("fit")


@pytest.mark.parametrize("page", PAGES[1:-1])
def test_a_page_with_no_data_points_to_upload(page):
    assert [link.label for link in Visitor().go(page).app.get("page_link")] == ["Go to Upload"]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.file_name)
def test_each_example_works_on_every_page(example):
    visitor = Visitor().click(example.title)
    for tab in ("Columns", "Correlations"):
        visitor.open("tabs upload", tab)
    for page in PAGES[1:]:
        assert not visitor.go(page).app.error
    assert visitor.go("fit").widget("Predict (y)").value == example.y


def test_the_journey_shows_statsmodels_figures_and_choices_survive():
    frame = rows()
    theirs, visitor = smf.ols("y ~ x", frame).fit(), on_fit(frame)
    assert visitor.metrics["R²"] == f"{theirs.rsquared:.4g}"
    visitor.set("Significance level", 0.01)
    assert f"99% interval {theirs.conf_int(0.01)[0]['x']:.4g} to" in visitor.text
    assert "On 48 test rows" in visitor.go("validate").set("Test share", 40).text
    visitor.go("predict").set("x", 7.0)
    assert visitor.metrics["Predicted y"] == f"{theirs.params @ [1, 7]:.4g}"
    assert "This extrapolates" in visitor.set("x", 70.0).text
    assert visitor.go("validate").widget("Test share").value == 40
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
        weakref.ref(visitor.app.session_state["workspace"].data.table),
    )
    frame.loc[54_321, "y"] = 1_000.0
    visitor.go("validate").go("upload").upload(as_file(frame)).go("fit")
    assert before != visitor.metrics["RMSE"] == f"{np.std(smf.ols('y ~ z', frame).fit().resid):.4g}"
    assert old() is None


def test_a_rerun_repeats_nothing(monkeypatch):
    visitor = on_fit(rows()).go("validate").go("predict")
    monkeypatch.setattr("regression_core.modelling.qr._r", lambda _: pytest.fail("refitted"))
    monkeypatch.setattr(rc, "read_table", lambda *_, **__: pytest.fail("read again"))
    visitor.set("x", 3.0).go("fit").set("Significance level", 0.001).go("validate").go("upload")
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


def test_a_suggested_model_is_tested_on_the_rows_that_it_was_promised_on():
    frame = rows(300).assign(y=lambda r: r["y"] + r["day"].dt.day_of_year / 20)
    visitor = on_fit(frame).go("validate").open("tabs validate", "Suggest a model").click("Suggest")
    promised = visitor.text.partition("its RMSE is ")[2].partition(",")[0]
    assert f"test rows the RMSE is {promised}," in visitor.click("Use this model").text


def test_a_remedy_shows_before_and_after_and_can_be_undone():
    visitor = (
        on_fit(rows().assign(y=lambda r: r["y"] + r["x"] ** 2)).go("validate").click("Add a curve")
    )
    before, after = visitor.app.table[1].value["Test RMSE"].astype(float)
    assert after < before / 2
    assert visitor.click("Undo").app.session_state["workspace"].spec.degree == {}


def test_the_threshold_chosen_on_validate_decides_on_predict():
    visitor = on_fit(rows()).set("Predict (y)", "won").go("predict").set("x", 3.0)
    assert visitor.metrics["Predicted won"] == "no"
    assert (
        visitor.go("validate").set("Threshold", 0.05).go("predict").metrics["Predicted won"]
        == "yes"
    )


def test_a_saved_model_predicts_and_monitors_with_no_data_and_then_refits():
    model, new = rc.fit(rows(), "y", ["x", "site"], log=["y"]).model, rows(80, 1)
    visitor = Visitor().go("predict")
    assert visitor.upload(b"{}").app.error
    visitor.upload(to_json(model)).set("x", 2.0).set("site", "west")
    assert (
        visitor.metrics["Predicted y"]
        == f"{model.predict({'x': 2, 'site': 'west'})['predicted'][0]:.4g}"
    )
    assert "Refit." in visitor.go("monitor").upload(as_file(new.assign(y=2 * new["y"]))).text
    visitor.click("Refit on these rows").go("fit")
    assert (visitor.metrics["Rows used"], "RMSE (of log y)" in visitor.metrics) == ("80", True)


def awkward_rows():
    frame = rows(14, 3).assign(same=1, blank=None, name=list("abcdefghijklmn"), flag=[0, 1] * 7)
    return frame.assign(z=frame["z"].mask(frame.index < 3), twice=2 * frame["x"])


FILES = [rows(60), hostile_rows(), awkward_rows(), rows(4)[["x", "y"]], rows(9)[["site"]]]


def take_a_step(visitor, chance):
    app, roll = visitor.app, chance.random()
    kinds = ("selectbox", "multiselect", "slider", "number_input", "checkbox", "button", "pills")
    widgets = [w for kind in kinds for w in app.get(kind) if not w.disabled]
    if roll < 0.2 or not widgets:
        return visitor.go(chance.choice([*PAGES, "fit", "fit", "validate", "validate", "predict"]))
    if roll < 0.27 and app.file_uploader:
        return visitor.upload(as_file(chance.choice(FILES)), chance.choice(["a.csv", "b.csv"]))
    if roll < 0.42 and app.tabs:
        return visitor.open(f"tabs {visitor.page}", chance.choice(app.tabs).label)
    widget = chance.choice(widgets)
    if widget.type == "button" and widget.label in (
        "Fit a line",
        "Test it",
        "Make a prediction",
        "Refit on these rows",
    ):
        return visitor
    if widget.type == "selectbox" and widget.options:
        widget.select_index(chance.randrange(len(widget.options)))
    elif widget.type == "multiselect":
        chosen = chance.sample(widget.options, min(chance.randrange(3), len(widget.options)))
        widget.set_value(
            [tuple(c.split(" × ")) if widget.label == "Interactions" else c for c in chosen]
        )
    elif widget.type == "slider":
        widget.set_value(type(widget.value)(chance.choice([widget.min, widget.max])))
    elif widget.type == "number_input":
        value = np.clip(chance.choice([-1, 0, 2, 3, 1000]), widget.min, widget.max)
        widget.set_value(float(value) if widget.proto.data_type else int(value))
    elif widget.type in ("button", "checkbox"):
        widget.set_value(widget.type == "button" or not widget.value)
    elif widget.type != "selectbox" and visitor.page == "validate":
        widget.set_value(chance.choice(["normality", "influence", "collinearity", "classic"]))
    return visitor.run()


@pytest.mark.parametrize("seed", range(3))
def test_a_random_walk_meets_no_exception_and_no_stale_figure(seed):
    chance, visitor = (
        random.Random(seed),
        on_fit(FILES[seed % 3]).open("model options").open("receipt"),
    )
    for _ in range(60):
        space = take_a_step(visitor, chance).app.session_state["workspace"]
        if visitor.page == "fit" and visitor.metrics and space.spec:
            origin = space.data.origin
            table = rc.keep_rows(rc.read_table(origin.content, **origin.options), *origin.keeps)
            fresh = fit_spec(table, space.spec)
            wanted = [stat.value for stat in presenter_of(fresh.encoding).panel(fresh)]
            assert [m.value.replace("\\", "") for m in visitor.app.metric][: len(wanted)] == wanted
