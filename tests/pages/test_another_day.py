"""A saved project, or a saved model beside its data, dropped on Upload."""

import json
import os
import random
from pathlib import Path

import pytest
import statsmodels.formula.api as smf
from repacking import edited
from samples import as_file, rows
from taken_away import places
from visitor import Visitor, on_fit

import regression_core as rc
from regression_core.project import archive

FIXTURE = Path(__file__).parents[1] / "fixtures" / "version_1.regression"


def at_work():
    visitor = on_fit(rows()).set("From (x)", ["x", "site"]).go("validate")
    return visitor.slide("Test share", "35%").set("Seed", 4).go("predict").set("x", 7.0)


def saved(visitor):
    return archive.packed(visitor.project, visitor.workspace.contents)


def test_a_project_restores_the_work_and_what_it_replaced_can_be_had_back():
    before = at_work()
    later = on_fit(rows(30)).go("upload").upload(saved(before), "a.regression")
    assert later.project == before.project
    assert later.metrics["R²"] == f"{smf.ols('y ~ x + site', rows()).fit().rsquared:.4g}"
    assert later.go("predict").metrics == before.metrics
    assert later.click("Undo").go("fit").metrics["Rows used"] == "30"


def test_a_version_1_project_opens_whole():
    visitor = Visitor().upload(FIXTURE.read_bytes(), FIXTURE.name)
    project, frame = (
        visitor.project,
        rows(40).drop(columns="day").round(2).assign(ratio=lambda r: r["x"] / r["w"]),
    )
    theirs = smf.ols("y ~ x + I(x**2) + site + ratio", frame.query("x >= 2").drop(7)).fit()
    assert visitor.metrics["R²"] == f"{theirs.rsquared:.4g}"
    assert (project.alpha, project.test_percent, project.seed, project.folds) == (0.1, 35, 4, 5)
    assert (project.split.column, project.pins[0].y, project.threshold("won", "yes")) == (
        "day",
        "won",
        0.3,
    )
    wanted = theirs.predict(frame[:1].assign(x=7, site="west", ratio=3.5)).iloc[0]
    assert visitor.go("predict").metrics["Predicted y"] == f"{wanted:.4g}"
    assert "b.csv" in visitor.app.expander[-1].label


def test_a_refused_project_leaves_the_earlier_work():
    visitor = at_work().go("upload")
    project = visitor.project
    assert "cut short" in visitor.upload(saved(visitor)[:-99], "a.regression").text
    assert visitor.project == project


@pytest.mark.parametrize("is_model_first", [False, True])
def test_a_model_beside_its_data_restores_fit(is_model_first):
    model = rc.fit(rows(), "won", ["z", "x"], log=["x"], alpha=0.1, threshold=0.3).model
    files = [(as_file(rows()), "a.csv"), (model.to_json(), "model.json")]
    visitor = Visitor()
    for file in reversed(files) if is_model_first else files:
        visitor.go("upload").upload(*file)
    assert visitor.widget("From (x)").value == ["z", "x"]
    project = visitor.project
    assert project.spec == rc.Spec("won", ("z", "x"), log=("x",))
    assert (project.alpha, project.threshold("won", "yes"), project.saved_model) == (0.1, 0.3, None)


def test_a_model_of_other_rows_sets_fit_up_and_still_predicts_as_it_was_saved():
    model = rc.fit(rows(50, 1), "y", ["z"]).model
    visitor = Visitor().upload(as_file(rows())).upload(model.to_json(), "model.json")
    assert "fitted on other rows" in visitor.text
    assert (visitor.widget("From (x)").value, visitor.metrics["Rows used"]) == (["z"], "120")
    assert "Fitted on 50 rows" in visitor.go("predict").text


def test_a_mutated_project_is_refused_or_works_on_every_page():
    content, chance, opened = saved(at_work()), random.Random(0), 0
    junk = [None, True, -1, 0, 2, 10**15, 1e308, "", "x", "day", "group", [], ["x"], [1], {}]

    def mutate(choices):
        holder, key = chance.choice(list(places(choices["project"])))
        holder[key] = json.loads(json.dumps(chance.choice(junk)))

    visitor = Visitor()
    for _ in range(int(os.getenv("MUTATIONS", "40"))):
        visitor.go("upload").upload(edited(content, mutate), "a.regression")
        if "could not be used" not in visitor.text:
            opened += 1
            for page in ("validate", "predict", "groups"):
                visitor.go(page)
    assert opened > 2
