import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from samples import rows
from sklearn.model_selection import train_test_split

import regression_core as rc
from regression_core.checks.clusters import likeliest_cluster
from regression_core.checks.remedies import next_step
from regression_core.presenting.tables import before_and_after


def offered(frame, x=("x",), share=0.2, **options):
    step = next_step(rc.validate(rc.fit(frame, "y", x, **options), share))
    return step and step.remedy.label


def bent(count=200):
    return rows(count).assign(y=lambda r: r["y"] + (r["x"] - 5) ** 2)


def test_the_remedy_that_fits_the_fault_is_offered_and_a_sound_line_gets_none():
    crossed = rows(400).assign(y=lambda r: r["y"] + 3 * r["x"] * r["site"].eq("west"))
    assert offered(rows()) is None
    assert offered(bent()) == "Add a curve in x"
    assert set(offered(crossed, ["x", "site"]).split()) >= {"effect", "x", "site"}
    assert offered(rows(25), degree={"x": 10}) == "Take the curve out of x"


def test_a_stray_row_is_not_mended_with_a_curve():
    frame = rows(100)
    frame.loc[train_test_split(frame, random_state=0)[0].index[-1], ["x", "y"]] = 40, 10
    assert offered(frame).startswith(("Leave out", "Use "))


@pytest.mark.parametrize("share", [0.1, 0.2, 0.3, 0.5, 0.7])
def test_the_test_rows_have_no_say_in_a_trial(share):
    test = train_test_split(rows(400), test_size=share, random_state=0)[1].index
    only_there = rows(400)
    only_there.loc[test, "y"] += 5 * (only_there["x"] - 5) ** 2
    assert "linearity" in rc.diagnose(rc.fit(only_there, "y", ["x"])).failed
    assert offered(only_there, share=share) is None


def test_the_promised_cut_is_near_the_true_one():
    frame = bent(2_000)
    line, curve = (smf.ols(f, frame).fit().ssr for f in ("y ~ x", "y ~ x + I(x**2)"))
    cut = next_step(rc.validate(rc.fit(frame, "y", ["x"]))).cut
    assert cut == pytest.approx(1 - np.sqrt(curve / line), abs=0.01)
    assert f"training rows, that cut the error by {cut:.0%}" in str(
        rc.verdict(rc.fit(frame, "y", ["x"]))
    )


def test_whether_rows_belong_together_is_asked_first_and_needs_no_trial():
    school = np.arange(600) % 30
    own = np.random.default_rng(1).normal(size=30)[school]
    frame = bent(600).assign(school=[f"S{i}" for i in school], y=lambda r: r["y"] + 6 * own)
    assert offered(frame) == "Rows of the same school belong together"
    assert str(rc.verdict(rc.fit(frame, "y", ["x"]))).count("Rows of the same") == 1
    assert offered(frame, cluster="school") == "Add a curve in x"


def test_before_and_after_are_scored_on_the_same_rows_when_a_column_has_gaps():
    frame = rows().assign(z=lambda r: r["z"].mask(r.index % 4 == 0))
    before, after = (
        rc.validate(rc.fit(frame, "y", x), among=["x", "z"]) for x in (["x", "z"], ["x"])
    )
    test = train_test_split(frame.dropna(), test_size=0.2, random_state=0)[1]
    train = frame.drop(test.index)
    errors = (test["y"] - smf.ols(f, train).fit().predict(test) for f in ("y ~ x + z", "y ~ x"))
    scores = before_and_after(before, after)["Test RMSE"]
    assert list(scores) == pytest.approx([np.sqrt(np.mean(e**2)) for e in errors])
    assert scores["Before"] == pytest.approx(before.test["rmse"])


def test_a_check_that_no_longer_applies_is_not_shown_as_passed():
    frame = rows().assign(x=lambda r: r["x"].mask(r.index == 3, 70))
    fits = (rc.fit(frame, "y", ["x"], method=method) for method in ("least_squares", "huber"))
    faults = before_and_after(*map(rc.validate, fits))["Faults found"]
    assert "not checked for an overbearing row" in faults["After"]


def test_no_question_is_asked_whose_yes_would_make_a_series_look_surer():
    when, random = pd.date_range("2024", periods=2400, freq="h"), np.random.default_rng(0)
    drifts, cycles = random.normal(size=(2, 2400)).cumsum(axis=1) / 9, random.normal(size=(2, 24))
    x, errors = drifts + cycles[:, when.hour]
    frame = pd.DataFrame({"when": when, "hour": when.strftime("at %H"), "x": x, "y": x + errors})
    own, clustered = (rc.fit(frame, "y", ["x"], cluster=name) for name in (None, "hour"))
    assert likeliest_cluster(own)[0] == "hour"
    assert clustered.terms["std_error"]["x"] < own.terms["std_error"]["x"]
    assert "independence" not in rc.diagnose(own).failed


def test_a_robust_line_that_is_offered_still_has_a_range_for_one_new_y():
    frame = rows().assign(x=lambda r: r["x"].mask(r.index == 3, 70))
    fit = rc.fit(frame, "y", ["x"])
    huber, median, _ = rc.diagnose(fit).checks["influence"].remedies(fit)
    for remedy in (huber, median):
        found = rc.fit(frame, "y", ["x"], **remedy.spec.options()).model.predict(frame)
        assert 0.9 < frame["y"].between(found["lower"], found["upper"]).mean() < 1
