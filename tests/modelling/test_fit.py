import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from oracles import ols
from samples import rows

import regression_core as rc

MODELS = {
    "x": ({}, "y ~ x"),
    "x z": ({}, "y ~ x + z"),
    "site x": ({"reference": {"site": "west"}}, "y ~ C(site, Treatment('west')) + x"),
    "z x": ({"degree": {"x": 3}}, "y ~ z + x + I(x**2) + I(x**3)"),
    "w x": ({"log": ["y", "x"], "interactions": [("x", "w")]}, "np.log(y) ~ w * np.log(x)"),
    "site z": ({"intercept": False}, "y ~ 0 + site + z"),
    "won site": ({"interactions": [("won", "site")]}, "y ~ won * site"),
}


def assert_same_terms(fit, theirs, rtol=1e-7):
    wanted = [
        theirs.params,
        theirs.bse,
        theirs.tvalues,
        theirs.pvalues,
        *np.transpose(theirs.conf_int().values),
    ]
    assert_allclose(fit.terms.T, wanted, rtol=rtol, atol=1e-200)


@pytest.mark.parametrize("weights", [None, "precision"])
@pytest.mark.parametrize("x", MODELS)
def test_agrees_with_statsmodels(x, weights):
    (options, formula), frame = MODELS[x], rows().assign(precision=lambda r: r["w"] ** 2)
    fit = rc.fit(frame, "y", x.split(), weights=weights, errors="classical", **options)
    theirs = smf.wls(formula, frame, weights=frame[weights] if weights else 1).fit()
    assert_same_terms(fit, theirs)
    wanted = {"rss": theirs.ssr, "log_likelihood": theirs.llf, "aic": theirs.aic, "bic": theirs.bic}
    if "intercept" not in options:
        wanted |= {
            "r_squared": theirs.rsquared,
            "adj_r_squared": theirs.rsquared_adj,
            "f": theirs.fvalue,
        }
    assert {name: fit.metrics[name] for name in wanted} == pytest.approx(wanted)
    limits = theirs.get_prediction(
        frame, weights=frame[weights] if weights else None
    ).summary_frame()
    limits = limits[["mean", "obs_ci_lower", "obs_ci_upper", "mean_ci_lower", "mean_ci_upper"]]
    assert_allclose(
        fit.model.predict(frame).iloc[:, :5], np.exp(limits) if "log" in options else limits
    )


# 150,000 rows are several blocks, across whose ends Newey-West's windows must run.
@pytest.mark.parametrize(("count", "lags"), [(120, 4), (150_000, 20)])
@pytest.mark.parametrize("errors", ["hc3", "hac"])
def test_robust_errors_agree_with_statsmodels(errors, count, lags):
    frame = rows(count) if count < 1000 else rows(1500).sample(count, replace=True, random_state=0)
    how = (
        {"cov_type": "HC3"}
        if errors == "hc3"
        else {"cov_type": "HAC", "cov_kwds": {"maxlags": lags}}
    )
    theirs = smf.wls("y ~ x + z", frame, weights=frame["w"]).fit(use_t=True, **how)
    fit = rc.fit(frame, "y", ["x", "z"], weights="w", errors=errors)
    assert_same_terms(fit, theirs)
    assert fit.metrics["f"] == pytest.approx(theirs.fvalue)


def test_hubers_line_agrees_with_statsmodels_and_borrows_nothing():
    frame = rows()
    frame.loc[:5, "y"] += 40
    fit = rc.fit(frame, "y", ["x", "z"], method="huber", errors="classical")
    theirs = sm.RLM(frame["y"], sm.add_constant(frame[["x", "z"]])).fit(conv="coefs", tol=1e-12)
    assert_allclose(fit.terms[["estimate", "std_error"]].T, [theirs.params, theirs.bse], rtol=1e-5)
    assert np.isnan([fit.metrics["aic"], fit.model.predict(frame)["lower"][0]]).all()


def test_hubers_line_has_t_tests_on_the_rows_left_over():
    frame = rows()[:12]
    fit = rc.fit(frame, "y", ["x", "z"], method="huber", errors="classical")
    theirs = sm.RLM(frame["y"], sm.add_constant(frame[["x", "z"]])).fit(conv="coefs", tol=1e-12)
    tested = theirs.t_test(np.eye(3), use_t=True)
    assert tested.df_denom == 9
    assert_allclose(fit.terms["p_value"], tested.pvalue, rtol=1e-3)
    assert_allclose(fit.terms[["lower", "upper"]], tested.conf_int(), rtol=1e-3)


def test_hubers_line_through_mostly_exact_rows_is_that_line():
    frame = pd.DataFrame({"x": range(20), "y": [50, *range(3, 41, 2)]})
    assert_allclose(rc.fit(frame, "y", ["x"], method="huber").terms["estimate"], [1, 2], atol=1e-6)


@pytest.mark.parametrize(
    ("x", "sizes"),
    [
        (range(10), (3, 4, 3)),
        (range(11), (4, 3, 4)),
        ([1, 2, 3, 3, 4, 5, 6, 7, 8, 9], (4, 2, 4)),
        ([1] * 7 + [2, 3, 4], (7, 1, 2)),
    ],
)
def test_the_median_median_groups_keep_ties_together(x, sizes):
    frame = pd.DataFrame({"x": list(x), "y": np.arange(len(x)) ** 2.0})
    mx, my = frame.groupby(np.repeat([0, 1, 2], sizes)).median().to_numpy().T
    slope = (my[2] - my[0]) / (mx[2] - mx[0])
    terms = rc.fit(frame, "y", ["x"], method="median_median").terms
    assert_allclose(terms["estimate"], [np.mean(my - slope * mx), slope])
    assert terms["p_value"].isna().all()


def test_a_category_is_tested_as_a_whole():
    frame = rows()
    wanted = sm.stats.anova_lm(smf.ols("y ~ x + site", frame).fit(), typ=2).loc["site"]
    got = rc.fit(frame, "y", ["x", "site"]).column_tests.loc["site"]
    assert list(got) == pytest.approx(list(wanted[["F", "df", "PR(>F)"]]))


def test_a_high_power_far_from_zero_keeps_its_digits():
    x = np.arange(1990.0, 2021)
    fit = rc.fit(pd.DataFrame({"x": x, "y": (x - 2000) ** 4}), "y", ["x"], degree={"x": 4})
    assert_allclose(
        fit.terms["estimate"], [2000**4, -4 * 2000**3, 6 * 2000**2, -4 * 2000, 1], rtol=1e-9
    )


def test_the_square_of_a_repeated_column_is_reported_in_its_own_units():
    frame = rows().assign(f=lambda r: 1.8 * r["x"] + 32)
    fit = rc.fit(frame, "y", ["x", "f", "z"], degree={"f": 2})
    assert_same_terms(fit, smf.ols("y ~ x + I(f**2) + z", frame).fit())
    assert "“f”" in fit.notices[0]
    statuses = fit.model.predict({"x": [5, 5], "f": [41, 45], "z": [0, 0]})["status"]
    assert list(statuses) == ["ok", "extrapolated"]


@given(st.integers(0, 99), st.integers(-30, 30), st.integers(-(10**9), 10**9))
def test_units_origin_and_order_of_rows_change_no_finding(seed, power, shift):
    frame = rows(40, seed).round({"x": 0})
    moved = frame.assign(x=(frame["x"] + shift) * 2.0**power).sample(frac=1, random_state=seed)
    plain, other = (rc.fit(f, "y", ["x", "site"]).terms["statistic"][1:] for f in (frame, moved))
    assert_allclose(other, plain, rtol=1e-8)


@given(
    st.lists(st.integers(0, 3), min_size=30, max_size=30).filter(lambda w: np.count_nonzero(w) > 9)
)
def test_whole_weights_equal_repeated_rows(weights):
    frame = rows(30).assign(w=weights)
    weighted = rc.fit(frame, "y", ["x", "z"], weights="w")
    repeated = rc.fit(frame.loc[frame.index.repeat(weights)], "y", ["x", "z"])
    assert_allclose(weighted.terms["estimate"], repeated.terms["estimate"], rtol=1e-9)
    assert weighted.metrics["n"] == np.count_nonzero(weights)


def test_a_fit_neither_changes_its_data_nor_follows_later_changes():
    frame = rows()
    fit = rc.fit(frame, "y", ["x"])
    pd.testing.assert_frame_equal(frame, rows())
    frame.loc[:50, "y"] = 0.0
    assert rc.validate(fit).test == rc.validate(rc.fit(rows(), "y", ["x"])).test


def test_another_level_is_the_fit_made_at_that_level():
    frame = rows()
    moved = rc.fit(frame, "y", ["x"]).at_level(0.001)
    assert_allclose(moved.terms[["lower", "upper"]], smf.ols("y ~ x", frame).fit().conf_int(0.001))


def test_values_in_range_can_still_be_far_from_the_data():
    frame = rows().assign(z=lambda r: r["x"] + r["z"] / 5)
    model = rc.fit(frame, "y", ["x", "z"]).model
    assert list(model.predict({"x": [2, 2], "z": [2, 9]})["status"]) == ["ok", "extrapolated"]
    assert set(model.predict(frame)["status"]) == {"ok"}


@pytest.mark.parametrize(
    ("row", "status"),
    [
        ({"x": "5", "site": " NORTH ", "day": "2024-02-01"}, "ok"),
        ({"x": "five"}, "invalid"),
        ({"x": 0}, "invalid"),
        ({"x": ""}, "missing"),
        ({"day": 19_750}, "invalid"),
        ({"day": pd.Timestamp("2030-01-01", tz="UTC")}, "extrapolated"),
        ({"site": "south", "x": None}, "unknown_category"),
    ],
)
def test_a_row_says_why_it_has_no_prediction(row, status):
    model = rc.fit(rows(), "y", ["x", "site", "day"], log=["x"]).model
    found = model.predict({"x": 5, "site": "east", "day": pd.Timestamp("2024-02-01")} | row).iloc[0]
    assert (found["status"], np.isfinite(found["predicted"])) == (
        status,
        status in ("ok", "extrapolated"),
    )


@pytest.mark.parametrize(
    ("x", "options", "named"),
    [
        ([], {}, "at least one x"),
        (["x"], {"degre": 2}, "degre"),
        (["x"], {"degree": {"x": 11}}, "degree of “x”"),
        (["x"], {"log": ["z"]}, "“z” in log"),
        (["z"], {"log": ["z"]}, "“z” has no logarithm"),
        (["x"], {"weights": "z"}, "weights in “z”"),
        (["x"], {"alpha": 5}, "alpha"),
        (["x"], {"method": "huber", "errors": "hc3"}, "resists outliers"),
        (["x", "z"], {"method": "median_median"}, "one number"),
        (["site"], {"degree": {"site": 2}}, "“site” holds categories"),
        (["site"], {"reference": {"site": "south"}}, "no level “south”"),
        (["day"], {"intercept": False}, "natural zero"),
        (["x"], {"interactions": [("x", "x")]}, "pair of different"),
        (["huge"], {}, "too large"),
        (["single"], {"errors": "hc3"}, "single row"),
    ],
)
def test_what_cannot_be_fitted_is_refused_with_its_reason(x, options, named):
    frame = rows().assign(huge=lambda r: r["x"] * 1e200, single=["a"] + ["b"] * 119)
    with pytest.raises(rc.RegressionError, match=named):
        rc.fit(frame, "y", x, **options)


@pytest.mark.parametrize(
    ("levels", "count", "options", "named"),
    [
        (501, 2_000, {}, "limit is 500"),
        (400, 2_000, {"interactions": [("a", "b")]}, "1,000 terms"),
        (450, 600_000, {}, "rows times terms"),
    ],
)
def test_a_model_past_a_limit_is_refused(levels, count, options, named):
    codes = np.arange(count) % levels
    frame = pd.DataFrame({"a": codes, "b": codes[::-1], "y": np.arange(count)})
    with pytest.raises(rc.RegressionError, match=named):
        rc.fit(frame, "y", ["a", "b"], categories=["a", "b"], **options)


def test_without_an_intercept_a_category_is_still_tested_for_differences():
    frame = rows()
    wanted = sm.stats.anova_lm(smf.ols("y ~ site", frame).fit()).loc["site", "PR(>F)"]
    found = rc.fit(frame, "y", ["site"], intercept=False).column_tests
    assert found.loc["site", "p_value"] == pytest.approx(wanted)


def test_decimals_are_numbers_and_periods_are_dates():
    frame = rows().round({"x": 2})
    decimals = frame["x"].astype("float64[pyarrow]").astype(pd.ArrowDtype(pa.decimal128(9, 2)))
    other = frame.assign(x=decimals, day=frame["day"].dt.to_period("D"), notes=[[1]] * 120)
    assert_allclose(*(rc.fit(data, "y", ["x", "day"]).terms for data in (other, frame)))
    assert "x" in rc.suggest(rc.fit(other, "y", ["w"])).spec.x


@pytest.mark.parametrize("leave_out", [[999], [True, False]])
def test_rows_to_leave_out_must_be_labels_of_rows(leave_out):
    with pytest.raises(rc.RegressionError, match="index labels"):
        rc.fit(rows(), "y", ["x"], leave_out=leave_out)


def test_without_an_intercept_r_squared_is_uncentred():
    theirs, found = ols("y ~ 0 + x + z", rows()), rc.fit(rows(), "y", ["x", "z"], intercept=False)
    wanted = [theirs.rsquared, theirs.rsquared_adj]
    assert [found.metrics["r_squared"], found.metrics["adj_r_squared"]] == pytest.approx(wanted)


def test_a_new_row_without_a_weight_has_the_median_one():
    model = rc.fit(rows().assign(w=lambda r: 10 * r["w"]), "y", ["x"], weights="w").model
    given = model.predict({"x": 5, "w": 10 * rows()["w"].median()})
    pd.testing.assert_frame_equal(model.predict({"x": 5}), given)
