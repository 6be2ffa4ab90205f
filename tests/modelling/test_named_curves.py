"""Named curves against SciPy's `curve_fit`, statsmodels and algebra."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from samples import CURVES, standards
from scipy import stats
from scipy.optimize import curve_fit

import regression_core as rc


@pytest.mark.parametrize("name", CURVES)
def test_weighted_estimates_errors_and_ranges_are_scipys(name):
    (curve, truth), rows = CURVES[name], standards(name)
    best, covariance = curve_fit(curve, rows.x, rows.y, truth, rows.w**-0.5, xtol=1e-14, ftol=1e-14)
    fit = rc.fit(rows, "y", ["x"], curve=name, weights="w", errors="classical")
    assert list(fit.terms["estimate"]) == pytest.approx(best, rel=1e-5)
    assert list(fit.terms["std_error"]) == pytest.approx(np.sqrt(np.diag(covariance)), rel=1e-4)
    df, rss = len(rows) - len(best), rows.w @ (rows.y - curve(rows.x, *best)) ** 2
    moves = np.array([curve(2, *(best + 1e-7 * unit)) for unit in np.eye(len(best))])
    moves = (moves - curve(2, *best)) / 1e-7
    margin = stats.t.ppf(0.975, df) * np.sqrt(moves @ covariance @ moves + rss / df / 3)
    found = fit.model.predict({"x": 2, "w": 3}).iloc[0]
    assert found["upper"] - found["predicted"] == pytest.approx(margin, rel=1e-4)
    total = rows.w @ (rows.y - np.average(rows.y, weights=rows.w)) ** 2
    f = (total - rss) / (len(best) - 1) / (rss / df)
    assert [fit.metrics[key] for key in ("r_squared", "residual_sd", "f")] == pytest.approx(
        [1 - rss / total, np.sqrt(rss / df), f]
    )
    assert not fit.loose
    assert rc.load_model(fit.model.to_json()).predict(rows).equals(fit.model.predict(rows))


@pytest.mark.parametrize("name", CURVES)
def test_any_units_give_the_same_curve(name):
    rows = standards(name)
    wanted = rc.fit(rows, "y", ["x"], curve=name).expected
    for across, up in 10 ** np.random.default_rng(0).uniform(-12, 12, (4, 2)):
        scaled = rows.assign(x=rows.x * across, y=rows.y * up)
        assert rc.fit(scaled, "y", ["x"], curve=name).expected / up == pytest.approx(wanted, 1e-5)


def test_robust_errors_and_leverage_are_those_of_the_jacobian():
    rows = standards("saturation").assign(g=lambda r: r.index % 9)
    fit = rc.fit(rows, "y", ["x"], curve="saturation", errors="hc3")
    top, half = fit.terms["estimate"]
    jacobian = np.column_stack([rows.x / (half + rows.x), -top * rows.x / (half + rows.x) ** 2])
    theirs = sm.OLS(fit.residuals, jacobian).fit()
    assert list(fit.terms["std_error"]) == pytest.approx(theirs.HC3_se, rel=1e-5)
    cooks = theirs.get_influence().cooks_distance[0]
    assert list(rc.diagnose(fit).rows["cooks_distance"]) == pytest.approx(cooks, rel=1e-4)
    grouped = rc.fit(rows, "y", ["x"], curve="saturation", cluster="g").terms["std_error"]
    by_group = theirs.get_robustcov_results("cluster", groups=rows.g)
    assert list(grouped) == pytest.approx(by_group.bse, rel=1e-5)


def test_a_split_is_fitted_to_its_training_rows_alone():
    (curve, truth), rows = CURVES["growth"], standards("growth")
    found = rc.validate(rc.fit(rows, "y", ["x"], curve="growth"), 0.3)
    test, train = rows.loc[found.test_rows], rows.drop(found.test_rows)
    misses = test.y - curve(test.x, *curve_fit(curve, train.x, train.y, truth)[0])
    assert found.test["rmse"] == pytest.approx(np.sqrt(np.mean(misses**2)), rel=1e-5)
    assert found.finding == "holds"


def test_years_count_from_the_first_and_a_start_can_be_fixed_at_zero():
    years = np.arange(1990, 2010)
    rows = pd.DataFrame({"year": years, "y": 3 * 2.0 ** (years - 1990)})
    fit = rc.fit(rows, "y", ["year"], curve="exponential")
    assert list(fit.terms["estimate"]) == pytest.approx([3, np.log(2)])
    rows = pd.DataFrame({"x": np.arange(8), "y": 5 * -np.expm1(-0.4 * np.arange(8))})
    terms = rc.fit(rows, "y", ["x"], curve="plateau", intercept=False).terms
    assert terms["estimate"].to_dict() == pytest.approx({"end": 5, "rate": 0.4})


@pytest.mark.parametrize(
    ("name", "y", "said"),
    [
        ("saturation", lambda x: 2 * x, "“top \\(Vmax\\)” and “half \\(Km\\)”.*not levelled off"),
        ("dose_response", lambda x: 9 / x, "“start”.*Measure at lower values"),
        ("growth", lambda x: 9 * (x > 5), "“rate”.*Measure in between"),
        ("plateau", lambda x: 0 * x, "not clearly better than a level line"),
    ],
)
def test_a_parameter_that_cannot_be_pinned_down_is_named_with_the_cause(name, y, said):
    x = np.repeat(np.arange(1.0, 11), 2)
    rows = pd.DataFrame({"x": x, "y": y(x) + np.resize([-0.1, 0.1], 20) + 0.01 * np.sin(x)})
    assert pd.Series(rc.fit(rows, "y", ["x"], curve=name).notices).str.contains(said).any()


def test_lack_of_fit_is_the_f_test_against_the_replicates():
    rows = standards("growth")
    wrong, right = (rc.fit(rows, "y", ["x"], curve=name) for name in ("power", "growth"))
    pure = np.sum((rows.y - rows.groupby("x").y.transform("mean")) ** 2)
    f = (right.metrics["rss"] - pure) / (10 - 3) / (pure / 20)
    checks = [rc.diagnose(fit).checks["lack_of_fit"] for fit in (wrong, right)]
    assert [check.passed for check in checks] == [False, True]
    assert checks[1].p_value == pytest.approx(stats.f.sf(f, 7, 20))
    apart = rows.assign(x=rows.x + 1e-3 * rows.index)
    fits = [rc.fit(apart, "y", ["x"], curve=name) for name in ("power", "growth")]
    assert [rc.diagnose(fit).checks["lack_of_fit"].passed for fit in fits] == [False, True]


def test_readings_are_read_off_by_the_inverse_formula_each_with_its_range():
    fit = rc.fit(standards("saturation"), "y", ["x"], curve="saturation", errors="classical")
    (top, half), y = fit.terms["estimate"], np.array([5, 0.05, 7.5, 2, 9, -1, np.nan])
    found = rc.read_off(fit.model, y)
    assert list(found["x"][:4]) == pytest.approx((half * y / (top - y))[:4])
    assert " ".join(found["status"][2:]) == "extrapolated ok unreachable unreachable missing"
    assert fit.model.predict({"x": found["lower"][0]})["upper"][0] == pytest.approx(5)
    assert fit.model.predict({"x": found["upper"][0]})["lower"][0] == pytest.approx(5)
    assert found["lower"][1] == 0
    assert fit.model.predict({"x": -1})["status"][0] == "invalid"


def test_a_row_left_out_for_its_negative_x_is_not_scored():
    rows = standards("saturation")
    rows.loc[0, "x"] = -1
    fit = rc.fit(rows, "y", ["x"], curve="saturation", leave_out=[0])
    assert rc.cross_validate(fit, 5)["n"].sum() == len(rows) - 1


@pytest.mark.parametrize(
    ("x", "options", "said"),
    [
        (["x"], {"curve": "sigmoid"}, "one of"),
        (["x", "w"], {"curve": "power"}, "one x"),
        (["x"], {"curve": "power", "log": ["y"]}, "no logarithm"),
        (["x"], {"curve": "power", "intercept": False}, "no start"),
        (["below"], {"curve": "dose_response"}, "negative in 9 rows"),
        (["few"], {"curve": "dose_response"}, "only 3 different"),
        (["day"], {"curve": "growth"}, "labels or dates"),
    ],
)
def test_refusals_say_what_is_wrong(x, options, said):
    rows = standards("power")
    rows = rows.assign(below=rows.x - 1, few=rows.index % 3, day=pd.date_range("2020", periods=30))
    with pytest.raises(rc.RegressionError, match=said):
        rc.fit(rows, "y", x, **options)


def test_a_file_whose_curve_is_not_its_specs_is_refused():
    content = rc.fit(standards("power"), "y", ["x"], curve="power").model.to_json().decode()
    with pytest.raises(rc.RegressionError, match="damaged"):
        rc.load_model(content.replace('"power"', '"saturation"', 1).encode())
