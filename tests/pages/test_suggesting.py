import re

from samples import rows
from visitor import on_fit


def test_a_suggestion_is_used_on_the_rows_that_it_was_promised_on_and_can_be_undone():
    frame = rows(300).assign(y=lambda r: r["y"] + r["day"].dt.day_of_year / 40)
    visitor = on_fit(frame)
    line = visitor.metrics
    assert "less error" not in visitor.text
    offer = visitor.click("Find a better model").text
    assert "the latest 60 rows by day" in offer
    promised = re.search(r"the RMSE is ([\d.]+),", offer)[1]
    assert "p-values look too good" in visitor.click("Use it").text
    assert visitor.go("validate").app.table[0].value.set_index("Score")["Test"]["RMSE"] == promised
    assert "OK" not in [button.label for button in visitor.app.button]
    assert visitor.go("fit").click("Undo").metrics == line
    assert "flatter" not in visitor.text


def test_a_second_search_keeps_the_first_ones_model():
    visitor = on_fit(rows(300)[["x", "z", "y"]]).click("Find a better model").click("Use it")
    assert "A line is right." in visitor.click("Find a better model").text
    assert "A line is right." not in visitor.click("Close").text


def test_a_suggestion_that_uses_the_rows_with_gaps_keeps_its_test_rows():
    frame = rows(300)[["x", "z", "y"]]
    frame = frame.assign(
        y=frame["y"] + 5 * frame["z"] ** 2, x=frame["x"].mask(frame.index % 4 == 0)
    )
    visitor = on_fit(frame)
    before = visitor.go("validate").app.table[0].value.set_index("Score")["Test"]
    offer = visitor.go("fit").click("Find a better model").text
    after = visitor.click("Use it").go("validate").app.table[0].value.set_index("Score")
    assert int(after["Training"]["Rows"]) + int(after["Test"]["Rows"]) == 300
    assert after["Test"]["Rows"] == before["Rows"] == "45"
    assert after["Test"]["RMSE"] == re.search(r"the RMSE is ([\d.]+),", offer)[1]
