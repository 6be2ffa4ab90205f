import numpy as np
import pandas as pd
from oracles import ols
from samples import rows
from shown import numbers_in, rounded

import regression_core as rc
from regression_core.wording.prediction import caution, of_a_number, solved


def test_a_caution_names_only_the_column_that_is_out_of_range():
    model, (low, high) = rc.fit(rows(), "y", ["x", "z"]).model, rows()["x"].agg(["min", "max"])
    text = caution(model, {"x": 20, "z": 0}, "extrapolated").text
    assert text.startswith(f"In the data, x ran from {low:.4g} to {high:.4g}.")
    assert caution(model, {"x": 5, "z": 0}, "ok") is None


def test_a_solved_x_is_told_with_where_the_prediction_interval_meets_y():
    model = rc.fit(rows(), "y", ["x"], errors="classical").model
    x, level, lower, upper = numbers_in(solved(model, 42, rc.solve_for_x(model, 42)))
    at = ols("y ~ x", rows()).get_prediction(pd.DataFrame({"x": [x, lower, upper]})).summary_frame()
    assert [at["mean"][0], at["obs_ci_upper"][1], at["obs_ci_lower"][2]] == rounded([42] * 3)
    assert level == 95


def test_both_answers_of_a_parabola_are_told():
    frame = pd.DataFrame({"x": range(11)}).assign(y=lambda r: (r["x"] - 5) ** 2)
    model = rc.fit(frame, "y", ["x"], degree={"x": 2}, errors="classical").model
    message = solved(model, 9, rc.solve_for_x(model, 9))
    assert [numbers_in(part)[0] for part in message.text.split(" or ")] == rounded([2, 8])
    assert message.title == "The curve has two answers."


def test_a_line_less_sure_than_one_new_row_says_why():
    random, step = np.random.default_rng(1), np.arange(200)

    def told(y, at, x=step):
        model = rc.fit(pd.DataFrame({"x": x, "y": y}), "y", "x").model
        found = model.predict({"x": at}).iloc[0]
        sentence = of_a_number(model, found)[1]
        is_wider = found["mean_upper"] - found["mean_lower"] > found["upper"] - found["lower"]
        assert ("range is wider" in sentence) == is_wider
        return sentence

    noise = random.normal(size=200)
    assert "carry over" in told(100 + np.random.default_rng(0).normal(size=200).cumsum(), 0)
    x = 170 + 9 * random.normal(size=200)
    assert "a few rows sway" in told(x - 100 + 5 * noise, 190, np.append(x[:-1], 57))
    assert "wider" not in told(step + noise, 0)
