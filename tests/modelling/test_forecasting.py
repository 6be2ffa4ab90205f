import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from statsmodels.tsa.holtwinters import Holt

import regression_core as rc
from regression_core.export.formula import formulas
from regression_core.modelling.forecasting.smoothing import holt

BY_MONTH = np.array([-3, -4, 0, 1, 2, 5, 8, 6, 1, -3, -7, -6])


def noise(count, seed=0):
    return np.random.default_rng(seed).normal(size=count)


def monthly(count=96, seed=0, multiplies=False):
    t, dates = np.arange(count), pd.date_range("2010-01-01", periods=count, freq="MS")
    level = 100 + 2 * t
    season = BY_MONTH[t % 12] * (level / 40 if multiplies else 3)
    return pd.DataFrame({"t": dates, "y": level + season + noise(count, seed)})


def forecast_of(rows, x="t", **options):
    return rc.fit(rows, "y", x, method="forecast", **options)


def test_the_smoother_is_statsmodels_damped_holt():
    y = noise(60).cumsum()
    levels, slopes = holt(y, *np.array([[0.4], [0.1], [0.9], [0.2]]))[..., 0]
    start = {"initial_level": levels[0], "initial_trend": slopes[0]}
    theirs = Holt(y[1:], damped_trend=True, initialization_method="known", **start).fit(
        0.4, 0.1, damping_trend=0.9, optimized=False
    )
    assert levels[1:] == pytest.approx(theirs.level)
    assert slopes[1:] == pytest.approx(theirs.trend)


@pytest.mark.parametrize(
    "freq",
    [
        "MS",
        "ME",
        "BME",
        "BMS",
        "QS",
        "QE",
        "YS",
        "YE",
        "W",
        "2W",
        "4W",
        "D",
        "2D",
        "B",
        "h",
        "bh",
        "15min",
    ],
)
@settings(max_examples=8, deadline=None, derandomize=True)
@given(start=st.integers(0, 3_000), seed=st.integers(0, 99))
def test_the_next_dates_are_pandas_own_despite_gaps_repeats_and_order(freq, start, seed):
    dates = pd.date_range(pd.Timestamp("2001") + pd.Timedelta(days=start), periods=130, freq=freq)
    rows = pd.DataFrame({"t": dates[:100], "y": noise(100)})
    rows = pd.concat([rows.drop([7, 8, 40 + seed % 50]), rows[60:]]).sample(
        frac=1, random_state=seed
    )
    assert list(rc.fit(rows, "y", "t").model.forecast(30).index) == list(dates[100:])


def test_years_and_closed_sundays_are_carried_on():
    years = pd.DataFrame({"year": range(1950, 2001, 5), "y": noise(11)})
    assert list(forecast_of(years, "year").model.forecast(2).index) == [2005, 2010]
    days = pd.bdate_range("2024-01-01", periods=70, freq="C", weekmask="1111110")
    model = forecast_of(pd.DataFrame({"t": days[:60], "y": noise(60)})).model
    assert list(model.forecast(10).index) == list(days[60:])


@pytest.mark.parametrize("log", [[], ["y"]])
def test_a_season_is_the_categories_that_statsmodels_fits(log):
    rows = monthly()
    fit = rc.fit(rows, "y", "t", season="month", log=log, errors="classical")
    design = pd.get_dummies(rows["t"].dt.month, drop_first=True, dtype=float)
    design.insert(0, "t", (rows["t"] - pd.Timestamp(0)).dt.days)
    theirs = sm.OLS(np.log(rows["y"]) if log else rows["y"], sm.add_constant(design)).fit()
    assert fit.terms["estimate"].to_numpy() == pytest.approx(theirs.params.to_numpy())
    assert fit.terms["std_error"].to_numpy() == pytest.approx(theirs.bse.to_numpy())
    assert fit.terms.index[2] == "t[February]"
    assert "MONTH(A2)-1>=11" in formulas(fit.model)["y"]


@pytest.mark.parametrize("multiplies", [False, True])
def test_the_season_is_found_adding_or_multiplying(multiplies):
    rows = monthly(108, multiplies=multiplies)
    fit = forecast_of(rows[:96])
    assert [season.cycle for season in fit.encoding.seasons] == ["month"]
    assert fit.mean.power == (not multiplies)
    assert np.abs(fit.model.forecast(12)["predicted"].to_numpy() - rows["y"][96:]).max() < 6


def test_hours_and_weekdays_are_found_together():
    t = pd.date_range("2024-01-01", periods=24 * 35, freq="h")
    y = 5 * np.sin(t.hour / 24 * 2 * np.pi) - 4 * (t.day_of_week > 4) + noise(len(t))
    found = forecast_of(pd.DataFrame({"t": t, "y": y})[:-168]).model.forecast(168)
    assert np.sqrt(np.mean((found["predicted"].to_numpy() - y[-168:]) ** 2)) < 1.3


@pytest.mark.parametrize(("freq", "count"), [("MS", 80), ("W", 200)])
def test_a_random_walk_has_no_season_and_its_ranges_hold(freq, count):
    t, seasons, hits = pd.date_range("2000", periods=count + 12, freq=freq), 0, []
    for seed in range(60):
        y = noise(len(t), seed).cumsum()
        fit = forecast_of(pd.DataFrame({"t": t, "y": y})[:count])
        found, seasons = fit.model.forecast(12), seasons + len(fit.encoding.seasons)
        hits.append((found["lower"] <= y[count:]) & (y[count:] <= found["upper"]))
    assert seasons <= 3
    assert 0.92 < np.mean(hits) < 0.995


def test_it_starts_from_the_latest_level_and_its_trend_fades():
    rows = monthly().assign(y=np.where(np.arange(96) < 85, 10, 50) + noise(96))
    assert forecast_of(rows).model.forecast(1)["predicted"].item() == pytest.approx(50, abs=3)
    far = forecast_of(monthly()).model.forecast(2_400)["predicted"].to_numpy()[::12]
    assert far[1] - far[0] == pytest.approx(24, rel=0.2)
    assert far[-1] - far[-2] < 1


@pytest.mark.parametrize("copies", [1, 3])
def test_another_x_gets_its_slope_though_the_level_wanders(copies):
    rows = pd.concat([monthly().assign(y=lambda r: r["y"] + 3 * noise(96, 1).cumsum())] * copies)
    rows["price"] = 5 * noise(len(rows), 2) + np.tile(np.arange(96), copies) / 5
    rows["y"] += -400 - 2 * rows["price"] + noise(len(rows), 3)
    model = forecast_of(rows.sample(frac=1, random_state=0), ["price", "t"]).model
    low, high = model.predict({"t": ["2018-02-01"] * 2, "price": [20, 21]})["predicted"]
    assert high - low == pytest.approx(-2, abs=0.15)
    with pytest.raises(rc.RegressionError, match="only x is a date"):
        model.forecast(3)


def test_a_split_learns_from_the_earlier_rows_alone_and_is_set_beside_the_past():
    rows = monthly(120)
    found = rc.validate(forecast_of(rows), 0.2)
    alone, y = forecast_of(rows[:96]).model.forecast(24), rows["y"].to_numpy()
    assert found.tested.expected[::-1] == pytest.approx(alone["predicted"].to_numpy())
    assert {name: scores["mae"] for name, scores in found.naive.items()} == pytest.approx(
        {
            "the same as last time": np.abs(y[96:] - y[95]).mean(),
            "the same as a year ago": np.abs(y[96:] - np.tile(y[84:96], 2)).mean(),
        }
    )
    assert found.finding == "holds"


def test_a_smooth_series_is_not_said_to_miss_a_season():
    assert not rc.diagnose(forecast_of(monthly().assign(y=np.arange(96) ** 1.5))).failed


def test_folds_with_too_little_before_them_are_passed_over_for_every_model():
    fits = {"line": rc.fit(monthly(36), "y", "t"), "forecast": forecast_of(monthly(36))}
    line, forecast = (rc.cross_validate(fit)["rmse"] for fit in fits.values())
    assert (line.index[0], forecast.index[0]) == (1, 2)
    assert rc.compare(fits)["cv_rmse"].tolist() == pytest.approx([line[1:].mean(), forecast.mean()])


def test_the_model_file_predicts_the_same_and_holds_no_row():
    rows = monthly().assign(y=100 + 10 * noise(96).cumsum())
    model = forecast_of(rows).model
    assert rc.load_model(model.to_json()).forecast(30).equals(model.forecast(30))
    trend = json.loads(model.to_json())["model"]["terms"][1]["level"]
    assert sum(knot < model.encoding.time.high for knot in trend["knots"]) == 1 + 96 // 3


def test_monitoring_allows_for_the_distance_and_notices_a_break():
    rows = monthly(120).assign(y=lambda r: r["y"] + 3 * noise(120, 5).cumsum())
    model, later = forecast_of(rows[:96]).model, rows[96:]
    assert not rc.monitor(model, later).alarm
    assert rc.monitor(model, later.assign(y=later["y"] / 2)).worse


@pytest.mark.parametrize(
    ("rows", "options", "words"),
    [
        (monthly().assign(t=noise(96)), {"method": "forecast"}, "needs a date or a year"),
        (monthly(4), {"method": "forecast"}, "at least 5 periods"),
        (monthly(), {"method": "forecast", "log": "y"}, "finds its own"),
        (monthly().assign(y=["a", "b"] * 48), {"method": "forecast"}, "holds classes"),
        (monthly().assign(t=noise(96)), {"season": "month"}, "needs a date"),
        (monthly(), {"season": "hour"}, "same hour"),
        (monthly(), {"season": "decade"}, "one of"),
    ],
)
def test_what_cannot_work_is_refused(rows, options, words):
    with pytest.raises(rc.RegressionError, match=words):
        rc.fit(rows, "y", "t", **options)


@pytest.mark.parametrize("periods", [0, 1.5, 10_001])
def test_the_number_of_periods_is_checked(periods):
    with pytest.raises(rc.RegressionError, match="whole number of periods"):
        rc.fit(monthly(), "y", "t").model.forecast(periods)


def test_a_series_is_given_a_forecast_unless_the_line_is_plainly_as_good():
    def suggested(rows):
        return rc.suggest(rc.fit(rows, "y", "t")).fit.spec

    walks = [monthly().assign(y=noise(96, seed).cumsum(), z=noise(96, 99)) for seed in range(6)]
    assert {(s.method, s.x) for s in map(suggested, [monthly(), *walks])} == {("forecast", ("t",))}
    assert suggested(monthly().assign(y=np.arange(96) + noise(96))).method == "least_squares"
    driven = suggested(monthly().assign(z=noise(96, 7), y=lambda r: r["y"] + 20 * r["z"]))
    assert (driven.method, driven.x) == ("forecast", ("t", "z"))
