import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from oracles import ols, parts
from samples import rows
from scipy import stats
from shown import drawn, titles
from statsmodels.stats.outliers_influence import variance_inflation_factor

import regression_core as rc
from regression_core.figures import residuals


def curved(count=120):
    return rows(count).assign(y=lambda r: r["y"] + (r["x"] - 4) ** 2)


def of_check(name, frame, x=("x", "z")):
    fit = rc.fit(frame, "y", x, errors="classical")
    return residuals.of_check(fit, rc.diagnose(fit).checks[name])


def test_residuals_against_fitted_values_with_their_lowess():
    (figure,), theirs = of_check("linearity", curved()), ols("y ~ x + z", curved())
    wanted = sm.nonparametric.lowess(theirs.resid, theirs.fittedvalues, frac=0.6, it=0)
    assert_allclose(drawn(figure, "Rows").T, [theirs.fittedvalues, theirs.resid])
    assert_allclose(drawn(figure, "Smoother"), wanted, atol=0.05)
    assert list(drawn(figure, "")["y"]) == [0, 0]
    assert titles(figure) == ("Fitted y", "Residual")


def test_the_smoother_of_many_rows_follows_the_same_curve():
    frame = curved(2_000)
    smoother = drawn(residuals.against_x(rc.fit(frame, "y", ["x"]), "x"), "Smoother")
    x, y = sm.nonparametric.lowess(ols("y ~ x", frame).resid, frame["x"], 0.6, 0, 0.1).T
    assert_allclose(smoother["y"], np.interp(smoother["x"], x, y), atol=0.3)


def test_residuals_are_weighted_and_on_the_scale_of_the_fit():
    frame = rows()
    fit = rc.fit(frame, "y", ["x", "z"], log=["y"], weights="w")
    theirs = smf.wls("np.log(y) ~ x + z", frame, weights=frame["w"]).fit()
    figure = residuals.against_fitted(fit)
    assert_allclose(drawn(figure, "Rows").T, [theirs.fittedvalues, theirs.wresid])
    assert_allclose(drawn(residuals.against_x(fit, "z"), "Rows").T, [frame["z"], theirs.wresid])
    assert titles(figure) == ("Fitted log(y)", "Residual (weighted, of log y)")


def assert_is_histogram(figure, values):
    bars = drawn(figure, "")
    counts, edges = np.histogram(values, len(bars))
    assert_allclose(bars.T, [(edges[1:] + edges[:-1]) / 2, counts])


def test_the_histogram_and_the_q_q_plot():
    (histogram, q_q), errors = of_check("normality", curved()), ols("y ~ x + z", curved()).resid
    wanted = sm.ProbPlot(errors, fit=True, a=0.5)
    assert_is_histogram(histogram, errors)
    assert_allclose(drawn(q_q, "").T, [wanted.theoretical_quantiles, wanted.sample_quantiles])
    assert_allclose(*drawn(q_q, "", 1).to_numpy().T)
    assert titles(q_q) == ("If errors were normal", "Residual, in SDs")


def test_a_thinned_q_q_plot_keeps_true_points_and_both_extremes():
    frame = curved(2_000)
    points = drawn(of_check("normality", frame)[1], "")
    ranks = np.round(stats.norm.cdf(points["x"]) * 2_000 - 0.5).astype(int)
    assert_allclose(points["y"], np.sort(stats.zscore(ols("y ~ x + z", frame).resid))[ranks])
    assert (ranks[0], ranks[-1]) == (0, 1_999)


def test_residuals_in_the_files_order_and_by_their_size():
    theirs = ols("y ~ x + z", rows())
    (in_order,) = of_check("independence", rows().drop(columns="day"))
    (by_date,), (spread,) = of_check("independence", rows()), of_check("equal_variance", rows())
    assert_allclose(drawn(by_date, "Rows")["x"], rows()["day"].astype("datetime64[ms]").astype(int))
    assert_allclose(drawn(in_order, "Rows").T, [np.arange(1, 121), theirs.resid])
    assert_allclose(drawn(spread, "Rows").T, [theirs.fittedvalues, theirs.resid.abs()])


def test_leverage_with_the_contour_of_cooks_distance():
    frame = rows()
    frame.loc[0, "x"] = 40
    (figure,), theirs = of_check("influence", frame), ols("y ~ x + z", frame).get_influence()
    wanted = [theirs.hat_matrix_diag, theirs.resid_studentized_internal]
    assert_allclose(drawn(figure, "Rows").T, wanted)
    leverage, size = drawn(figure, "Cook's distance 1").dropna().to_numpy().T
    assert_allclose(size**2 * leverage / (3 * (1 - leverage)), 1)
    assert size.min() == -size.max()


def test_the_vif_bars_stand_over_their_columns():
    frame, x = rows().assign(near=lambda r: r["x"] + r["z"] / 2), ["w", "x", "near"]
    (figure,), design = of_check("collinearity", frame, x), sm.add_constant(frame[x]).to_numpy()
    bars = dict(zip(figure.layout.xaxis.ticktext, drawn(figure, "")["y"], strict=True))
    wanted = {name: variance_inflation_factor(design, i) for i, name in enumerate(x, 1)}
    assert bars == pytest.approx(wanted)


def test_test_residuals_are_actual_less_the_training_fits_prediction():
    validation = rc.validate(rc.fit(rows(), "y", ["x"]))
    (train, test), (cloud, histogram) = (
        parts(rows(), validation),
        residuals.of_test_rows(validation),
    )
    predicted = ols("y ~ x", train).predict(test)
    assert_allclose(drawn(cloud, "Rows").T, [predicted, test["y"] - predicted])
    assert_is_histogram(histogram, test["y"] - predicted)


def test_residuals_by_their_dates():
    (figure,) = of_check("independence", rows(), ["x", "day"])
    points, frame = drawn(figure, "Rows"), rows().assign(days=lambda r: r["day"].dt.day_of_year)
    assert list(pd.to_datetime(points["x"], unit="ms")) == list(frame["day"])
    assert_allclose(points["y"], ols("y ~ x + days", frame).resid)


def test_groups_stand_in_the_order_of_their_mean_residuals():
    frame = rows().assign(shop=list("abcdefghijkl") * 10)
    fit, errors = rc.fit(frame, "y", ["x"], cluster="shop"), ols("y ~ x", frame).resid
    (figure,) = residuals.of_check(fit, rc.diagnose(fit).checks["independence"])
    ranks = errors.groupby(frame["shop"]).mean().rank()
    assert_allclose(drawn(figure, "Rows").T, [frame["shop"].map(ranks), errors])
