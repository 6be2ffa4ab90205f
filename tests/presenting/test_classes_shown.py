import numpy as np
import pandas as pd
import statsmodels.api as sm
from numpy.testing import assert_allclose
from oracles import logit, parts
from samples import rows
from shown import numbers_in, rounded, stated
from sklearn import metrics

import regression_core as rc
from regression_core.presenting import classes, regression


def test_the_odds_ratios_and_their_confidence_intervals():
    table, theirs = (
        regression.terms(rc.fit(rows(), "won", ["x", "z"])),
        logit("won ~ x + z", rows()),
    )
    wanted = [theirs.params, theirs.tvalues, np.exp(theirs.params)]
    assert_allclose(table[["Log odds", "z", "Odds ratio"]].T, wanted, rtol=1e-5)
    assert_allclose(table[["95% lower", "95% upper"]], np.exp(theirs.conf_int()), rtol=1e-5)


def test_the_panel_and_the_summary():
    fit, theirs = rc.fit(rows(), "won", ["x"], threshold=0.8), logit("won ~ x", rows())
    won, chance = rows()["won"] == "yes", theirs.predict()
    shown = stated(regression.panel(fit) + regression.summary(fit))
    wanted = {
        "Pseudo R²": theirs.prsquared,
        "Likelihood ratio": theirs.llr,
        "Log loss": metrics.log_loss(won, chance),
        "AUC": metrics.roc_auc_score(won, chance),
        "Log-likelihood": theirs.llf,
        "AIC": theirs.aic,
        "BIC": theirs.bic,
    }
    assert {label: shown[label] for label in wanted} == rounded(wanted)
    accuracy = 100 * metrics.accuracy_score(won, chance > 0.8)
    assert shown["Accuracy on these rows, at 0.8"] == rounded(accuracy, 3)
    guessing = max(won.mean(), 1 - won.mean())
    assert regression.scores(fit)[1].note == f"Always guessing: {100 * guessing:.3g}%"


def test_precision_and_recall_beside_those_of_guessing():
    validation = rc.validate(rc.fit(rows(300), "grade", ["x"]))
    (table,), (train, test) = classes.test_tables(validation), parts(rows(300), validation)
    theirs = sm.MNLogit(train["grade"], sm.add_constant(train["x"])).fit(disp=False)
    chances = theirs.predict(sm.add_constant(test["x"])).set_axis(list("ABC"), axis=1)
    likeliest = chances.idxmax(axis=1)
    for names, predicted in (
        (["Precision", "Recall"], likeliest),
        (["Baseline precision", "Baseline recall"], [train["grade"].mode()[0]] * len(test)),
    ):
        precision, recall, _, count = metrics.precision_recall_fscore_support(
            test["grade"], predicted, zero_division=np.nan
        )
        assert_allclose(table[[*names, "Test rows"]].T, [precision, recall, count])


def test_a_prediction_tells_the_modelled_classs_probability_even_where_it_loses():
    model = rc.fit(rows(), "won", ["x"], threshold=0.9).model
    (predicted, told), sentence = classes.prediction(model, model.predict({"x": 7}).iloc[0])
    (chance,) = 100 * logit("won ~ x", rows()).predict(pd.DataFrame({"x": [7]}))
    assert 50 < chance < 90
    assert (predicted.value, told.label) == ("no", "Probability of yes")
    assert numbers_in(f"{told.value} {sentence}") == rounded([chance, chance, 90], 3)
