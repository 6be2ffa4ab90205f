import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from samples import as_file, rows
from scipy import stats

import regression_core as rc
from regression_core.wording.monitoring import figures, verdict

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
    assert np.mean([found.alarm for found in seen]) <= 0.03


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
    assert verdict(rc.monitor(model, new.assign(x=new["x"][:30]))).tone == "bad"
    with pytest.raises(rc.RegressionError, match="now holds “Y”"):
        rc.monitor(model, new.replace({"won": {"yes": "Y"}}))


def test_the_size_of_the_weights_does_not_change_the_error_reported():
    def error(size):
        old, new = (rows(200, seed).assign(w=lambda r: size * r["w"]) for seed in (0, 1))
        found = rc.monitor(rc.fit(old, "y", X, weights="w").model, new).performance
        return found.now, found.promised

    assert error(1_000) == pytest.approx(error(1))


def test_one_far_row_neither_hides_an_alarm_nor_raises_one():
    frame = rows(51)
    model, mistyped = rc.fit(frame, "y", ["x"]).model, frame["x"].mask(frame.index == 7, 201)
    assert rc.monitor(model, frame.assign(x=mistyped, y=frame["y"] + frame["x"])).worse
    seen = rc.monitor(model, frame.assign(x=mistyped))
    assert (seen.alarm, verdict(seen).tone) == (False, "warn")
    assert "1 row alone: “Row 7”" in verdict(seen).text


def test_the_lines_uncertainty_far_out_does_not_excuse_a_curve_that_fails():
    x = np.arange(60.0)
    frame = pd.DataFrame({"x": x, "y": np.where(x < 15, x, 15 + 1.5 * (x - 15)) + rows(60)["z"]})
    assert rc.monitor(rc.fit(frame[:15], "y", ["x"], degree={"x": 2}).model, frame[15:]).worse


def test_too_few_rows_inside_the_range_are_an_alarm_at_the_same_error():
    old, new = rows(2_000), rows(2_000, 1)
    errors = np.select([new.index % 10 == 0, new.index % 10 == 1], [2.3, -2.3])
    model = rc.fit(old, "y", X).model
    seen = rc.monitor(model, new.assign(y=model.predict(new)["predicted"] + errors))
    assert (seen.performance.is_less_accurate, seen.worse) == (False, True)
    assert "Only 80% of them fall inside their 95% range" in verdict(seen).text


@pytest.mark.parametrize(
    ("damage", "told"),
    [
        (lambda r: r.assign(x=r["x"][:10]), "95% of the rows cannot be predicted.*“x” \\(190\\)"),
        (lambda r: r.assign(site=r["site"].mask(r.index > 2, "south")), "“site” \\(197\\)"),
        (lambda r: r.assign(site=r["site"].str[0].str.upper()), "100% of the rows"),
        (
            lambda r: r.assign(x=r["x"].mask(r.index % 8 == 0, 100 * r["x"])).drop(columns="y"),
            "12.5% of “x” lies far outside",
        ),
        (lambda r: r.assign(y=3 * r["y"]).rename(columns={"y": " Y"}), "Refit"),
    ],
)
def test_a_broken_feed_is_an_alarm_that_names_its_cause(damage, told):
    seen = rc.monitor(rc.fit(rows(300), "y", X).model, damage(rows(200, 1)))
    assert seen.alarm
    assert re.search(told, str(verdict(seen)))


def test_as_many_gaps_as_the_fitted_rows_had_are_no_alarm():
    old, new = (rows(300, seed).assign(x=lambda r: r["x"][:120]) for seed in (0, 1))
    assert not rc.monitor(rc.fit(old, "y", X).model, new).alarm


def test_a_y_that_cannot_be_read_is_refused_and_one_under_another_name_is_pointed_out():
    model, new = rc.fit(rows().rename(columns={"y": "charges"}), "charges", X).model, rows(50, 1)
    with pytest.raises(rc.RegressionError, match="“charges” is not a number in 50 of 50 rows"):
        rc.monitor(model, new.assign(charges="about " + new["y"].astype(str)))
    assert "If “charge” is “charges”" in rc.monitor(model, new.assign(charge=new["y"])).notices[0]


def test_inputs_are_not_called_the_same_where_none_was_compared():
    seen = rc.monitor(rc.fit(rows(), "y", ["day"]).model, rows(50, 1).drop(columns="y"))
    assert verdict(seen).title == "Nothing could be compared."


def test_a_log_models_bias_is_told_in_percent():
    frame = rows(400)
    seen = rc.monitor(rc.fit(frame, "y", X, log=["y"]).model, frame.assign(y=1.25 * frame["y"]))
    assert "y is 25% above its prediction" in verdict(seen).text
    assert {stat.label: stat.value for stat in figures(seen)}["Bias"] == "25%"


@pytest.mark.parametrize("told", [{"answers": {"x:-200": "missing"}}, {"missing": ["-200"]}])
def test_a_model_remembers_what_stood_for_missing(told):
    frame = rows(200).assign(x=lambda r: r["x"].mask(r.index % 10 == 0, -200))
    fitted = rc.fit(rc.read_table(as_file(frame), **told), "y", ["x"])
    model = rc.load_model(fitted.model.to_json())
    for count in (3, 200):  # the reader asks about -200 only in the longer file
        table = rc.read_table(as_file(frame[:count]), **model.reading({}, with_y=True))
        assert list(model.predict(table)["status"][:2]) == ["missing", "ok"]
    assert model.predict({"x": -200})["status"][0] == "missing"
    assert not rc.monitor(model, frame).alarm


@pytest.mark.parametrize("shift", [-2, 2])
def test_a_drift_is_as_large_as_the_share_of_rows_that_moved(shift):
    old = rows(600)
    new = old.assign(x=old["x"] + shift, site=old["site"].replace("east", "west"))
    drifts = rc.monitor(rc.fit(old, "y", X).model, new).drifts
    moved = stats.ks_2samp(old["x"], new["x"]).statistic
    assert moved - 0.05 <= drifts["x"].distance <= moved + 1e-12
    assert drifts["site"].distance == pytest.approx(1 / 3)


def test_the_worst_miss_comes_first():
    new = rows(200, 1)
    new.loc[[5, 9, 20], "y"] += [30, -90, 60]
    seen = rc.monitor(rc.fit(rows(), "y", X).model, new)
    assert list(seen.performance.far_misses) == [9, 20, 5]


@pytest.mark.parametrize("method", ["least_squares", "flexible"])
def test_questions_that_most_people_skip_are_no_broken_feed(method):
    def survey(seed):
        frame = rows(600, seed)[["x", "z", "y"]]
        frame.loc[frame.index % 4 > 0, ["x", "y"]] = np.nan
        return frame

    model, new = rc.fit(survey(0), "y", ["x", "z"], method=method).model, survey(1)
    assert not rc.monitor(model, new).broken
    assert rc.monitor(model, new.assign(x=new["x"][:40])).broken


def test_new_labels_are_expected_where_many_were_seen_once():
    def towns(seed):
        frame = rows(200, seed)
        return frame.assign(town=frame["site"].where(frame.index % 2 > 0, frame["x"].map(str)))

    model, new = rc.fit(towns(0), "y", ["x", "town"], method="flexible").model, towns(1)
    assert not rc.monitor(model, new).broken
    assert rc.monitor(model, new.assign(town="elsewhere")).broken


def test_wild_cells_are_to_be_checked_and_not_refitted_on():
    model, new = rc.fit(rows(400), "y", X).model, rows(200, 1)
    wild = new.assign(x=new["x"].where(new.index % 7 > 0, 900))
    assert verdict(rc.monitor(model, wild)).title == "Check the file before you refit."
    assert verdict(rc.monitor(model, new.assign(y=2 * new["y"]))).title == "Refit."


def test_no_figure_is_made_of_rounding_or_of_no_rows():
    model = rc.fit(old := rows(400), "y", X).model
    assert {stat.label: stat.value for stat in figures(rc.monitor(model, old))}["Bias"] == "0"
    assert figures(rc.monitor(model, old.assign(site="elsewhere"))) == []


@pytest.mark.parametrize("method", ["least_squares", "flexible"])
@pytest.mark.parametrize("gappy", ["y", "z"])
def test_a_models_own_file_is_no_alarm_where_its_gaps_go_with_x(method, gappy):
    x, z, noise = np.random.default_rng(0).normal(size=(3, 1_000))
    frame = pd.DataFrame({"x": x, "z": z, "y": x + z + noise})
    frame.loc[np.abs(x - 0.6) < 0.6, gappy] = np.nan
    model = rc.load_model(rc.fit(frame, "y", ["x", "z"], method=method).model.to_json())
    assert not rc.monitor(model, frame).alarm
    assert not rc.monitor(model, frame[["x", "z"]]).alarm
    assert rc.monitor(model, frame.assign(x=x + 1)).drifted == ["x"]
    assert rc.monitor(model, frame.assign(z=frame["z"].where(noise > 0.3))).broken


def test_wild_values_that_the_fitted_file_had_too_are_no_alarm():
    x, noise = np.random.default_rng(0).normal(size=(2, 1_000))
    frame = pd.DataFrame({"x": x, "y": np.where(np.abs(x) < 0.6, x + noise, np.nan)})
    model = rc.fit(frame, "y", ["x"]).model
    own = rc.monitor(model, frame)
    assert (own.drifts["x"].wild > 0.05, own.alarm) == (True, False)
    assert rc.monitor(model, pd.DataFrame({"x": np.where(noise > 1.4, 9, x)})).drifted == ["x"]
