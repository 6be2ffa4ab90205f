"""The rounded table and the paragraph, against statsmodels."""

import re
from typing import get_args

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import parts
from samples import as_file, claims, rows
from scipy import stats
from sklearn.metrics import r2_score
from test_every_kind import KINDS, NOT_A_VALUE, case_of

import regression_core as rc
from regression_core.checks.diagnosis import AnyCheck
from regression_core.judging.suggestion.search import as_chosen
from regression_core.presenting.paper import statistics, tables
from regression_core.presenting.paper.paragraph import (
    FAULTS,
    on_a_chart,
    on_a_test_chart,
    paragraph,
)
from regression_core.presenting.scored import error_on


def value(text):
    text = text.replace("−", "-").replace(",", "").replace(" × 10", "e")
    return float(text.translate(str.maketrans(statistics.RAISED, "-0123456789")))


@pytest.mark.parametrize(
    ("estimate", "error", "text"),
    [
        (2.05712, 0.0567, "2.057"),
        (-5780.83, 305.8, "−5,781"),
        (-0.004, 0.5, "0.00"),
        (3.14159e-9, 2e-11, "3.142 × 10⁻⁹"),
        (1.00000009, 1.5e-8, "1.000000090"),
        (12.3456, np.nan, "12.3"),
        (np.nan, np.nan, ""),
    ],
)
def test_an_estimate_is_rounded_by_its_error(estimate, error, text):
    assert statistics.rounded(estimate, error) == text


@settings(derandomize=True, max_examples=300)
@given(st.floats(-1e4, 1e4), st.floats(-20, 20))
def test_rounding_moves_no_estimate_by_over_a_twentieth_of_its_error(t, power):
    error = 10**power
    assert abs(value(statistics.rounded(t * error, error)) - t * error) <= 0.0501 * error


def test_p_and_r_squared_do_not_round_across_what_a_reader_looks_for():
    assert list(map(statistics.p_value, [0.0496, 0.0004, 0.2])) == ["0.0496", "< 0.001", "0.200"]
    assert statistics.share(0.99987) == "0.9999"


def test_a_line_has_its_terms_n_and_degrees_of_freedom():
    fit = rc.fit(rows(), "y", ["w", "site"], errors="classical")
    theirs, table = smf.ols("y ~ w + site", rows()).fit(), tables.of_terms(fit)
    b, error, t, p = (v["w"] for v in (theirs.params, theirs.bse, theirs.tvalues, theirs.pvalues))
    limits = "{:.1f} to {:.1f}".format(*theirs.conf_int().loc["w"]).replace("-", "−")
    row = [text.replace("-", "−") for text in f"w {b:.1f} {error:.1f} {t:.2f} {p:.3f}".split()]
    assert table.rows[0] == ["Term", "Estimate", "SE", "95% CI", "t", "p"]
    assert table.rows[2] == [*row[:3], limits, *row[3:]]
    test = f"F(3, 116) = {theirs.fvalue:.2f}, p = {theirs.f_pvalue:.3f}"
    assert table.note.startswith(f"n = 120; R² = {theirs.rsquared:.3f}; ")
    assert f"{test}. Reference: east for site." in table.note
    site = sm.stats.anova_lm(theirs, typ=2).loc["site"]
    for told in (
        f"not statistically significant overall, {test}",
        f"no significant association with w (b = {row[1]}, 95% CI {limits}, t(116) = {row[3]}",
        f"F(2, 116) = {site['F']:.2f}, p = {site['PR(>F)']:.3f}",
    ):
        assert told in paragraph(fit)


def test_classes_have_odds_ratios_and_the_likelihood_ratio():
    fit = rc.fit(rows(), "won", ["x"], reference={"won": "yes"})
    theirs = smf.logit("lost ~ x", rows().assign(lost=lambda r: 1 * r["won"].eq("no"))).fit(disp=0)
    ratio, limits = np.exp(theirs.params["x"]), np.exp(theirs.conf_int().loc["x"])
    for told in (
        "logistic regression of won being no on x",
        f"χ²(1) = {theirs.llr:.2f}, p < 0.001, with McFadden’s pseudo-R² = {theirs.prsquared:.3f}",
        f"a negative association with x (odds ratio = {ratio:.3f} per unit",
        "95% CI {:.3f} to {:.3f}, z = ".format(*limits),
    ):
        assert told in paragraph(fit)


def test_a_ratio_is_for_a_step_that_suits_the_column():
    frame = rows().assign(big=lambda r: 2000 * r["x"], one=lambda r: 1 * r["won"].eq("yes"))
    ratio = np.exp(smf.logit("one ~ x", frame).fit(disp=0).params["x"] / 2)
    assert f"odds ratio = {ratio:.3f} per 1000 units" in paragraph(rc.fit(frame, "won", ["big"]))


def test_an_interaction_is_tested_as_a_whole():
    fit = rc.fit(rows(), "y", ["x", "site"], interactions=[("x", "site")], errors="classical")
    assert tables.of_terms(fit).rows[-1][0] == "x × site[west]"
    assert tables.of_terms(rc.fit(rows(), "grade", "x", degree={"x": 2})).rows[-1][0] == "C: x²"
    f = sm.stats.anova_lm(smf.ols("y ~ x * site", rows()).fit())["F"]["x:site"]
    assert re.search(rf"x × site interaction was [a-z ]+, F\(2, 114\) = {f:.2f}", paragraph(fit))


def uneven():
    noise = np.random.default_rng(0).normal(size=120)
    frame = rows().assign(batch=np.arange(120) // 6, walk=noise.cumsum(), step=np.arange(120))
    return frame.assign(fan=frame["x"] ** 2 * noise)


@pytest.mark.parametrize(
    ("frame", "y", "x", "options", "named"),
    [
        (uneven(), "y", ["z", "w"], {"errors": "hc3"}, "(HC3)"),
        (uneven(), "y", ["z", "w"], {"errors": "hac"}, "Newey-West, up to lag 4"),
        (uneven(), "y", ["z", "w"], {"cluster": "batch"}, "by batch (20 clusters)"),
        (uneven(), "won", ["z", "w"], {"cluster": "batch"}, "by batch (20 clusters)"),
        (uneven(), "fan", ["x", "site"], {}, "HC4"),
        (uneven(), "walk", ["step"], {}, "serial correlation over step"),
        (uneven(), "y", ["z"], {"method": "huber", "errors": "classical"}, "Huber"),
        (claims(30, 0.4), "claims", ["age"], {"family": "poisson"}, "quasi-Poisson"),
    ],
)
def test_the_errors_are_named_and_a_reader_can_work_out_the_p_value(frame, y, x, options, named):
    text = paragraph(fit := rc.fit(frame, y, x, **options))
    assert named in text
    symbol, df, found = re.search(r"overall, .*?(F|χ²)\((.*?)\) = ([\d.,]+),", text).groups()
    law = (stats.f if symbol == "F" else stats.chi2)(*map(float, df.split(",")))
    assert law.isf(fit.p_values[0]) == pytest.approx(value(found), abs=0.006, rel=0.005)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_model_is_reported(kind):
    fit = case_of(kind).fit
    text, table = paragraph(fit, validation := rc.validate(fit)), tables.of_terms(fit)
    assert not NOT_A_VALUE.findall(
        f"{text} {table} {on_a_chart(fit)} {on_a_test_chart(validation)}"
    )
    assert "(n = 96)" in text
    assert ("p < 0.001" in text) == (fit.spec.method not in ("flexible", "forecast"))
    score = value(re.search(r"hold-out.* was ([\d.]+), against", text)[1])
    assert score == pytest.approx(validation.test[fit.mean.LOSS], rel=0.005)
    for row, (_, term) in zip(table.rows[1:], fit.terms.iterrows(), strict=False):
        assert value(row[1]) == pytest.approx(term["estimate"], abs=0.051 * term["std_error"])


def test_it_owns_up_to_rows_left_out_to_a_search_and_to_separation():
    frame = rows().assign(z=lambda r: r["z"].mask(r.index < 3), k=range(120), b=lambda r: r.x > 5)
    table = rc.keep_rows(rc.read_table(as_file(frame)), rc.Keep("k", high=109))
    text = paragraph(as_chosen(rc.fit(table, "y", ["z"], leave_out=[7])))
    assert "n = 106, after excluding 10 rows by a filter, 3 rows as incomplete" in text
    assert "1 row by choice" in text
    assert "p-values are optimistic" in text
    assert "Because of separation" in paragraph(rc.fit(frame, "b", ["x"]))
    exact = rc.fit(frame.assign(y=1 + 2 * frame["x"]), "y", ["x"])
    assert tables.of_terms(exact).rows[1:] == [["(Intercept)", "1.00"], ["x", "2.00"]]
    assert "p <" not in paragraph(exact)


def test_models_stand_side_by_side_each_on_its_own_rows():
    frame = rows().assign(z=lambda r: r["z"].mask(r.index < 20))
    fits = [rc.fit(frame, "y", x, errors="classical") for x in (["x"], ["z", "x"])]
    one, two = (smf.ols(formula, frame).fit() for formula in ("y ~ x", "y ~ z + x"))
    _, body, footer = tables.side_by_side([*fits, rc.fit(frame, "won", ["x"])]).sections
    assert body[2][:3] == ["x", f"{one.params['x']:.3f}***", f"{two.params['x']:.3f}***"]
    assert body[3][:3] == ["", f"({one.bse['x']:.3f})", f"({two.bse['x']:.3f})"]
    assert body[4][:2] == ["z", ""]
    assert footer[0] == ["n", "120", "100", "120"]
    assert ["F (df)", f"{one.fvalue:,.2f} (1, 118)", f"{two.fvalue:,.2f} (2, 97)", ""] in footer


def test_a_picture_can_carry_the_equation_or_the_test():
    theirs = smf.ols("y ~ x", frame := rows()).fit()
    _, lines = on_a_chart(fit := rc.fit(frame, "y", ["x"]))
    assert lines[0].split() == "y = {:.4g} + {:.4g} × x".format(*theirs.params).split()
    assert lines[1] == f"R² = {theirs.rsquared:.3f}, n = 120"
    train, test = parts(frame, validation := rc.validate(fit))
    trained = smf.ols("y ~ x", train).fit()
    tested = r2_score(test["y"], trained.predict(test))
    equation, *scores = on_a_test_chart(validation)[1]
    assert (
        equation.split() == "Training fit: y = {:.4g} + {:.4g} × x".format(*trained.params).split()
    )
    assert scores == [
        f"Training R² = {trained.rsquared:.3f}, n = 96; test R² = {tested:.3f}, n = 24"
    ]


def test_a_scored_file_shows_its_error_where_it_has_y():
    old, new = rows(), rows(50, seed=1)
    model, theirs = rc.fit(old, "y", ["x"]).model, smf.ols("y ~ x", old).fit()
    misses = (new["y"] - theirs.predict(new))[2:]
    text = error_on(model, new.assign(y=new["y"].mask(new.index < 2)))
    assert f"48 rows that can be compared, the RMSE is {np.sqrt(np.mean(misses**2)):.4g}" in text
    assert f"the MAE is {misses.abs().mean():.4g}" in text
    assert "the R² is" in text
    assert error_on(model, new[["x"]]) == error_on(model, new.assign(y=np.nan)) == ""
    assert "the error is not known" in error_on(model, new.assign(y="soon"))
    assert "the accuracy is" in error_on(rc.fit(old, "won", ["x"]).model, new)


@pytest.mark.parametrize(
    ("figures", "told"),
    [
        ((2.886, 1.375, 6.059), ("2.89", "1.38 to 6.06")),
        ((0.0947, 0.0354, 0.253), ("0.095", "0.035 to 0.253")),
        ((1.0012, 1.0004, 1.002), ("1.00120", "1.00040 to 1.00200")),
        ((340.2, 12.34, 9377.7), ("340", "12.34 to 9,378")),
    ],
)
def test_a_ratio_has_two_decimals_or_as_many_as_its_interval_needs(figures, told):
    assert statistics.ratio(*figures) == told


def test_a_zero_or_one_is_two_groups_and_a_date_goes_by_the_year():
    frame = rows().assign(one=lambda r: 1 * r["won"].eq("yes"))
    assert "with one being 1 rather than 0 (b = " in paragraph(rc.fit(frame, "y", ["one"]))
    frame["day"] = pd.Timestamp("2000") + frame["x"] * pd.Timedelta(days=365.25)
    slope = smf.ols("y ~ x", frame).fit().params["x"]
    assert f"b = {slope:.3f} per year" in paragraph(rc.fit(frame, "y", "day", errors="classical"))


def test_the_test_of_a_lone_x_is_given_once():
    assert paragraph(rc.fit(rows(), "y", ["site"])).count("F(2, 117)") == 1


def test_the_paragraph_owns_up_to_failed_checks():
    random, told = np.random.default_rng(0), "Diagnostic checks indicated"
    frame = pd.DataFrame(
        {"x": random.uniform(0, 4, 300), "farm": [f"f{i}" for i in range(30)] * 10}
    )
    noise = random.normal(size=300)
    assert told not in paragraph(rc.fit(frame.assign(y=frame["x"] + noise), "y", ["x"]))
    bent = frame.assign(y=2 * frame["x"] ** 2 + noise)
    assert f"{told} non-linearity" in paragraph(rc.fit(bent, "y", ["x"]))
    assert told not in paragraph(rc.fit(bent, "y", ["x"], degree={"x": 2}))
    alike = frame.assign(y=frame["x"] + noise + np.tile(random.normal(size=30), 10))
    assert "correlated residuals within farm" in paragraph(fit := rc.fit(alike, "y", ["x"]))
    assert told not in paragraph(fit, unrelated=["farm"])
    assert told not in paragraph(rc.fit(alike, "y", ["x"], cluster="farm"))


def test_every_check_has_its_name_in_a_paper():
    assert set(FAULTS) == {check.name for check in get_args(AnyCheck)}
