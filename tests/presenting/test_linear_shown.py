import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from oracles import ols
from samples import rows
from shown import numbers_in, rounded, stated

import regression_core as rc
from regression_core.presenting import linear, regression


def test_the_panel_and_the_summary():
    fit, theirs = rc.fit(rows(), "y", ["x", "z"], errors="classical"), ols("y ~ x + z", rows())
    wanted = {
        "R²": theirs.rsquared,
        "RMSE": np.sqrt(theirs.ssr / 120),
        "Rows used": 120,
        "Adjusted R²": theirs.rsquared_adj,
        "F": theirs.fvalue,
        "RSS": theirs.ssr,
        "MSE": theirs.ssr / 120,
        "MAE": theirs.resid.abs().mean(),
        "Residual SD": np.sqrt(theirs.scale),
        "Log-likelihood": theirs.llf,
        "AIC": theirs.aic,
        "BIC": theirs.bic,
    }
    shown = stated(regression.panel(fit) + regression.summary(fit))
    assert {label: shown[label] for label in wanted} == rounded(wanted)


def test_a_weighted_rmse_is_for_a_row_of_the_median_weight():
    frame = rows().assign(w=lambda r: 100 * r["w"])
    theirs = smf.wls("y ~ x", frame, weights=frame["w"] / frame["w"].median()).fit()
    shown = stated(regression.panel(rc.fit(frame, "y", ["x"], weights="w")))
    assert shown["RMSE (weighted)"] == rounded(np.sqrt(theirs.ssr / 120))


@pytest.mark.parametrize(
    ("log", "formula", "back", "centre"),
    [([], "y ~ x", np.asarray, "average"), (["y"], "np.log(y) ~ x", np.exp, "median")],
)
def test_a_prediction_with_its_two_intervals(log, formula, back, centre):
    model = rc.fit(rows(), "y", ["x"], log=log, errors="classical", alpha=0.1).model
    figures, sentence = linear.prediction(model, model.predict({"x": 3}).iloc[0])
    theirs = ols(formula, rows()).get_prediction(pd.DataFrame({"x": [3]}))
    (y,) = back(theirs.predicted_mean)
    (new_y,), (mean,) = (back(theirs.conf_int(obs, alpha=0.1)) for obs in (True, False))
    assert {stat.label: numbers_in(stat.value) for stat in figures} == {
        "Predicted y": rounded([y]),
        "90% range for one new y": rounded(list(new_y)),
        "90% range for the line": rounded(list(mean)),
    }
    assert numbers_in(sentence) == rounded([y, *new_y, 90])
    assert f"the {centre} y is" in sentence
