import numpy as np
import pandas as pd
import pytest
from shown import drawn, numbers_in, rounded, stated

import regression_core as rc
from regression_core.export.formula import formulas
from regression_core.export.report import report
from regression_core.figures.forecast import next_periods
from regression_core.presenting import describer_of, tables
from regression_core.presenting.forecast import outlook
from regression_core.presenting.judgement import judgement_of

T = np.arange(120)
DATES = pd.date_range("2010-01-01", periods=120, freq="MS")
# July is 30 above the average and January 30 below it, and each year brings 12.
ROWS = pd.DataFrame(
    {"t": DATES, "y": T - 30 * np.cos(T * np.pi / 6) + np.random.default_rng(0).normal(0, 0.3, 120)}
)
FIT = rc.fit(ROWS.sample(frac=1, random_state=0), "y", "t", method="forecast")


def test_the_panel_and_the_sentences_give_the_level_the_trend_and_the_season():
    show = describer_of(FIT)
    first, season, error, _ = show.panel(FIT)
    assert stated([first]) == {"Next month": pytest.approx(120 - 30, abs=0.6)}
    assert (season.value, season.note) == ("By month", "Adds")
    assert numbers_in(error.value)[0] == pytest.approx(0.3, abs=0.1)
    level, seasons = show.meaning(FIT, "t")
    assert numbers_in(level)[:2] == pytest.approx([119, 131], abs=1)
    assert "July is highest" in seasons
    assert numbers_in(seasons) == pytest.approx([30, 30], abs=0.3)
    assert show.terms(FIT).iloc[:, 0].tolist() == pytest.approx(
        -30 * np.cos(T[:12] * np.pi / 6), abs=0.3
    )


def test_a_line_with_a_season_gives_its_slope_apart_from_the_season():
    fit = rc.fit(ROWS[:115], "y", "t", season="month")
    slope, season, *_ = describer_of(fit).meaning(fit, "t")
    assert numbers_in(slope)[0] == pytest.approx(12, abs=0.05)
    assert numbers_in(season) == pytest.approx([30, 30], abs=0.3)
    assert drawn(rc.chart(fit), "Line")["y"].to_numpy() == pytest.approx(fit.expected)


def test_the_charts_join_the_rows_in_order_and_fan_out_as_the_forecast_does():
    ahead = FIT.model.forecast(12)
    for chart in (rc.chart(FIT), next_periods(FIT.model, 12, {"t": ahead.index[0]}, FIT)):
        joined = drawn(chart, "Rows", 1)["y"].tolist()
        assert joined[-60:] == pytest.approx(ROWS["y"][-60:].tolist())
        assert drawn(chart, "Forecast")["y"].tolist() == pytest.approx(ahead["predicted"].tolist())
        fan = drawn(chart, "95% range")
        assert list(pd.to_datetime(fan["x"], unit="ms")) == list(ahead.index)
        assert fan["upper"].tolist() == pytest.approx(ahead["upper"].tolist())
        assert (drawn(chart, "50% range")["upper"] < fan["upper"]).all()


def test_a_missing_season_is_noticed_and_the_next_step_mends_it():
    line = rc.fit(ROWS, "y", "t")
    check = rc.diagnose(line).checks["seasonality"]
    assert (check.passed, check.season, check.size) == (False, "month", rounded(1, 3))
    mended = rc.fit(ROWS, "y", "t", **judgement_of(rc.validate(line)).remedy.spec.options())
    assert rc.diagnose(mended).checks["seasonality"].passed


def test_a_season_is_not_shown_as_mended_by_dropping_the_date():
    rows = ROWS.assign(count=T)
    before, after = (rc.validate(rc.fit(rows, "y", x), order="t") for x in ("t", "count"))
    assert "not checked for a season" in tables.before_and_after(before, after).iloc[1, -1]


def test_it_is_judged_beside_repeating_the_past():
    validation = rc.validate(FIT)
    board = tables.scoreboard(validation)
    assert list(board) == ["Training", "Test", "Last time", "A year ago"]
    assert board["A year ago"]["MAE"] == pytest.approx((12 + 24) / 2, abs=0.2)
    assert "less than that of “the same as a year ago”" in judgement_of(validation).verdict.text
    assert b"July is highest" in report(None, FIT, validation)
    with pytest.raises(rc.RegressionError, match="no formula"):
        formulas(FIT.model)


def test_the_outlook_sets_the_next_year_beside_the_last():
    sentence = outlook(FIT.model, 12, FIT)
    assert sentence.startswith("Over the next 12 months, y averages")
    _, ahead, behind, _ = numbers_in(sentence)
    assert ahead == pytest.approx(125.5, abs=1.5)
    assert behind == rounded(ROWS["y"][-12:].mean())
    assert "against" not in outlook(FIT.model, 121, FIT) + outlook(FIT.model, 12, None)
