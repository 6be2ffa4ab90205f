import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from oracles import ols
from samples import rows
from shown import drawn, numbers_in, titles

import regression_core as rc
from regression_core.figures import monitoring


def test_then_and_now_of_labels_with_a_new_one():
    new = rows(100, 1).assign(site=["east"] * 70 + ["west"] * 20 + ["south"] * 10)
    drift = rc.monitor(rc.fit(rows(), "y", ["site"]).model, new).drifts["site"]
    figure = monitoring.then_and_now(drift, True)
    assert list(figure.layout.xaxis.ticktext) == ["east", "north", "west", "(new labels)"]
    assert_allclose(drawn(figure, "Then")["y"], [1 / 3, 1 / 3, 1 / 3, 0])
    assert_allclose(drawn(figure, "Now")["y"], [0.7, 0, 0.2, 0.1])
    assert titles(figure)[0] == "site: drifted"


def test_then_and_now_of_a_number_hold_the_rows_that_their_labels_say():
    old, new = rows().round({"x": 2}), rows(200, 1).assign(x=lambda r: r["x"] + 2)
    drift = rc.monitor(rc.fit(old, "y", ["x"]).model, new).drifts["x"]
    figure = monitoring.then_and_now(drift, False)
    cuts = [-np.inf, *numbers_in(figure.layout.xaxis.ticktext[:-1]), np.inf]
    for name, frame in ("Then", old), ("Now", new):
        wanted = pd.cut(frame["x"], cuts).value_counts(normalize=True, sort=False)
        assert_allclose(drawn(figure, name)["y"], wanted)


def test_the_error_and_the_bias_of_each_period():
    old, new = rows(), rows(120, 1)
    score, bias = monitoring.over_time(rc.monitor(rc.fit(old, "y", ["x"]).model, new))
    theirs = ols("y ~ x", old)
    errors = (new["y"] - theirs.predict(new))[new["day"].argsort()].to_numpy().reshape(12, 10)
    assert_allclose(drawn(score, "RMSE now")["y"], np.sqrt((errors**2).mean(axis=1)))
    assert_allclose(drawn(bias, "Bias now")["y"], errors.mean(axis=1))
    assert_allclose(drawn(score, "Promised")["y"], np.sqrt(theirs.scale * (1 + 2 / 120)))
    assert_allclose(drawn(bias, "Promised")["y"], 0)
    assert pd.Timestamp(drawn(bias, "Bias now")["x"][0]) == pd.Timestamp("2024-01-05 12:00")
