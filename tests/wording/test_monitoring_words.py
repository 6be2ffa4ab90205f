import numpy as np
from oracles import logit, ols
from samples import rows
from shown import numbers_in, rounded, stated
from sklearn import metrics

import regression_core as rc
from regression_core.wording.monitoring import figures, verdict


def test_the_figures_and_the_verdict_of_rows_that_fell():
    old, new = rows(), rows(200, 1).assign(y=lambda r: r["y"] - 2)
    seen = rc.monitor(rc.fit(old, "y", ["x"], errors="classical").model, new)
    theirs = ols("y ~ x", old)
    found = theirs.get_prediction(new).summary_frame()
    now = metrics.root_mean_squared_error(new["y"], found["mean"])
    promised, bias = np.sqrt(theirs.scale * (1 + 2 / 120)), (new["y"] - found["mean"]).mean()
    inside = 100 * new["y"].between(found["obs_ci_lower"], found["obs_ci_upper"]).mean()
    outside = 100 - 100 * new["x"].between(*old["x"].agg(["min", "max"])).mean()
    assert stated(figures(seen)) == rounded(
        {
            "RMSE now": now,
            "RMSE promised": promised,
            "Bias": bias,
            "Inside the 95% range": inside,
            "Rows that extrapolate": outside,
        }
    )
    assert numbers_in(verdict(seen)) == rounded([200, now, promised, -bias, inside, 95])
    assert "below its prediction" in verdict(seen).text


def test_the_figures_of_classes():
    old, new = rows(), rows(200, 1)
    shown = stated(figures(rc.monitor(rc.fit(old, "won", ["x"]).model, new)))
    theirs, won = logit("won ~ x", old), new["won"] == "yes"
    assert shown["Log loss now"] == rounded(metrics.log_loss(won, theirs.predict(new)))
    assert shown["Log loss promised"] == rounded(theirs.aic / (2 * 120))
    assert shown["Accuracy now"] == rounded(100 * np.mean(won == (theirs.predict(new) > 0.5)))
