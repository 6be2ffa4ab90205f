import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from samples import rows

import regression_core as rc
from regression_core.wording.monitoring import verdict

X = ["x", "z", "site"]


def skewed(count, seed):
    frame, random = rows(count, seed), np.random.default_rng([seed, 1])
    labels = random.zipf(1.8, count).clip(max=12).astype(str)
    return frame.assign(y=frame["x"] + random.lognormal(size=count), site=labels)


@pytest.mark.parametrize(("make", "y"), [(rows, "y"), (skewed, "y"), (rows, "won")])
@pytest.mark.parametrize(("fitted", "new"), [(50, 20), (60, 3_000)])
def test_an_unchanged_world_seldom_raises_an_alarm(make, y, fitted, new):
    seen = [
        rc.monitor(rc.fit(make(fitted, seed), y, X).model, make(new, seed + 1000))
        for seed in range(100)
    ]
    assert np.mean([bool(found.worse or found.drifted) for found in seen]) <= 0.03


def test_the_error_bias_and_coverage_are_those_of_the_new_rows():
    old, new = rows(400), rows(200, 1).assign(y=lambda r: r["y"] + 1)
    theirs = smf.ols("y ~ x + z + site", old).fit().get_prediction(new).summary_frame()
    errors, seen = new["y"] - theirs["mean"], rc.monitor(rc.fit(old, "y", X).model, new)
    inside = new["y"].between(theirs["obs_ci_lower"], theirs["obs_ci_upper"])
    now = seen.performance
    assert [now.now, now.bias, now.coverage] == pytest.approx(
        [np.sqrt(np.mean(errors**2)), errors.mean(), inside.mean()]
    )
    assert (seen.worse, seen.drifted, now.over_time["n"].sum()) == (True, [], 200)


def test_classes_that_turned_round_are_worse():
    model, new = rc.fit(rows(400), "won", ["x"]).model, rows(200, 1)
    assert rc.monitor(model, new.assign(x=11 - new["x"])).worse


def test_drift_must_be_large_and_time_is_none():
    model, new = rc.fit(rows(5_000), "y", [*X, "day"]).model, rows(5_000, 1).drop(columns="y")
    new = new.assign(x=new["x"] + 0.5, z=new["z"] + 1, day=new["day"] + pd.Timedelta(days=5_000))
    seen = rc.monitor(model, new.assign(site=new["site"].replace("east", "south")))
    assert (seen.worse, seen.drifted) == (None, ["z", "site"])


def test_an_exact_line_is_not_worse_for_rounding():
    frame = rows().assign(y=lambda r: r["x"] / 3)
    assert rc.monitor(rc.fit(frame[:60], "y", ["x"]).model, frame[60:]).worse is False


def test_it_is_not_called_good_on_too_little():
    model, new = rc.fit(rows(), "won", ["x"]).model, rows(100, 1)
    assert verdict(rc.monitor(model, new[:2])).title == "Too few rows to say."
    assert verdict(rc.monitor(model, new.assign(x=new["x"][:30]))).tone == "warn"
    with pytest.raises(rc.RegressionError, match="now holds “Y”"):
        rc.monitor(model, new.replace({"won": {"yes": "Y"}}))


def test_the_size_of_the_weights_does_not_change_the_error_reported():
    def error(size):
        old, new = (rows(200, seed).assign(w=lambda r: size * r["w"]) for seed in (0, 1))
        return rc.monitor(rc.fit(old, "y", X, weights="w").model, new).performance.now

    assert error(1_000) == pytest.approx(error(1))
