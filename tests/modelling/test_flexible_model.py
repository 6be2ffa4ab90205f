"""Expected values are the truth that made the rows."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from samples import hills, rows

import regression_core as rc
from regression_core.modelling import effects
from regression_core.modelling.importance import contributions

X = ["a", "b", "c", "site", "noise"]


def flexible(frame, x=X, y="y", **options):
    return rc.fit(frame, y, x, method="flexible", **options)


@pytest.fixture(scope="module")
def fit():
    return flexible(hills(2_000))


def test_it_finds_the_wave_the_pair_and_the_level_and_nothing_else(fit):
    new = hills(3_000, 1)
    found = fit.model.predict(new)
    assert (found["predicted"] - new["truth"]).std() < 0.2
    assert new["y"].between(found["lower"], found["upper"]).mean() == pytest.approx(0.95, abs=0.02)
    assert [[x.name for x in pair] for pair in effects.pairs(fit)] == [["b", "c"]]
    assert list(fit.importance.index) == [
        "a",
        fit.importance.index[1],
        fit.importance.index[2],
        "site",
        "noise",
    ]
    assert (len(fit.terms), fit.column_tests["p_value"].isna().all()) == (0, True)
    assert fit.metrics["rmse"] == pytest.approx(
        np.sqrt(np.mean((fit.model.predict(hills(2_000))["predicted"] - hills(2_000)["y"]) ** 2))
    )


def test_more_rows_than_the_sample_all_count():
    """Only with every row can the error fall below that of a fit to the 10,000 sampled."""
    new = hills(3_000, 1)
    errors = [
        (flexible(hills(count)).model.predict(new)["predicted"] - new["truth"]).std()
        for count in (10_000, 90_000)
    ]
    assert errors[1] < 0.7 * errors[0]


def test_a_y_that_multiplies_is_mostly_fitted_on_its_logarithm_and_answered_as_its_mean():
    powers, ratios = [], []
    for seed in range(5):
        frame = rows(3_000, seed).assign(y=lambda r: np.exp(r["x"] / 3 + r["w"] + 0.6 * r["z"]))
        fit, mean = flexible(frame, ["x", "w"]), np.exp(frame["x"] / 3 + frame["w"] + 0.6**2 / 2)
        powers.append(fit.mean.power)
        ratios.append((fit.model.predict(frame)["predicted"] / mean).mean())
    # y's median would be 0.84 of its mean.
    assert (np.median(powers), np.median(ratios)) == (0, pytest.approx(1, abs=0.03))


def test_a_gap_is_information_and_a_new_label_is_near_the_average():
    frame = hills(2_000)
    frame = frame.assign(
        y=frame["y"] + 4 * (frame.index % 5 == 0), noise=frame["noise"].mask(frame.index % 5 == 0)
    )
    fit = flexible(frame)
    new = {
        "a": 0,
        "b": 0,
        "c": 0,
        "noise": [0, np.nan, 0, "oops"],
        "site": ["east", "east", "south", "east"],
    }
    found = fit.model.predict(new)
    assert fit.metrics["n"] == 2_000
    assert list(found["status"]) == ["ok", "filled_in", "filled_in", "invalid"]
    assert_allclose(found["predicted"][:3], [0, 4, 1 / 3], atol=0.35)
    assert fit.model.predict(dict.fromkeys(X))["status"][0] == "missing"


def test_a_combination_that_no_row_comes_near_is_flagged():
    rng = np.random.default_rng(0)
    area = rng.uniform(30, 300, 400)
    frame = pd.DataFrame({"area": area, "rooms": area / 30 + rng.normal(0, 0.4, 400)})
    frame["y"] = np.sqrt(area) + rng.normal(size=400)
    frame.loc[:20, "rooms"] = np.nan
    model = rc.load_model(flexible(frame, ["area", "rooms"]).model.to_json())
    found = model.predict({"area": [270, 45, 45], "rooms": [9, 9, None]})
    assert list(found["status"]) == ["ok", "extrapolated", "filled_in"]
    assert set(model.predict(frame)["status"]) == {"ok", "filled_in"}


def test_far_beyond_the_data_it_goes_flat_and_says_so(fit):
    found = fit.model.predict({"a": [30, 3e9], "b": 1, "c": 1, "noise": 0, "site": "east"})
    assert set(found["status"]) == {"extrapolated"}
    assert abs(found["predicted"][0]) < 30
    assert found["predicted"][0] == found["predicted"][1]


def test_columns_that_teach_nothing_are_passed_over_and_named():
    frame = hills(1_200).assign(same=1, blank=np.nan, name=lambda r: "P" + r.index.astype(str))
    frame["street"] = "S" + (frame.index % 600).astype(str)
    fit = flexible(frame, ["a", "same", "blank", "name", "street"])
    assert fit.spec.x == ("a", "street")
    assert "“same”, “blank” and “name”" in fit.notices[0]
    assert fit.model.predict(frame[["a", "street"]])["predicted"].notna().all()


@pytest.mark.parametrize("y", ["y", "high", "third"])
def test_a_split_is_a_fresh_fit_and_a_saved_model_is_the_same(y):
    frame = hills(400).assign(
        high=lambda r: r["y"] > 0, third=lambda r: pd.qcut(r["y"], 3, list("lmh"))
    )
    frame = frame.assign(
        b=frame["b"].mask(frame.index % 9 == 0), site=frame["site"].mask(frame.index % 7 == 0)
    )
    fit = flexible(frame, y=y)
    found = rc.validate(fit, 0.3)
    fresh = flexible(frame.drop(found.test_rows), y=y).model.predict(frame.loc[found.test_rows])
    wanted = fresh["predicted"] if y == "y" else fresh.filter(like="p_").T
    assert_allclose(found.tested.expected, wanted, atol=0.02)
    assert found.test[fit.mean.LOSS] < 0.75 * found.baseline[fit.mean.LOSS]
    loaded = rc.load_model(fit.model.to_json())
    assert loaded.predict(frame).equals(fit.model.predict(frame))
    assert not rc.monitor(loaded, frame).alarm


def test_monitoring_sees_a_feed_that_is_all_filled_in_and_a_world_that_changed(fit):
    new = hills(300, 1)
    assert rc.monitor(fit.model, new.assign(a=new["a"][:15]).drop(columns="y")).broken
    assert rc.monitor(fit.model, new.assign(y=new["y"] - new["b"] * new["c"])).worse
    assert not rc.monitor(fit.model, new).alarm


@given(st.integers(6, 40), st.integers(0, 99), st.integers(-20, 20))
def test_few_rows_in_any_units_get_finite_answers_and_a_file_that_loads(count, seed, power):
    frame = rows(count, seed).assign(y=lambda r: (r["y"] - 40).round().clip(0) * 10.0**power)
    frame.loc[0, "y"] = 11 * 10.0**power
    model = rc.load_model(flexible(frame, ["x", "site", "day"], family="linear").model.to_json())
    found = model.predict(rows(20, 100))
    assert (found["lower"] >= 0).all()
    assert (found["lower"] <= found["predicted"]).all()
    assert (found["predicted"] <= found["upper"]).all()


def test_importance_is_the_rise_in_error_that_algebra_gives():
    frame = rows(5_000)
    theirs = smf.ols("y ~ x + z", frame).fit()
    error = np.mean(theirs.resid**2)
    wanted = np.sqrt(error + 2 * theirs.params[1:] ** 2 * frame[["x", "z"]].var()) - np.sqrt(error)
    assert_allclose(rc.fit(frame, "y", ["z", "x"]).importance, wanted, rtol=0.05)


def test_the_moves_are_shapley_values_and_add_up_to_the_prediction():
    frame = rows().assign(y=lambda r: 2 * r["x"] + 3 * r["z"] + r["x"] * r["z"] + r["w"])
    model = rc.fit(frame, "y", ["x", "z", "w"], interactions=[("x", "z")]).model
    x, z, w = (variable.typical for variable in model.encoding.x)
    typical, moves = contributions(model.solution, {"x": 9, "z": 2, "w": w})
    assert typical == pytest.approx(2 * x + 3 * z + x * z + w)
    assert list(moves) == pytest.approx(
        [(9 - x) * (2 + (z + 2) / 2), (2 - z) * (3 + (x + 9) / 2), 0]
    )


def test_options_that_it_chooses_itself_are_refused():
    with pytest.raises(rc.RegressionError, match="its own curves"):
        flexible(hills(50), degree={"a": 2})


def test_a_stray_far_past_the_other_rows_is_not_carried_along_their_line():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"area": np.append(random.normal(size=1_000), [8, 12])})
    frame["y"] = frame["area"].clip(upper=4.5) + random.normal(size=len(frame))
    found = flexible(frame, ["area"]).model.predict({"area": [2, 20]})["predicted"]
    assert list(found) == [pytest.approx(2, abs=0.3), pytest.approx(4.5, abs=2.5)]
