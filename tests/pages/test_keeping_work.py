"""No choice locks a page, and none is dropped without a word and an undo."""

import io

import pandas as pd
import pytest
from samples import as_file, rows
from visitor import Visitor, on_fit

import regression_core as rc
from regression_core.project.value import Split


def workbook(**sheets):
    with pd.ExcelWriter(file := io.BytesIO(), engine="xlsxwriter") as book:
        for name, frame in sheets.items():
            frame.to_excel(book, sheet_name=name, index=False)
    return file.getvalue()


def sloped(slope, count=30):
    frame = rows(count)[["x"]]
    return frame.assign(y=slope * frame["x"] + 1)


def model_file(folder, **options):
    rc.fit(rows(), "y", ["x", "site"], **options).model.save(path := folder / "model.json")
    return path.read_bytes()


def test_a_corrected_workbook_keeps_its_sheet():
    visitor = Visitor().upload(workbook(a=sloped(2), b=sloped(4)), "a.xlsx").open("receipt")
    visitor.set("Sheet", "b").upload(workbook(a=sloped(2), b=sloped(5)), "a.xlsx")
    assert visitor.go("predict").set("x", 2.0).metrics["Predicted y"] == "11"


def test_a_corrected_workbook_without_that_sheet_says_so():
    visitor = Visitor().upload(workbook(a=sloped(2), b=sloped(4)), "a.xlsx").open("receipt")
    visitor.set("Sheet", "b").upload(workbook(a=sloped(2, 20)), "a.xlsx")
    assert "dropped your choice of sheet" in visitor.text
    assert visitor.go("fit").metrics["Rows used"] == "20"
    assert visitor.click("Undo").metrics["Rows used"] == "30"


def test_a_corrected_file_keeps_its_encoding_markers_and_answers():
    def file(count):
        frame = rows(count)[["x", "y"]].round(1).set_axis(["доза", "y"], axis=1)
        frame.loc[:2, "доза"], frame.loc[3:4, "y"] = -999, 7.25
        return frame.to_csv(index=False).encode("cp1251")

    visitor = Visitor().upload(file(40)).open("receipt").set("Encoding", "cp1251")
    visitor.click("**missing").set("Also missing", ["7.25"]).upload(file(50)).go("fit")
    assert (visitor.metrics["Rows used"], visitor.widget("From (x)").value) == (
        "45 of 50",
        ["доза"],
    )


def test_the_header_line_stays_with_its_sheet():
    visitor = Visitor().upload(workbook(a=sloped(2), b=sloped(5)), "a.xlsx").open("receipt")
    assert visitor.set("Header line", 3).set("Sheet", "b").widget("Header line").value is None
    assert visitor.go("fit").metrics["Rows used"] == "30"
    assert visitor.go("upload").set("Sheet", "a").widget("Header line").value == 3


def test_a_renamed_column_is_told_and_can_be_undone():
    visitor = on_fit(rows()).set("From (x)", ["z"])
    before = visitor.metrics
    visitor.go("upload").upload(as_file(rows().rename(columns={"z": "zed"})))
    assert "Your model uses “z”" in visitor.go("fit").text
    assert visitor.click("Undo").metrics == before


def test_another_y_tells_what_it_dropped_and_can_be_undone():
    visitor = on_fit(rows()).click("Model options").set("Weights", "w").set("Logarithms", ["y"])
    before = visitor.metrics
    assert (
        "dropped the logarithm of “y” and the weights “w”" in visitor.set("Predict (y)", "z").text
    )
    assert visitor.click("Undo").metrics == before
    assert "dropped" not in visitor.text


def test_a_reference_level_that_is_filtered_out_waits_for_its_rows():
    visitor = on_fit(rows()).set("From (x)", ["site"]).set("Reference site", "west")
    visitor.go("upload").open("receipt").set("By the column", "site")
    visitor.set("Leave out these", ["west"]).go("fit")
    assert (visitor.metrics["Rows used"], "“west” of “site” does not" in visitor.text) == ("80", 1)
    assert visitor.go("upload").click("Bring all").go("fit").widget("Reference").value == "west"


@pytest.mark.parametrize(
    ("label", "value", "button"),
    [
        ("Logarithms", ["z"], "Drop the logarithm"),
        ("Model", "Median-median line", "Drop the Median"),
    ],
)
def test_a_refused_model_offers_to_drop_each_option(label, value, button):
    visitor = on_fit(rows()).set("From (x)", ["z"]).click("Model options").set(label, value)
    visitor.set("From (x)", ["x", "z"])
    assert visitor.click("Model options").app.error
    assert visitor.click(button).metrics["Rows used"] == "120"


def test_the_threshold_survives_switching_the_class_and_back():
    visitor = on_fit(rows()).set("Predict (y)", "won").go("validate").slide("Threshold", "0.20")
    visitor.go("fit").set("Class predicted", "no").set("Class predicted", "yes")
    assert visitor.go("validate").slid("Threshold") == "0.20"


def test_the_folds_and_the_accuracy_follow_the_threshold():
    visitor = on_fit(rows()).set("Predict (y)", "won").open("tabs validate", "Cross-validation")
    visitor.go("validate").slide("Threshold", "0.01")
    # So low a threshold calls every row a yes, and the folds are of one size.
    share = (rows()["won"] == "yes").mean()
    shown = visitor.app.table[1].value["Accuracy"][:10].astype(float)
    assert shown.mean() == pytest.approx(share, abs=1e-3)
    panel = visitor.go("fit").metrics
    assert [panel[label] for label in panel if label.startswith("Accuracy")] == [f"{share:.1%}"]


def test_a_refit_keeps_a_saved_models_level_and_threshold():
    saved = rc.fit(rows(), "won", "x", alpha=0.01, threshold=0.3).model.to_json()
    visitor = Visitor().go("monitor").upload(saved).upload(as_file(rows(80))).click("Refit on")
    assert visitor.go("fit").click("Model options").widget("Significance").value == 0.01
    assert visitor.go("validate").slid("Threshold") == "0.30"


def test_a_pin_that_cannot_be_fitted_blocks_nothing_and_pins_can_be_used_or_removed():
    visitor = on_fit(rows()).open("tabs validate", "Compare models")
    for x in (["site"], ["z"]):
        visitor.go("fit").set("From (x)", x).go("validate").click("Pin this")
    visitor.go("fit").set("From (x)", ["x"]).go("upload").open("receipt")
    visitor.set("By the column", "site").set("Leave out these", ["west", "east"]).go("validate")
    assert [name[:5] for name in visitor.app.table[1].value.iloc[:, 0]] == ["Now: ", "Pin 2"]
    assert "Not compared. “site” has only one value" in visitor.text
    assert [pin.x for pin in visitor.click("Unpin").project.pins] == [("z",)]
    assert visitor.click("Use").go("fit").widget("From (x)").value == ["z"]


def test_a_model_file_loads_on_upload_and_data_over_it_can_be_undone(tmp_path):
    visitor = Visitor().upload(model_file(tmp_path), "model.json")
    assert "Saved model" in visitor.go("predict").text
    assert "dropped the saved model" in visitor.go("upload").upload(as_file(sloped(2))).text
    assert "Saved model" in visitor.click("Undo").go("predict").text


def test_a_refit_on_newer_rows_can_be_undone():
    visitor = on_fit(rows()).set("From (x)", ["z"]).go("monitor").upload(as_file(rows(80)), "b.csv")
    assert visitor.click("Refit on").go("fit").metrics["Rows used"] == "80"
    assert visitor.click("Undo").metrics["Rows used"] == "120"


def test_a_refusal_names_the_file():
    assert "“bad.csv” could not be used" in Visitor().upload(b"x,y\n", "bad.csv").text


def test_a_question_about_a_scored_files_weights_can_be_answered(tmp_path):
    new = rows(40)[["x", "site"]].assign(w=[f"{i % 9 + 1},{i + 100}" for i in range(40)])
    visitor = Visitor().go("predict").upload(model_file(tmp_path, weights="w"))
    visitor.upload(as_file(new.round({"x": 0}).astype({"x": int}), sep="\t"))
    assert "Rows: " not in visitor.text
    assert "Rows: " in visitor.click("**").text


def test_any_label_can_be_left_out_and_a_mistyped_one_is_refused():
    frame = rows(900)[["x", "y"]].assign(name=[f"n{i}" for i in range(900)])
    visitor = Visitor().upload(as_file(frame)).open("receipt").set("By the column", "name")
    assert len(visitor.widget("Leave out these").options) == 900
    assert "No row has “m1”" in visitor.set("Leave out these", ["m1"]).text
    assert visitor.set("Leave out these", ["n899"]).go("fit").metrics["Rows used"] == "899"


def test_the_question_on_rows_that_belong_together_takes_a_yes_or_a_no():
    frame = rows(800)[["x", "z", "y"]].assign(school=lambda r: "S" + (r.index % 40).astype(str))
    frame["y"] += 3 * frame["z"][frame.index % 40].to_numpy()
    visitor = on_fit(frame).go("validate").click("Rows of the same school")
    assert visitor.widget("Test rows").value == Split("group", "school")
    assert visitor.go("fit").metrics["Rows used"] == "800"
    assert "belong together. The p-values" in visitor.text
    assert "Only you can tell" not in on_fit(frame).go("validate").click("No, they").text


def test_leaving_an_example_as_it_was_drops_nothing():
    visitor = Visitor().click("Income and food").go("upload").upload(as_file(rows()))
    assert (visitor.project.origin.name, "dropped" in visitor.text) == ("a.csv", False)
