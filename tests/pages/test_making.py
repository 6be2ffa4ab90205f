from datetime import date

import numpy as np
import pandas as pd
import pytest
from samples import as_file, rows
from visitor import Visitor

import regression_core as rc
from regression_core.reading.steps import Added, Stacked


def type_in(visitor, label, text):
    next(box for box in visitor.app.text_input if box.label == label).set_value(text)
    return visitor.run()


def add(visitor, name, formula):
    type_in(visitor.click("Add a column"), "Name", name)
    return type_in(visitor, "Formula", formula).click("Add it")


def with_ratio():
    visitor = add(Visitor().upload(as_file(rows())), "ratio", "z / x")
    return visitor.go("fit").set("From (x)", ["ratio"]).go("upload")


def trial():
    noise = np.random.default_rng(0).normal(size=(4, 15))
    times = {name: 9 * noise[3] + i + noise[i] for i, name in enumerate(["pre", "mid", "post"])}
    return pd.DataFrame({"patient": [f"P{i}" for i in range(15)], **times})


def test_the_preview_follows_the_formula_and_a_wrong_one_is_not_added():
    visitor = Visitor().upload(b"a,b\n1,4\n3,0\n5,2\n").click("Add a column")
    assert "no column “c”" in type_in(visitor, "Formula", "a / c").text
    assert visitor.click("Add it").project.origin.steps == ()
    type_in(visitor, "Formula", "a / b")
    assert list(visitor.app.table[0].value["new column"]) == ["0.25", "2.5"]
    assert "line 3" in visitor.text
    assert visitor.click("Add it").project.origin.steps == (Added("new column", "a / b"),)


def test_predict_asks_for_the_inputs_or_for_the_column_itself():
    frame, visitor = rows(), with_ratio().go("predict")
    line = np.polyfit(frame["z"] / frame["x"], frame["y"], 1)

    def shown():
        return float(next(iter(visitor.metrics.values())))

    assert "So ratio is 0.25" in visitor.set("z", 1.0).set("x", 4.0).text
    assert shown() == pytest.approx(np.polyval(line, 0.25), abs=0.05)
    assert "has no answer" in visitor.set("x", 0.0).text
    assert "Type a value for “x”" in visitor.set("x", None).text
    visitor.app.toggle[0].set_value(True)
    visitor.run().set("ratio", -0.5)
    assert shown() == pytest.approx(np.polyval(line, -0.5), abs=0.05)


def test_removing_a_column_says_what_it_costs_and_can_be_undone():
    visitor = add(with_ratio(), "twice", "2 * ratio")
    before = visitor.project
    visitor.click(":gray[Remove]")
    assert "“twice” is not used" in visitor.text
    assert "Your model uses “ratio”" in visitor.text
    assert visitor.click("Undo").project == before


def test_a_step_waits_through_a_file_that_lacks_its_column_and_can_be_changed():
    visitor = with_ratio().upload(as_file(rows().rename(columns={"z": "depth"})))
    assert "“ratio” is not used. There is no column “z”" in visitor.text
    type_in(visitor.click(":gray[Change]"), "Formula", "depth / x").click("Keep the change")
    assert visitor.project.origin.steps == (Added("ratio", "depth / x"),)
    assert visitor.go("fit").widget("From (x)").value == ["ratio"]


def test_rows_can_be_left_out_by_a_made_column():
    visitor = with_ratio().open("receipt").set("By the column", "ratio").set("Keep from", 0.0)
    assert visitor.go("fit").metrics["Rows used"].startswith(str(sum(rows()["z"] >= 0)))


def test_stacking_lets_go_of_the_model_of_the_earlier_rows_with_an_undo():
    visitor = Visitor().upload(as_file(trial())).go("fit").set("From (x)", ["pre", "mid"])
    before = visitor.project
    visitor.go("upload").click("Stack columns").click("Stack them")
    assert (visitor.project.spec, "was of the rows before" in visitor.text) == (None, True)
    assert visitor.click("Undo").project == before


def test_groups_offers_stacking_and_then_compares_each_subject_with_itself():
    visitor = Visitor().upload(as_file(trial())).go("groups")
    visitor.click("Stack columns").click("Stack them")
    assert visitor.project.origin.steps == (Stacked(("pre", "mid", "post"), "group", "value"),)
    assert "Repeated-measures" in visitor.text
    long = trial().melt("patient")
    (paired,), (apart,) = (
        rc.anova(long, "value", "variable", pair_by=by).p_values for by in ("patient", None)
    )
    assert float(visitor.metrics["p-value"]) == pytest.approx(paired, rel=0.02)
    assert "takes those rows to be unrelated" in visitor.set("Pair rows by", None).text
    assert float(visitor.metrics["p-value"]) == pytest.approx(apart, rel=0.02)


def test_predict_takes_a_date_and_a_label_for_what_is_made_of_them():
    visitor = add(Visitor().upload(as_file(rows())), "late", 'month(day) * (site = "east")')
    visitor.go("fit").set("From (x)", ["late", "x"]).go("predict")
    assert "So late is 3." in visitor.set("day", date(2024, 3, 9)).set("site", "east").text
    assert "So late is 0." in visitor.set("site", "west").text


def test_a_refit_on_monitor_keeps_the_made_column():
    visitor = with_ratio().go("monitor").upload(as_file(rows(seed=3)), "b.csv").click("Refit")
    assert (visitor.project.origin.name, visitor.project.spec.x) == ("b.csv", ("ratio",))
    assert visitor.project.origin.steps == (Added("ratio", "z / x"),)


def test_upload_offers_to_stack_years_and_not_other_columns():
    years = trial().set_axis(["country", "2018", "2019", "2020"], axis=1)
    assert "side by side" not in Visitor().upload(as_file(trial())).text
    visitor = Visitor().upload(as_file(years))
    assert "2018 to 2020 stand side by side" in visitor.text
    visitor.click("Stack columns").click("Stack them")
    assert ("value against" in visitor.text, "side by side" in visitor.text) == (True, False)
