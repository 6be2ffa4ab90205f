import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from samples import claims, doses
from shown import drawn, numbers_in, rounded, stated, titles

import regression_core as rc
from regression_core.presenting import linear
from regression_core.presenting import regression as show

RATE = {"family": "poisson", "exposure": "holders", "errors": "classical"}


def glm(formula, rows):
    return smf.glm(formula, rows, family=sm.families.Poisson(), exposure=rows["holders"]).fit()


def test_effects_read_as_times_the_rate():
    rows = claims(150)
    fit, theirs = rc.fit(rows, "claims", ["age", "zone"], **RATE), glm("claims ~ age + zone", rows)
    ratios = np.exp(theirs.conf_int().assign(ratio=theirs.params))
    low, high, ratio = ratios.loc["age"]
    sentence = show.meaning(fit, "age")[1]
    assert "times the rate" in sentence
    assert numbers_in(sentence) == rounded([1, ratio, 95, low, high])
    assert "highest" in show.meaning(fit, "zone")[0].partition("zone is north")[0]
    table = show.terms(fit).loc["age", ["95% lower", "95% upper", "Rate ratio"]]
    assert list(table) == rounded(list(ratios.loc["age"]))
    explained = 100 * (1 - theirs.deviance / theirs.null_deviance)
    assert stated(show.panel(fit))["Variation explained"] == rounded(explained, 3)


def test_charts_show_the_rate_and_a_prediction_shows_the_count():
    rows = claims(90)
    fit, (start, slope) = rc.fit(rows, "claims", ["age"], **RATE), glm("claims ~ age", rows).params
    figure, rates = show.effect_chart(fit, "age"), rows["claims"] / rows["holders"]
    assert titles(figure) == ("age", "claims per unit of holders")
    assert_allclose(drawn(figure, "Rows")["y"].sort_index(), rates, rtol=1e-5)
    line = drawn(figure, "Line")
    assert_allclose(line["y"], np.exp(start + slope * line["x"]), rtol=1e-5)
    figure = linear.prediction_chart(fit.model, "age", {"age": 30, "holders": 1000}, fit)
    assert_allclose(drawn(figure, "Rows")["y"].sort_index(), 1000 * rates, rtol=1e-5)
    assert drawn(figure, "Your prediction")["y"][0] == rounded(1000 * np.exp(start + 30 * slope))


def test_rows_are_moved_to_the_typical_row_by_their_rate_ratio():
    rows = claims(90)
    fit, theirs = rc.fit(rows, "claims", ["age", "zone"], **RATE), glm("claims ~ age + zone", rows)
    typical = rows.assign(age=fit.encoding["age"].typical)
    moved = rows["claims"] / theirs.fittedvalues * theirs.predict(typical)
    assert_allclose(drawn(show.effect_chart(fit, "zone"), "Rows")["y"].sort_index(), moved, 1e-5)


def test_a_share_reads_as_odds_and_percent():
    rows = doses(60)
    fit = rc.fit(rows, "dead", ["dose"], family="binomial", trials="total")
    theirs = smf.glm("dead + I(total - dead) ~ dose", rows, family=sm.families.Binomial()).fit()
    assert "times the odds" in (sentence := show.meaning(fit, "dose")[1])
    assert numbers_in(sentence)[1] == rounded(np.exp(theirs.params["dose"]))
    stats, _ = linear.prediction(fit.model, fit.model.predict({"dose": 4}).iloc[0])
    share = 100 * theirs.predict(rows.assign(dose=4))[0]
    assert stated(stats)["Predicted dead as a share of total"] == rounded(share, 3)


def test_a_counts_season_is_a_share_above_the_average():
    day = pd.date_range("2015", periods=40, freq="QS")
    rows = pd.DataFrame({"day": day, "calls": np.where(day.quarter == 3, 200, 100)})
    fit = rc.fit(rows, "calls", "day", family="poisson", season="quarter")
    assert "Q3 is highest, at 60% above the average" in " ".join(show.meaning(fit, "day"))
