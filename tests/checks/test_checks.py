import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from samples import rows
from statsmodels.stats import diagnostic, outliers_influence, stattools

import regression_core as rc
from regression_core.modelling.fitting import fit_spec


def noise(frame):
    return (
        frame["y"] - 30 - 2 * frame["x"] + frame["z"] - frame["site"].astype("category").cat.codes
    )


FAULTS = {
    "linearity": lambda r: r.assign(y=r["y"] + 0.3 * (r["x"] - 5) ** 2),
    "normality": lambda r: r.assign(y=r["y"] + noise(r) ** 3),
    "independence": lambda r: r.assign(y=r["y"] + 2 * np.sin(r.index / 5)),
    "equal_variance": lambda r: r.assign(y=r["y"] + noise(r) * r["x"]),
    "influence": lambda r: r.assign(x=r["x"].mask(r.index == 3, 70)),
    "collinearity": lambda r: r.assign(z=r["x"] + r["z"] / 20),
}


def test_the_statistics_agree_with_statsmodels():
    frame = rows()
    theirs = smf.ols("y ~ site + x + I(x**2)", frame).fit()
    found = rc.diagnose(rc.fit(frame, "y", ["site", "x"], degree={"x": 2}))
    influence, design = theirs.get_influence(), theirs.model.exog
    wanted = [
        influence.hat_matrix_diag,
        influence.resid_studentized_external,
        influence.cooks_distance[0],
    ]
    assert_allclose(found.rows.T, wanted)
    assert_allclose(
        found.vif, [outliers_influence.variance_inflation_factor(design, i) for i in range(1, 5)]
    )
    wanted = {
        "durbin_watson": stattools.durbin_watson(theirs.resid),
        "omnibus": stattools.omni_normtest(theirs.resid)[0],
        "breusch_pagan_p_value": diagnostic.het_breuschpagan(theirs.resid, design)[1],
        "condition_number": theirs.condition_number,
    }
    assert {name: found.tests[name] for name in wanted} == pytest.approx(wanted)


def test_the_generalised_vif_is_fox_and_monettes():
    frame = rows().assign(x=lambda r: r["x"] + 4 * r["site"].eq("west"))
    r = np.corrcoef(smf.ols("y ~ site + x + z", frame).exog[:, 1:].T)
    gvif = np.linalg.det(r[:2, :2]) * np.linalg.det(r[2:, 2:]) / np.linalg.det(r)
    assert rc.diagnose(rc.fit(frame, "y", ["site", "x", "z"])).column_vif["site"] == pytest.approx(
        gvif**0.5
    )


@pytest.mark.parametrize("count", [9, 25, 400])
def test_sound_data_seldom_fails_at_any_size(count):
    checks = [
        rc.diagnose(
            rc.fit(rows(count, seed).assign(y=lambda r: r["x"] + noise(r)), "y", ["x", "z"])
        ).checks
        for seed in range(150)
    ]
    failures = pd.DataFrame(
        [{name: c.passed is False for name, c in found.items()} for found in checks]
    )
    assert failures.mean().max() <= 0.05


@pytest.mark.parametrize("name", ["independence", "equal_variance", "normality"])
def test_a_planted_fault_is_allowed_for_unless_the_textbook_is_asked_for(name):
    ours, textbook = (
        rc.diagnose(rc.fit(FAULTS[name](rows(200)), "y", ["x", "z", "site"], errors=errors))
        for errors in ("auto", "classical")
    )
    assert ours.checks[name].passed is False
    assert (name in ours.failed, name in textbook.failed) == (False, True)


@pytest.mark.parametrize("name", ["linearity", "normality", "influence", "collinearity"])
def test_a_planted_fault_is_found_and_its_first_remedy_mends_it(name):
    frame = FAULTS[name](rows(200))
    fit = rc.fit(frame, "y", ["x", "z", "site"], errors="classical")
    assert name in rc.diagnose(fit).failed
    mends = [
        name not in rc.diagnose(fit_spec(frame, remedy.spec)).failed
        for remedy in rc.diagnose(fit).checks[name].remedies(fit)
    ]
    assert mends[-1 if name == "normality" else 0]


def test_sorting_by_y_is_not_dependence_but_a_rising_series_can_be():
    frame = rows(300).drop(columns="day").assign(y=lambda r: r["y"] + 8 * noise(r))
    for order in (["y"], ["site", "y"]):
        assert (
            rc.diagnose(rc.fit(frame.sort_values(order), "y", ["x"])).checks["independence"].passed
            is None
        )
    series = pd.DataFrame({"t": range(100), "y": np.arange(100) + 3 * np.sin(np.arange(100) / 5)})
    assert rc.diagnose(rc.fit(series, "y", ["t"])).checks["independence"].passed is False


def test_curves_interactions_and_a_rare_reference_are_not_collinear():
    frame = rows(600).assign(x=lambda r: r["x"] + 100)
    frame.loc[:2, "site"] = "aaa"
    fit = rc.fit(frame, "y", ["x", "z", "site"], degree={"x": 3}, interactions=[("x", "z")])
    assert rc.diagnose(fit).checks["collinearity"].passed


@pytest.mark.parametrize("y", [[3, 5, 7, 9, 11, 13, 15, 17, 19], [3, 1, 4, 1, 5]])
def test_an_exact_or_tiny_fit_cannot_tell(y):
    checks = rc.diagnose(rc.fit(pd.DataFrame({"x": range(len(y)), "y": y}), "y", ["x"])).checks
    assert [check.passed for check in checks.values()] == [None] * 5 + [True]


def test_a_sound_line_on_a_skewed_x_seldom_has_an_overbearing_row():
    frames = (rows(25, seed).assign(y=noise, x=lambda r: np.exp(r["z"])) for seed in range(150))
    assert (
        np.mean(["influence" in rc.diagnose(rc.fit(f, "y", ["x"])).failed for f in frames]) <= 0.05
    )


def test_a_row_that_all_but_sets_the_line_fails_even_when_it_is_near_the_others_line():
    frame = rows(40).assign(y=lambda r: 2 * r["x"] + noise(r))
    others = smf.ols("y ~ x", frame[1:]).fit()
    frame.loc[0, ["x", "y"]] = 100, others.params @ [1, 100] + 100 * others.bse["x"]
    diagnosis = rc.diagnose(rc.fit(frame, "y", ["x"]))
    assert abs(diagnosis.rows["studentized"][0]) < 2
    assert "influence" in diagnosis.failed


def test_a_curve_in_the_wrong_column_leaves_the_same_check_failing():
    frame = rows(400).assign(y=lambda r: r["y"] + 3 * r["x"] * r["site"].eq("west"))
    theirs = smf.ols("y ~ x + z + I(z**2) + site", frame).fit()
    wider = "y ~ x + z + I(z**2) + site + I(x**2) + I(z**3) + I(f**2) + I(f**3)"
    fuller = smf.ols(wider, frame.assign(f=theirs.fittedvalues - frame["y"].mean())).fit()
    check = rc.diagnose(rc.fit(frame, "y", ["x", "z", "site"], degree={"z": 2})).checks["linearity"]
    assert check.passed is False
    assert check.p_value == pytest.approx(fuller.compare_f_test(theirs)[1], rel=1e-5, abs=0)


@pytest.mark.parametrize("rows", [8, 9, 20, 300, 50_000])
@pytest.mark.parametrize("shape", ["normal", "exponential", "random", "standard_cauchy"])
def test_the_classic_statistics_are_statsmodels(rows, shape):
    from statsmodels.stats import stattools

    rng = np.random.default_rng(rows)
    frame = pd.DataFrame({"x": rng.normal(size=rows), "y": getattr(rng, shape)(size=rows)})
    fit = rc.fit(frame, "y", ["x"])
    names = ["jarque_bera", "jarque_bera_p_value", "skew", "kurtosis", "omnibus", "omnibus_p_value"]
    theirs = [*stattools.jarque_bera(fit.residuals), *stattools.omni_normtest(fit.residuals)]
    tests = rc.diagnose(fit).tests
    assert [tests[name] for name in names] == pytest.approx(theirs, rel=1e-8)
    assert tests["durbin_watson"] == pytest.approx(stattools.durbin_watson(fit.residuals))


def test_a_line_with_no_standard_errors_still_has_its_groups_found():
    rng = np.random.default_rng(0)
    school, year = np.arange(600) % 20, 1990 + np.arange(600) // 20
    y = np.cumsum(rng.normal(size=30))[year - 1990] + rng.normal(size=20)[school]
    frame = pd.DataFrame({"year": year, "school": [f"s{i}" for i in school], "y": y})
    fit = rc.fit(frame, "y", ["year"], method="median_median")
    assert fit.uncertainty.departures.serial
    assert rc.diagnose(fit).checks["independence"].cluster == "school"


def test_a_high_degree_of_a_skewed_x_leaves_no_bend():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.lognormal(0, 1.3, 400), "y": random.normal(size=400)})
    check = rc.diagnose(rc.fit(frame, "y", ["x"], degree={"x": 9})).checks["linearity"]
    assert (check.passed, check.size < 0.03) == (True, True)
