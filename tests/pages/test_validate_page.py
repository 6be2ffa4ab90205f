from samples import rows
from visitor import on_fit


def alerts(visitor):
    kinds = ("success", "info", "warning", "error")
    return [element.value for kind in kinds for element in visitor.app.get(kind)]


def buttons(visitor):
    return [button.label for button in visitor.app.button if button.label != "CSV"]


def test_there_is_one_verdict_and_one_step_with_the_checks_a_click_away():
    visitor = on_fit(rows().assign(y=lambda r: r["y"] + r["x"] ** 2)).go("validate")
    assert (len(alerts(visitor)), buttons(visitor)) == (1, ["Add a curve in x"])
    assert "Straight-line relation" not in visitor.text
    assert "**Straight-line relation**: fails" in visitor.open("tabs validate", "Checks").text
    assert buttons(visitor) == ["Add a curve in x"]
    assert buttons(visitor.click("Add a curve")) == ["Make a prediction", "Undo"]


def test_the_scores_follow_the_slider_and_the_seed_and_the_verdict_stays():
    visitor = on_fit(rows(50)).go("validate")
    verdict, scores = alerts(visitor), visitor.app.table[0].value
    visitor.slide("Test share", "6%").set("Seed", 22)
    assert alerts(visitor) == verdict
    assert (scores["Test"].iloc[0], visitor.app.table[0].value["Test"].iloc[0]) == ("10", "3")
