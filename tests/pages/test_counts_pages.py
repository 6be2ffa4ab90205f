import pytest
from samples import claims, doses, rows
from visitor import on_fit

import regression_core as rc


def test_one_click_models_the_rate_and_predict_asks_for_the_exposure():
    frame = claims(90)
    visitor = on_fit(frame).set("From (x)", ["age"]).click("Model it as a rate")
    assert (visitor.widget("Model").value, visitor.widget("Per").value) == (
        "Counts or rates",
        "holders",
    )
    assert "times the rate" in visitor.text
    visitor.go("validate").go("predict").set("age", 30.0).set("holders", 1000.0)
    model = rc.fit(frame, "claims", ["age"], family="poisson", exposure="holders").model
    wanted = model.predict({"age": 30, "holders": 1000})["predicted"][0]
    assert float(visitor.metrics["Predicted claims"]) == pytest.approx(wanted, rel=1e-3)
    assert "Type a value for" in visitor.set("holders", None).text
    assert visitor.go("fit").set("Model", "Line").project.spec == rc.Spec("claims", ("age",))


def test_the_trials_are_guessed_and_a_wrong_choice_can_be_mended():
    visitor = on_fit(doses(50)).set("Model", "So many out of so many")
    assert visitor.project.spec.trials == "total"
    assert "is not a share" in visitor.set("Out of", None).text
    assert "times the odds" in visitor.set("Out of", "total").text
    visitor.go("predict").open("tabs predict", "Solve for x")
    start, slope = rc.fit(doses(50), "dead", ["dose"], family="binomial", trials="total").terms[
        "estimate"
    ]
    assert float(next(iter(visitor.metrics.values()))) == pytest.approx(-start / slope, rel=1e-3)


def test_an_ordinary_y_is_offered_neither():
    visitor = on_fit(rows()[["x", "y"]])
    assert not {"Counts or rates", "Shares"} & set(visitor.widget("Model").options)
    assert "looks like" not in visitor.text
