import numpy as np
import pandas as pd
import plotly.data
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from oracles import logit
from samples import rows
from sklearn import metrics

import regression_core as rc
from regression_core.judging import class_scores


def test_two_classes_agree_with_statsmodels():
    frame = rows(300)
    fit, theirs = rc.fit(frame, "won", ["site", "x"]), logit("won ~ site + x", frame)
    wanted = [
        theirs.params,
        theirs.bse,
        theirs.tvalues,
        theirs.pvalues,
        *theirs.conf_int().to_numpy().T,
    ]
    assert_allclose(fit.terms.T, wanted, rtol=1e-5)
    wanted = {
        "aic": theirs.aic,
        "bic": theirs.bic,
        "pseudo_r_squared": theirs.prsquared,
        "likelihood_ratio_p_value": theirs.llr_pvalue,
        "auc": metrics.roc_auc_score(frame["won"], theirs.predict()),
    }
    assert {name: fit.metrics[name] for name in wanted} == pytest.approx(wanted)
    band = theirs.get_prediction(frame).conf_int()
    ours = fit.mean.confidence_band(fit.solution, fit.encoding.design(fit.rows), 1, 0.05)
    assert_allclose(ours.T, band, rtol=1e-5)


def test_several_classes_agree_with_statsmodels():
    frame = rows(300)
    fit = rc.fit(frame, "grade", ["x", "z"])
    theirs = sm.MNLogit(frame["grade"], sm.add_constant(frame[["x", "z"]])).fit(disp=False)
    assert_allclose(fit.terms["estimate"], theirs.params.to_numpy().T.ravel(), rtol=1e-6)
    assert_allclose(fit.terms["std_error"], theirs.bse.to_numpy().T.ravel(), rtol=1e-5)
    assert_allclose(fit.model.predict(frame).filter(like="p_"), theirs.predict(), rtol=1e-6)


def test_switching_the_class_turns_the_signs_and_keeps_the_probabilities():
    frame = rows()
    yes, no = (rc.fit(frame, "won", ["x"], reference={"won": other}) for other in ("no", "yes"))
    assert_allclose(no.terms["estimate"], -yes.terms["estimate"])
    pd.testing.assert_frame_equal(no.model.predict(frame), yes.model.predict(frame))


@pytest.mark.parametrize("labels", [(False, True), (0, 1), ("no", "yes")])
def test_a_prediction_is_one_of_ys_own_labels(labels):
    frame = rows().assign(won=lambda r: np.where(r["won"] == "yes", labels[1], labels[0]))
    model = rc.fit(frame, "won", ["x"]).model
    assert model.predict({"x": [1.5, 9.5]})["predicted"].tolist() == list(labels)
    assert model.with_threshold(0.01).predict({"x": 1.5})["predicted"].tolist() == [labels[1]]


def test_a_rare_level_with_one_outcome_costs_the_others_nothing():
    frame = rows(600)
    frame.loc[:3, ["site", "won"]] = ["rare", "no"]
    fit, theirs = rc.fit(frame, "won", ["site", "x"]), logit("won ~ site + x", frame[4:])
    assert "separation" in fit.notices[0]
    assert -8 < fit.terms["estimate"]["site[rare]"] < 0
    assert np.isnan(fit.terms["p_value"]["site[rare]"])
    assert_allclose(fit.terms["statistic"].drop("site[rare]"), theirs.tvalues, atol=0.03)


def test_a_penalised_fit_does_not_depend_on_the_reference_class():
    iris = plotly.data.iris()
    x = list(iris.columns[:4])
    first, last = (
        rc.fit(iris, "species", x, reference={"species": s}) for s in ("setosa", "virginica")
    )
    assert_allclose(*(f.model.predict(iris).filter(like="p_") for f in (first, last)), atol=1e-6)
    assert first.metrics["accuracy"] > 0.95


def test_one_far_value_is_not_taken_for_separation():
    frame = rows(200)
    frame.loc[0, ["x", "won"]] = [1e5, "yes"]
    fit = rc.fit(frame, "won", ["x"])
    assert not fit.notices
    assert_allclose(fit.terms["estimate"], logit("won ~ x", frame[1:]).params, rtol=1e-5)


def test_test_scores_agree_with_scikit_learn():
    frame = rows(400)
    validation = rc.validate(rc.fit(frame, "won", ["x", "z"], threshold=0.3), 0.25, seed=3)
    test = frame.loc[validation.test_rows]
    chance, won = logit("won ~ x + z", frame.drop(test.index)).predict(test), test["won"] == "yes"
    assert won.mean() == pytest.approx(frame["won"].eq("yes").mean(), abs=0.01)
    assert validation.test["log_loss"] == pytest.approx(metrics.log_loss(won, chance))
    assert_allclose(validation.confusion, metrics.confusion_matrix(won, chance > 0.3))
    precision, recall, *_ = metrics.precision_recall_fscore_support(won, chance > 0.3, average=None)
    assert_allclose(
        class_scores.by_class(validation)[["precision", "recall"]].T, [precision, recall]
    )
    curve = class_scores.roc(validation)
    assert metrics.auc(curve["false"], curve["true"]) == pytest.approx(
        metrics.roc_auc_score(won, chance)
    )


@pytest.mark.parametrize(
    ("labels", "options", "named"),
    [
        (["a"] * 120, {}, "only one class"),
        ([f"c{i % 21}" for i in range(120)], {}, "up to 20 classes"),
        (["a", "b"] * 59 + ["a", "lone"], {}, "“lone”.*too few rows"),
        (["a", "b"] * 60, {"weights": "w"}, "weights"),
        (["a", "b"] * 60, {"family": "linear"}, "holds text"),
    ],
)
def test_hopeless_classes_are_refused_by_cause(labels, options, named):
    with pytest.raises(rc.RegressionError, match=named):
        rc.validate(rc.fit(rows().assign(kind=labels), "kind", ["x"], **options))


def test_a_fit_that_does_not_converge_says_so(monkeypatch):
    monkeypatch.setattr("regression_core.modelling.means.newton.MAX_STEPS", 2)
    with pytest.raises(rc.RegressionError, match="did not converge"):
        rc.fit(rows(), "won", ["x"])


def test_a_first_level_with_one_outcome_is_not_the_reference():
    frame = rows(600)
    frame.loc[:3, ["site", "won"]] = ["aaa", "no"]
    fit, theirs = rc.fit(frame, "won", ["site", "x"]), logit("won ~ site + x", frame[4:])
    assert "reference level of “site” is “east”" in fit.notices[0]
    assert_allclose(fit.terms["statistic"].drop("site[aaa]"), theirs.tvalues, atol=0.03)
    chosen = rc.fit(frame, "won", ["site", "x"], reference={"site": "aaa"})
    assert list(chosen.terms["p_value"].notna()) == [False] * 4 + [True]


@pytest.mark.parametrize("classes", [2, 3, 4])
def test_separated_classes_always_get_a_fit_that_tells_them_apart(classes):
    for seed in range(25):
        frame = rows(150, seed).assign(x=lambda r: np.exp(2.5 * r["z"]))
        frame["kind"] = pd.qcut(frame["z" if seed % 2 else "x"], classes, list("abcd")[:classes])
        x, degree = ("z", {"z": 3}) if seed % 2 else ("x", {})
        fit = rc.fit(frame, "kind", [x, "site", "w"], degree=degree)
        assert "separation" in " ".join(fit.notices)
        assert fit.metrics["accuracy"] > (0.9 if classes == 2 else 0.6)


def test_several_classes_are_set_against_their_shares_alone():
    frame = rows(300)
    theirs = sm.MNLogit(frame["grade"], sm.add_constant(frame["z"])).fit(disp=False)
    found = rc.fit(frame, "grade", ["z"]).metrics
    assert [found["likelihood_ratio_p_value"], found["null_bic"]] == pytest.approx(
        [theirs.llr_pvalue, 2 * np.log(300) - 2 * theirs.llnull], rel=1e-4
    )


def test_without_an_intercept_the_null_model_has_even_odds():
    wanted = 1 - logit("won ~ 0 + x", rows()).llf / (120 * np.log(0.5))
    found = rc.fit(rows(), "won", ["x"], intercept=False).metrics
    assert found["pseudo_r_squared"] == pytest.approx(wanted)


def test_tied_probabilities_count_as_halves_in_the_auc():
    won = rows()["won"] == "yes"
    wanted = metrics.roc_auc_score(won, won.groupby(rows()["site"]).transform("mean"))
    assert rc.fit(rows(), "won", ["site"]).metrics["auc"] == pytest.approx(wanted)
