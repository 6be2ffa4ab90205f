import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from oracles import logit, parts
from samples import rows
from scipy import stats
from shown import drawn, numbers_in, rounded, tiled, titles
from sklearn import metrics
from sklearn.calibration import calibration_curve

import regression_core as rc
from regression_core.figures import classes


@pytest.fixture(scope="module")
def tested():
    """A validation, whether each test row won, and statsmodels' probability that it would."""
    frame = rows(400)
    validation = rc.validate(rc.fit(frame, "won", ["x"], threshold=0.3), 0.25)
    train, test = parts(frame, validation)
    return validation, test["won"] == "yes", logit("won ~ x", train).predict(test)


def test_the_probability_its_band_and_the_observed_shares():
    frame = rows(200)
    figure = classes.effect(rc.fit(frame, "won", ["x"], alpha=0.1), "x")
    curve, band = drawn(figure, "Fitted"), drawn(figure, "90% range")
    wanted = logit("won ~ x", frame).get_prediction(curve)
    assert_allclose(curve["y"], wanted.predicted, rtol=1e-6)
    assert_allclose(band[["lower", "upper"]], wanted.conf_int(alpha=0.1), rtol=1e-5)
    bins = frame[["x"]].assign(y=frame["won"] == "yes").groupby(pd.qcut(frame["x"], 20))
    assert_allclose(drawn(figure, "Observed share"), bins.mean())


def test_each_levels_probability_is_its_share():
    frame = rows(200)
    found = drawn(classes.effect(rc.fit(frame, "won", ["site"]), "site"), "Fitted")
    wanted = logit("won ~ site", frame).get_prediction(
        pd.DataFrame({"site": ["east", "north", "west"]})
    )
    assert_allclose(found["y"], frame["won"].eq("yes").groupby(frame["site"]).mean())
    assert_allclose(found[["lower", "upper"]], wanted.conf_int(), rtol=1e-5)


def test_each_of_several_classes_has_its_own_curve_and_bar():
    frame = rows(200)
    fit = rc.fit(frame, "grade", ["x"])
    theirs = sm.MNLogit(frame["grade"], sm.add_constant(frame["x"])).fit(disp=False)
    curves = [drawn(classes.effect(fit, "x"), grade) for grade in "ABC"]
    wanted = theirs.predict(sm.add_constant(curves[0]["x"]))
    assert_allclose([curve["y"] for curve in curves], wanted.T, rtol=1e-5)
    bars = classes.prediction(fit.model, "x", {"x": 9}, fit)
    assert_allclose(drawn(bars, "")["y"], theirs.predict([[1, 9]])[0], rtol=1e-5)
    assert numbers_in(bars.data[0].text) == rounded(100 * theirs.predict([[1, 9]])[0], 3)
    assert list(bars.layout.xaxis.ticktext) == list("ABC")
    assert bars.data[0].marker.color == (classes.BLUE, classes.BLUE, classes.GREEN)


def test_the_confusion_matrix_has_true_classes_down_and_follows_the_threshold(tested):
    validation, won, chance = tested
    figure = classes.confusion(validation)
    shades, texts = tiled(figure)
    assert_allclose(texts.astype(int), metrics.confusion_matrix(won, chance > 0.3))
    assert_allclose(shades, metrics.confusion_matrix(won, chance > 0.3, normalize="true"))
    assert titles(figure) == ("Predicted", "True won")


def test_the_roc_curve_and_the_thresholds_place_on_it(tested):
    validation, won, chance = tested
    figure, called = classes.roc(validation), chance > 0.3
    wanted = metrics.roc_curve(won, chance, drop_intermediate=False)[:2]
    assert_allclose(drawn(figure, "ROC curve").T, wanted, atol=1e-12)
    assert_allclose(drawn(figure, "Threshold 0.3"), [[called[~won].mean(), called[won].mean()]])
    assert titles(figure) == ("False alarms, of the other class", "Found (recall)")


def test_calibration_has_observed_shares_over_predicted_probabilities(tested):
    validation, won, chance = tested
    figure = classes.calibration(validation)
    share, predicted = calibration_curve(won, chance, n_bins=10, strategy="quantile")
    assert_allclose(drawn(figure, figure.data[0].name).T, [predicted, share], rtol=1e-6)
    assert titles(figure) == ("Predicted probability", "Observed share")


def test_of_several_classes_each_levels_interval_is_walds_for_its_share():
    frame = rows(300)
    figure = classes.effect(rc.fit(frame, "grade", ["site"]), "site")
    for grade in "ABC":
        share = frame["grade"].eq(grade).groupby(frame["site"]).mean().to_numpy()
        margin = stats.norm.ppf(0.975) / np.sqrt(100 * share * (1 - share))
        odds = share / (1 - share) * np.exp([-margin, margin])
        assert_allclose(drawn(figure, grade)[["lower", "upper"]].T, odds / (1 + odds), rtol=1e-5)


def test_calibration_is_of_the_modelled_class():
    frame = rows(400)
    yes, no = (
        classes.calibration(rc.validate(rc.fit(frame, "won", ["x"], reference={"won": other})))
        for other in ("no", "yes")
    )
    assert_allclose(no.data[0].x, 1 - np.array(yes.data[0].x[::-1]), rtol=1e-6)
