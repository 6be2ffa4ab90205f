import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from samples import claims, doses
from scipy import special, stats

import regression_core as rc
from regression_core.modelling.noises import Dispersed
from regression_core.modelling.rows import Rows

RATES = {"y": "claims", "x": ["age", "zone"], "family": "poisson", "exposure": "holders"}
SHARES = {"y": "dead", "x": ["dose"], "family": "binomial", "trials": "total"}


def poisson(rows, formula="claims ~ age + zone", **how):
    return smf.glm(formula, rows, family=sm.families.Poisson(), exposure=rows["holders"]).fit(
        tol=1e-13, **how
    )


def yearly(rng, wander, family):
    link = rng.normal(0, wander, 21).cumsum()
    y = (
        rng.poisson(40 * np.exp(link))
        if family == "poisson"
        else rng.binomial(160, special.expit(link))
    )
    return pd.DataFrame({"year": np.arange(2000, 2021), "y": y, "total": 160})


@pytest.mark.parametrize(
    "options", [{"family": "poisson"}, {"family": "binomial", "trials": "total"}], ids=str
)
def test_ahead_of_a_short_series_the_range_allows_for_its_wandering(options):
    rng, inside = np.random.default_rng(0), []
    for _ in range(60):
        rows = yearly(rng, 0.15, options["family"])
        model = rc.fit(rows[:15], "y", ["year"], **options).model
        found, y = model.predict(rows), rows["y"] / (160 if "trials" in options else 1)
        inside.append(y.between(found["lower"], found["upper"])[15:].mean())
    assert 0.9 < np.mean(inside) < 0.995
    assert rc.load_model(model.to_json()).predict(rows).equals(found)
    steady = replace(model, noise=replace(model.noise, drift=None))
    assert steady.predict(rows[:15]).equals(found[:15])


def binomial(rows, **how):
    model = smf.glm("dead + I(total - dead) ~ dose", rows, family=sm.families.Binomial())
    return model.fit(tol=1e-13, **how)


def assert_terms(fit, theirs, scale=1):
    assert_allclose(np.sort(fit.terms["estimate"]), np.sort(theirs.params), rtol=1e-7)
    assert_allclose(np.sort(fit.terms["std_error"]), scale * np.sort(theirs.bse), rtol=1e-6)


@pytest.mark.parametrize(
    ("make", "options", "oracle"), [(claims, RATES, poisson), (doses, SHARES, binomial)]
)
def test_classical_figures_are_those_of_glm(make, options, oracle):
    rows = make(200, spread=0.3)
    fit, theirs = rc.fit(rows, **options, errors="classical"), oracle(rows)
    assert_terms(fit, theirs)
    wanted = {
        "deviance": theirs.deviance,
        "null_deviance": theirs.null_deviance,
        "log_likelihood": theirs.llf,
        "aic": theirs.aic,
        "bic": theirs.bic_llf,
        "dispersion": theirs.pearson_chi2 / theirs.df_resid,
        "likelihood_ratio": 2 * (theirs.llf - theirs.llnull),
    }
    assert {name: fit.metrics[name] for name in wanted} == pytest.approx(wanted)
    assert_allclose(fit.residuals, theirs.resid_pearson, atol=1e-6)
    assert_allclose(rc.diagnose(fit).rows["leverage"], theirs.get_hat_matrix_diag(), rtol=1e-5)
    found = fit.model.predict(rows)[["predicted", "mean_lower", "mean_upper"]]
    found = found.div(rows.get("holders", 1), axis=0)  # statsmodels gives the rate
    assert_allclose(found, theirs.get_prediction().summary_frame().iloc[:, [0, 2, 3]], rtol=1e-6)
    assert rc.diagnose(fit).failed[-1] == "dispersion"


def test_many_rows_start_from_a_few_and_end_at_the_same_answer():
    rows = claims(110_000)
    assert_terms(rc.fit(rows, **RATES, errors="classical"), poisson(rows))


def test_sound_counts_keep_the_textbook_and_scattered_ones_get_quasi_poisson_errors():
    assert (
        np.mean([rc.fit(claims(80, seed=s), **RATES).errors == "classical" for s in range(40)])
        > 0.8
    )
    rows = claims(60)
    rows["claims"] *= 4
    fit = rc.fit(rows, **RATES)
    assert fit.errors == "quasi"
    theirs = poisson(rows)
    assert_terms(fit, theirs, (theirs.pearson_chi2 / theirs.df_resid) ** 0.5)
    assert "times what chance alone gives" in fit.notices[0]


def test_shares_are_quasi_binomial():
    rows = doses(100, spread=0.3).eval("share = dead / total")
    theirs = smf.glm("share ~ dose", rows, family=sm.families.Binomial()).fit(scale="X2", tol=1e-13)
    assert_terms(rc.fit(rows, "share", ["dose"], family="binomial", errors="classical"), theirs)


def test_rows_that_belong_together():
    rows = claims(300, spread=0.3).assign(agent=np.arange(300) % 25)
    theirs = poisson(rows, cov_type="cluster", cov_kwds={"groups": rows["agent"]})
    assert_terms(rc.fit(rows, **RATES, cluster="agent"), theirs)


@pytest.mark.parametrize("spread", [0, 0.3, 0.7])
@pytest.mark.parametrize(("make", "options"), [(claims, RATES), (doses, SHARES)])
def test_ranges_are_whole_numbers_and_hold(make, options, spread):
    new, inside = make(2000, spread, seed=99), []
    for seed in range(8):
        found = rc.fit(make(200, spread, seed), **options).model.predict(new)
        limits = found[["lower", "upper"]].mul(new.get("total", 1), axis=0)
        assert_allclose(limits, limits.round(), atol=1e-9)
        assert (limits >= 0).all(axis=None)
        assert (limits["upper"] <= new.get("total", np.inf)).all()
        inside.append(new[options["y"]].between(*limits.round().to_numpy().T).mean())
    assert 0.94 < np.mean(inside) < 0.99


def test_the_range_is_within_one_of_the_exact_distributions():
    means, tails = np.geomspace(0.01, 1e4, 60), [[0.025], [0.975]]
    rows = Rows.without_y({"x": means})
    found = Dispersed(1, 0, None, "gamma").prediction_interval(rows, means, 0 * means, 0.05)
    assert np.abs(found - stats.poisson.ppf(tails, means)).max() <= 1
    shares, rows = np.linspace(0.01, 0.99, 60), rows.with_extra("trials", 40.0)
    found = Dispersed(1, 0, None, "beta").prediction_interval(rows, 40 * shares, 0 * means, 0.05)
    assert np.abs(found - stats.binom.ppf(tails, 40, shares)).max() <= 1


@pytest.mark.parametrize("zone", ["east", "west"])
def test_a_level_with_no_events_leaves_the_other_terms_alone(zone):
    rows = claims(200)
    rows.loc[rows["zone"] == zone, "claims"] = 0
    fit, theirs = rc.fit(rows, **RATES, errors="classical"), poisson(rows[rows["zone"] != zone])
    assert list(fit.terms.loc["age"][:2]) == pytest.approx(
        [theirs.params["age"], theirs.bse["age"]], rel=0.01
    )
    assert fit.terms["p_value"].isna().sum() == 1
    assert "separation" in fit.notices[-1]
    assert fit.model.predict({"age": 40, "zone": zone, "holders": 50})["predicted"][0] < 0.1


def test_huge_counts():
    rows = claims(100, spread=0.5)
    small = rc.fit(rows, **RATES).terms["estimate"]
    huge = rc.fit(rows.assign(claims=rows["claims"] * 1e13), **RATES)
    assert_allclose(huge.terms["estimate"] - small, [np.log(1e13), 0, 0, 0], atol=1e-7)
    assert np.isfinite(huge.model.predict(rows)[["lower", "upper"]]).all(axis=None)


def test_the_test_rows_are_scored_as_counts_against_one_rate_for_all():
    rows = claims(200, spread=0.3)
    found = rc.validate(rc.fit(rows, **RATES))
    test, train = rows.loc[found.test_rows], rows.drop(found.test_rows)
    expected = poisson(train).predict(test, exposure=test["holders"])
    alone = test["holders"] * train["claims"].sum() / train["holders"].sum()
    for scores, predicted in ((found.test, expected), (found.baseline, alone)):
        assert scores["rmse"] == pytest.approx(np.mean((test["claims"] - predicted) ** 2) ** 0.5)
    assert found.coverage > 0.85
    compared = rc.compare({"line": rc.fit(rows, "claims", RATES["x"]), "rate": found.fit})
    assert compared["cv_rmse"].idxmin() == "rate"
    assert np.isnan(compared["aic"]["rate"])


def test_a_bend_is_tested_on_the_scale_of_the_link():
    rows = claims(400)
    assert rc.diagnose(rc.fit(rows, **RATES)).failed == []
    rate = np.exp(-2 + ((rows["age"] - 45) / 25) ** 2)
    rows["claims"] = np.random.default_rng(0).poisson(rate * rows["holders"])
    assert "linearity" in rc.diagnose(rc.fit(rows, **RATES)).failed


def test_predictions_need_the_exposure_but_not_the_trials():
    model, row = rc.fit(claims(100), **RATES).model, {"age": 40, "zone": "east"}
    found = model.predict(pd.DataFrame(row | {"holders": [10, 1e6, None, -1]}))
    assert list(found["status"]) == ["ok", "ok", "missing", "invalid"]
    assert found["predicted"][1] == pytest.approx(1e5 * found["predicted"][0])
    with pytest.raises(rc.RegressionError, match="needs “holders”"):
        model.predict(row)
    found = rc.fit(doses(50), **SHARES).model.predict({"dose": [5] * 3, "total": [5, None, 500]})
    assert np.ptp(found["predicted"]) < 1e-15
    assert found["upper"].is_monotonic_decreasing


def test_x_from_a_share_and_from_a_count():
    rows = doses(60)
    start, slope = binomial(rows).params
    (answer,) = rc.solve_for_x(rc.fit(rows, **SHARES).model, 0.8).answers
    assert answer.lower < answer.x == pytest.approx((special.logit(0.8) - start) / slope)
    rows = claims(200)
    start, slope = poisson(rows, "claims ~ age").params
    (answer,) = rc.solve_for_x(rc.fit(rows, **RATES | {"x": ["age"]}).model, 150, 1000).answers
    assert answer.lower < answer.x == pytest.approx((np.log(0.15) - start) / slope)


@pytest.mark.parametrize(("make", "options"), [(claims, RATES), (doses, SHARES)])
def test_a_saved_model_predicts_and_monitors(make, options):
    model, new = rc.fit(make(300, 0.2), **options).model, make(300, 0.2, seed=5)
    loaded, y = rc.load_model(model.to_json()), options["y"]
    assert loaded.predict(new).equals(model.predict(new))
    assert not rc.monitor(loaded, new).alarm
    seen = rc.monitor(loaded, new.assign(**{y: new[y] // 2}))
    assert seen.worse
    assert np.exp(seen.performance.bias) == pytest.approx(0.5, abs=0.05)
    with pytest.raises(rc.RegressionError, match="damaged"):
        rc.load_model(re.sub(rb'"size": ?{[^}]*}', b'"size": null', model.to_json()))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"y": "age", "x": ["zone"]}, "is not a count"),
        ({"family": "binomial", "exposure": None}, "is not a share"),
        ({"family": "binomial", "exposure": None, "trials": "age"}, "not so many out of"),
        ({"family": "auto"}, "Only the poisson family"),
        ({"exposure": "zone"}, "must be numbers"),
        ({"log": ["claims"]}, "takes y as it is"),
        ({"method": "huber"}, "takes y as it is"),
    ],
)
def test_refusals(options, words):
    with pytest.raises(rc.RegressionError, match=words):
        rc.fit(claims(50), **RATES | options)


def test_rows_with_no_exposure_are_reported():
    rows = claims(50)
    rows.loc[:2, "holders"] = 0
    assert rc.fit(rows, **RATES).notices[0] == "3 rows left out, with no exposure in “holders”."


@pytest.mark.parametrize(
    ("make", "options", "x"), [(claims, RATES, "age"), (doses, SHARES, "total")]
)
def test_the_search_finds_the_model_that_made_the_rows(make, options, x):
    found = rc.suggest(rc.fit(make(200), options["y"], [x]))
    assert (found.spec.family, sorted(found.spec.x)) == (options["family"], options["x"])
    assert found.spec.size in ("holders", "total")
    assert "the overall" in rc.verdict(found.fit).text
    assert rc.suggest(found.fit).finding == "keep"


@pytest.mark.parametrize("family", ["poisson", "logistic"])
def test_columns_that_all_but_repeat_each_other_do_not_pass_for_separation(family):
    random = np.random.default_rng(0)
    x, apart = random.normal(size=(2, 300))
    counts = random.poisson(np.exp(x + 3))
    y = counts if family == "poisson" else 1 * (x + random.logistic(size=300) > 0)
    frame = pd.DataFrame({"x": x, "apart": apart, "z": x + 1e-6 * apart, "y": y})
    close, plain = (
        rc.fit(frame, "y", ["x", other], family=family, errors="classical").terms.iloc[-1]
        for other in ("z", "apart")
    )
    assert close["statistic"] == pytest.approx(plain["statistic"], rel=0.05)
