"""With no option set, 95% means 95%. Expected values are the truth that made the rows."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from samples import rows
from scipy.signal import lfilter

import regression_core as rc
from regression_core.modelling.covariances.serial import _restricted_likelihoods
from regression_core.presenting import describer_of


def fan(count, seed):
    random = np.random.default_rng(seed)
    x = random.lognormal(0, 0.6, count)
    return pd.DataFrame({"x": x, "y": 5 + 2 * x + x * random.normal(size=count)})


def walks(count, seed):
    x, y = np.random.default_rng(seed).normal(size=(2, count)).cumsum(axis=1)
    return pd.DataFrame({"day": pd.date_range("2020-01-01", periods=count), "x": x, "y": y})


def pupils(seed, schools=40, size=25):
    random = np.random.default_rng(seed)
    school = random.integers(schools, size=schools * size)
    x, shared = random.normal(size=(2, schools))[:, school]
    frame = pd.DataFrame({"school": [f"S{i}" for i in school], "x": x})
    frame["z"] = random.normal(size=len(frame))
    return frame.assign(y=x + 0.5 * shared + random.normal(size=len(frame)))


def inside(model, new):
    found = model.predict(new)
    return new[model.spec.y].between(found["lower"], found["upper"])


@pytest.mark.parametrize("count", [12, 150])
def test_sound_data_mostly_keeps_the_textbooks_figures_to_the_last_bit(count):
    kept = []
    for seed in range(100):
        frame = rows(count, seed).drop(columns="day")
        ours, textbook = (
            rc.fit(frame, "y", ["x", "z", "site"], errors=e) for e in ("auto", "classical")
        )
        kept.append(ours.terms.equals(textbook.terms) and ours.noise == textbook.noise)
        assert kept[-1] == (not ours.uncertainty.notice)
    assert np.mean(kept) >= 0.88


@given(st.integers(0, 999), st.sampled_from([fan, walks]))
def test_the_line_and_its_scores_never_change(seed, make):
    ours, textbook = (rc.fit(make(60, seed), "y", ["x"], errors=e) for e in ("auto", "classical"))
    assert ours.terms["estimate"].equals(textbook.terms["estimate"])
    assert all(ours.metrics[name] == textbook.metrics[name] for name in ("r_squared", "rmse"))
    assert ours.p_values[1] == textbook.metrics["f_p_value"]


@given(st.integers(0, 999), st.integers(-40, 40), st.sampled_from([fan, walks]))
def test_the_units_of_y_change_no_finding(seed, power, make):
    frame = make(80, seed)
    plain, other = (rc.fit(f, "y", ["x"]) for f in (frame, frame.assign(y=frame["y"] * 2.0**power)))
    assert_allclose(other.terms["p_value"], plain.terms["p_value"], rtol=1e-6)
    ends = [fit.model.predict(frame)[["lower", "upper"]] for fit in (other, plain)]
    assert_allclose(ends[0] / 2.0**power, ends[1], atol=1e-6)


@pytest.mark.parametrize("method", ["least_squares", "huber"])
def test_the_slopes_interval_holds_under_unequal_scatter(method):
    terms = pd.DataFrame(
        rc.fit(fan(200, s), "y", ["x"], method=method).terms.iloc[1] for s in range(200)
    )
    assert 0.9 <= ((terms["lower"] <= 2) & (terms["upper"] >= 2)).mean() <= 0.99


def test_with_no_far_out_row_the_automatic_errors_are_hc3():
    frame = rows(600).assign(x=lambda r: 1.0 * (r.index % 2), y=lambda r: r["z"] * (1 + 3 * r["x"]))
    fit = rc.fit(frame, "y", ["x"])
    assert fit.errors == "hc4"
    assert_allclose(fit.terms["std_error"], smf.ols("y ~ x", frame).fit(cov_type="HC3").bse)


def test_many_small_groups_of_unequal_scatter_are_seldom_called_different():
    shop = np.repeat(np.arange(25), 6)
    noise = np.random.default_rng(0).normal(size=(100, 150)) * (1 + shop / 8)
    frames = (pd.DataFrame({"shop": shop, "y": y}) for y in noise)
    fits = [rc.fit(frame, "y", ["shop"], categories=["shop"]) for frame in frames]
    assert np.mean([fit.metrics["f_p_value"] < 0.05 for fit in fits]) <= 0.1


def test_a_level_with_one_row_does_not_stop_the_automatic_errors():
    frame = fan(300, 0).assign(site=["lone"] + ["a", "b"] * 149 + ["a"])
    fit = rc.fit(frame, "y", ["x", "site"])
    assert (fit.errors, fit.terms.notna().all(axis=None)) == ("hc4", True)


@pytest.mark.parametrize(
    "options",
    [{}, {"method": "median_median"}, {"errors": "hac"}, {"weights": "x"}, {"alpha": 0.2}],
    ids=str,
)
def test_the_range_holds_in_every_third_and_survives_saving(options):
    model, new = rc.fit(fan(2_000, 0), "y", ["x"], **options).model, fan(20_000, 1)
    shares = inside(model, new).groupby(pd.qcut(new["x"], 3, labels=False)).mean()
    assert_allclose(shares, 1 - model.alpha, atol=0.6 * model.alpha)
    assert rc.load_model(model.to_json()).predict(new).equals(model.predict(new))


def test_the_range_of_a_price_leans_and_stays_above_zero():
    def prices(count, seed):
        frame = rows(count, seed)
        return frame.assign(y=frame["x"] ** 2 * np.exp(0.6 * frame["z"]))

    new = prices(20_000, 1)
    found = rc.fit(prices(1_500, 0), "y", ["x"]).model.predict(new)
    assert found["lower"].min() >= 0
    assert_allclose(
        [(new["y"] < found["lower"]).mean(), (new["y"] > found["upper"]).mean()], 0.025, atol=0.015
    )


def test_solving_for_x_inverts_a_range_that_follows_the_data():
    model = rc.fit(fan(500, 0), "y", ["x"]).model
    (answer,) = rc.solve_for_x(model, 7).answers
    found = model.predict({"x": [answer.x, answer.lower]})
    assert [found["predicted"][0], found["upper"][1]] == pytest.approx([7, 7])


@pytest.mark.parametrize(
    "arranged",
    [lambda f: f.sample(frac=1, random_state=0), lambda f: f.drop(columns="day")],
    ids=["shuffled, with a date", "in order, with none"],
)
def test_unrelated_walks_are_seldom_called_related(arranged):
    found = [rc.fit(arranged(walks(100, seed)), "y", ["x"]).p_values for seed in range(100)]
    ours, textbook = np.mean(np.array(found) < 0.05, axis=0)
    assert (ours <= 0.1, textbook > 0.6) == (True, True)


def test_the_serial_error_is_near_the_true_one_of_an_ar1_process():
    count, rho = 400, 0.6
    design = sm.add_constant(np.arange(count))
    lags = np.abs(np.subtract.outer(np.arange(count), np.arange(count)))
    slope = np.linalg.pinv(design)[1]
    truth = np.sqrt(slope @ (rho**lags / (1 - rho**2)) @ slope)
    series = lfilter([1], [1, -rho], np.random.default_rng(0).normal(size=(40, count)))
    fits = [rc.fit(walks(count, 0).assign(y=y), "y", ["day"]) for y in series]
    assert np.mean([f.terms["std_error"].iloc[1] for f in fits]) == pytest.approx(truth, rel=0.15)


def test_a_file_sorted_by_y_or_by_a_group_is_no_series():
    frame = rows(300).drop(columns="day").assign(y=lambda r: r["y"] + 9 * r["site"].eq("west"))
    for order in (["y"], ["site"], ["site", "y"], ["x"]):
        assert rc.fit(frame.sort_values(order), "y", ["z"]).errors != "serial"


def test_on_a_date_the_range_widens_with_the_distance_and_holds_the_future():
    hits = []
    for seed in range(60):
        frame = walks(120, seed)
        model = rc.load_model(rc.fit(frame[:100], "y", ["day"]).model.to_json())
        found = model.predict(frame[100:])
        assert (found["upper"] - found["lower"]).is_monotonic_increasing
        hits.append(inside(model, frame[100:]).mean())
    assert np.mean(hits) >= 0.92


@pytest.mark.parametrize("weights", [None, "w"])
def test_clustered_errors_agree_with_statsmodels(weights):
    frame = pupils(0).assign(w=lambda r: 1 + r.index % 3)
    groups = {"groups": pd.factorize(frame["school"])[0]}
    theirs = smf.wls("y ~ x + z", frame, weights=frame[weights] if weights else 1)
    theirs = theirs.fit(cov_type="cluster", cov_kwds=groups, use_t=True)
    fit = rc.fit(frame, "y", ["x", "z"], cluster="school", weights=weights)
    assert_allclose(fit.terms[["std_error", "p_value"]].T, [theirs.bse, theirs.pvalues])


def test_clustered_errors_of_two_classes_agree_with_statsmodels():
    frame = pupils(0).assign(y=lambda r: 1 * (r["y"] > 0))
    groups = {"groups": pd.factorize(frame["school"])[0]}
    theirs = smf.logit("y ~ x + z", frame).fit(cov_type="cluster", cov_kwds=groups, disp=False)
    fit = rc.fit(frame, "y", ["x", "z"], cluster="school")
    assert_allclose(fit.terms["std_error"], theirs.bse, rtol=1e-5)
    assert describer_of(fit).panel(fit)[0].label == "p-value (Wald test)"


def test_a_term_of_the_groups_own_is_not_called_certain():
    frame = pupils(0, schools=6)
    ours, textbook = (
        rc.fit(frame, "y", ["school"], cluster=c, errors=e)
        for c, e in [("school", "auto"), (None, "classical")]
    )
    assert_allclose(ours.terms["std_error"], textbook.terms["std_error"])


def test_the_check_finds_the_groups_and_its_remedy_allows_for_them():
    frame = pupils(0).assign(sex=lambda r: r.index % 2, room=lambda r: r.index % 30)
    fit = rc.fit(frame, "y", ["x"])
    check = rc.diagnose(fit).checks["independence"]
    (remedy,) = check.remedies(fit)
    assert (check.is_alarm, remedy.spec.cluster) == (True, "school")
    grouped = rc.fit(frame, "y", ["x"], cluster="school")
    assert not rc.diagnose(grouped).checks["independence"].is_alarm
    tested = frame.index.isin(rc.validate(grouped).test_rows)
    assert not set(frame["school"][tested]) & set(frame["school"][~tested])


def test_the_panel_sets_the_textbooks_p_value_under_ours_and_a_notice_says_why():
    frame = fan(100, 3)
    fit, theirs = rc.fit(frame, "y", ["x"]), smf.ols("y ~ x", frame).fit()
    assert describer_of(fit).panel(fit)[0].note == f"Textbook: {theirs.f_pvalue:.2e}"
    assert "scatter is wider" in fit.notices[-1]
    assert not rc.fit(frame, "y", ["x"], errors="classical").notices


def test_many_groups_slopes_are_all_drawn_and_told_by_their_average():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"days": np.tile(np.arange(8), 12), "who": np.repeat(list("abcdefghijkl"), 8)}
    )
    frame["y"] = np.repeat(random.normal(10, 6, 12), 8) * frame["days"] + random.normal(size=96)
    slopes = frame.groupby("who").apply(lambda own: np.polyfit(own["days"], own["y"], 1)[0])
    lower, upper = sm.stats.DescrStatsW(slopes).tconfint_mean()
    fit = rc.fit(frame, "y", ["days", "who"], interactions=[("days", "who")])
    show = describer_of(fit)
    told = (
        f"a rise of {slopes.mean():.4g} in y (95% interval {lower:.4g} to {upper:.4g}), on average"
    )
    assert told in show.meaning(fit, "days")[0]
    traces = {trace.name: trace for trace in show.effect_chart(fit, "days").data}
    assert np.isnan(traces["Each who"].y).sum() == 12
    assert np.polyfit(traces["Their average"].x, traces["Their average"].y, 1)[0] == pytest.approx(
        slopes.mean()
    )


def dated(y):
    return pd.DataFrame({"month": pd.date_range("2020-01-01", periods=len(y), freq="MS"), "y": y})


@pytest.mark.parametrize("count", [8, 14, 24])
def test_a_short_series_allows_for_a_drift_that_it_is_too_short_to_show(count):
    random, ours, textbook = np.random.default_rng(count), [], []
    for _ in range(80):
        slopes, noise = random.normal(size=(2, count + 4))
        frame = dated((slopes.cumsum() * (8 / count) ** 1.5).cumsum() + 2 * noise)
        if (fit := rc.fit(frame[:count], "y", ["month"])).errors != "serial":
            ours.append(inside(rc.load_model(fit.model.to_json()), frame[count:]).mean())
            plain = rc.fit(frame[:count], "y", ["month"], errors="classical").model
            textbook.append(inside(plain, frame[count:]).mean())
    assert np.mean(textbook) < 0.89 < 0.91 < np.mean(ours) < 0.99


def test_among_its_own_dates_a_short_sound_series_keeps_the_textbooks_range():
    frame = dated(np.arange(15) + np.resize([1.0, -1, 0.5, -0.3], 15))
    fit, days = rc.fit(frame, "y", ["month"]), (frame["month"] - frame["month"][0]).dt.days
    theirs = sm.OLS(frame["y"], sm.add_constant(days)).fit().get_prediction().conf_int(obs=True)
    assert_allclose(fit.model.predict(frame)[["lower", "upper"]], theirs)
    assert "could hide a drift" in fit.notices[-1]


def test_a_few_years_of_many_rows_each_are_no_short_series():
    frame = rows(5_000).drop(columns="day").assign(year=lambda r: 2010 + r.index % 6)
    assert not rc.fit(frame, "y", ["x", "z", "site", "year"]).notices


@pytest.mark.parametrize(
    ("options", "covered"),
    [
        ({}, 12),
        ({"method": "forecast"}, 12),
        ({"family": "poisson"}, 12),
        ({"degree": {"month": 2}}, 0),
        ({"errors": "classical"}, 0),
    ],
    ids=str,
)
def test_the_next_dates_are_no_extrapolation_for_half_the_span(options, covered):
    frame = dated(np.random.default_rng(0).poisson(50 + np.arange(24)))
    model = rc.fit(frame, "y", ["month"], **options).model
    assert list(model.forecast(14)["status"]) == ["ok"] * covered + ["extrapolated"] * (
        14 - covered
    )
    assert model.predict({"month": "2019-12-01"})["status"][0] == "extrapolated"


@pytest.mark.parametrize("terms", [2, 17])
def test_the_restricted_likelihood_is_that_of_the_contrasts_by_either_route(terms):
    random = np.random.default_rng(0)
    basis, spectra = np.linalg.qr(random.normal(size=(24, 24)))[0], random.uniform(0.2, 3, (4, 24))
    contrasts, errors, df = basis[terms:], np.eye(24 - terms)[0], 24 - terms
    covariances = [contrasts * own @ contrasts.T for own in spectra]
    wanted = [
        -(np.linalg.slogdet(own)[1] + df * np.log(errors @ np.linalg.solve(own, errors))) / 2
        for own in covariances
    ]
    assert_allclose(_restricted_likelihoods(spectra, basis[: terms + 1]), wanted)
