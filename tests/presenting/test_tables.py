import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from oracles import logit, ols, parts
from samples import as_file, rows
from shown import numbers_in, rounded
from sklearn import metrics
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score

import regression_core as rc
from regression_core.presenting import tables
from regression_core.wording.equation import equations


def test_a_column_named_as_a_measure_keeps_its_place_among_the_influential_rows():
    frame = rows().rename(columns={"x": "Line", "z": "Leverage"})
    table = tables.influential_rows(rc.fit(frame, "y", ["Line", "Leverage"]))
    assert table.columns.is_unique
    assert list(table["Leverage (in the file)"]) == list(frame["Leverage"][table.index])


def test_the_terms_stand_under_their_headings():
    fit = rc.fit(rows(), "y", ["x", "w"], errors="classical", alpha=0.1)
    table, theirs = tables.terms(fit), ols("y ~ x + w", rows())
    names = ["Estimate", "Std. error", "t", "p-value", "90% lower", "90% upper"]
    assert_allclose(table[names], theirs.summary2(alpha=0.1).tables[1])
    assert list(table["Evidence"]) == ["clear", "clear", "not clear"]


def test_a_category_as_a_whole_has_an_f_test_or_for_classes_a_wald_test():
    table = tables.column_tests(rc.fit(rows(), "y", ["x", "site"], errors="classical"))
    wanted = sm.stats.anova_lm(ols("y ~ x + site", rows()), typ=2).loc[["site"]]
    assert_allclose(table[["F", "df", "p-value"]], wanted[["F", "df", "PR(>F)"]])
    table = tables.column_tests(rc.fit(rows(), "won", ["x", "site"]))
    wanted = logit("won ~ x + site", rows()).wald_test_terms(scalar=True).table.loc[["site"]]
    assert_allclose(table[["Wald χ²", "p-value", "df"]], wanted, rtol=1e-5)


def test_the_scoreboard():
    validation = rc.validate(rc.fit(rows(), "y", ["x"]))
    table, (train, test) = tables.scoreboard(validation), parts(rows(), validation)
    theirs = ols("y ~ x", train)
    scores = metrics.r2_score, metrics.root_mean_squared_error, metrics.mean_absolute_error
    for name, actual, predicted in (
        ("Training", train["y"], theirs.fittedvalues),
        ("Test", test["y"], theirs.predict(test)),
        ("Baseline", test["y"], [train["y"].mean()] * len(test)),
    ):
        wanted = [len(actual), *(score(actual, predicted) for score in scores)]
        assert list(table[name][["Rows", "R²", "RMSE", "MAE"]]) == pytest.approx(wanted)


def test_the_folds_in_a_sentence():
    sentence, table = tables.folds(pd.DataFrame({"rmse": [1, 6, np.nan, 2]}), "rmse")
    assert numbers_in(sentence) == rounded([3, 3, 7**0.5, 1, 6])
    assert list(table) == ["RMSE"]


def test_the_comparison():
    frame, folds = rows(), KFold(10, shuffle=True, random_state=0)
    row = tables.comparison(rc.compare({"z": rc.fit(frame, "y", ["z"])})).loc["z"]
    theirs, null = ols("y ~ z", frame), ols("y ~ 1", frame)
    scoring = "neg_root_mean_squared_error"
    errors = -cross_val_score(
        LinearRegression(),
        frame[["z"]],
        frame["y"],
        cv=folds,
        scoring=scoring,
    )
    assert list(row[["Cross-validated RMSE", "SD over folds", "Adjusted R²", "AIC", "BIC"]]) == (
        pytest.approx(
            [errors.mean(), errors.std(ddof=1), theirs.rsquared_adj, theirs.aic, theirs.bic]
        )
    )
    factor = float(row["Bayes factor against no x (from BIC)"])
    assert factor == rounded(np.exp((null.bic - theirs.bic) / 2))


def test_before_and_after_keep_their_own_test_scores():
    both = [rc.validate(rc.fit(rows(), "y", [x])) for x in "zx"]
    train, test = parts(rows(), both[0])
    errors = [test["y"] - ols(f"y ~ {x}", train).predict(test) for x in "zx"]
    found = tables.before_and_after(*both)["Test RMSE"][["Before", "After"]]
    assert_allclose(found, np.sqrt(np.mean(np.square(errors), axis=1)))


def test_the_influential_rows_by_their_lines():
    table = tables.influential_rows(rc.fit(rc.read_table(as_file(rows())), "y", ["x"]))
    wanted = ols("y ~ x", rows()).get_influence().summary_frame().nlargest(8, "cooks_d")
    assert list(table["Line"]) == list(wanted.index + 2)
    assert_allclose(table[["x", "y"]], rows().loc[wanted.index, ["x", "y"]])
    assert_allclose(
        table[["Leverage", "Studentized residual", "Cook's distance"]],
        wanted[["hat_diag", "student_resid", "cooks_d"]],
    )


def test_rows_used_are_counted_against_the_whole():
    fit = rc.fit(rows().assign(x=lambda r: r["x"][:100]), "y", ["x"], leave_out=[0])
    assert tables.rows_used(fit).value == "99 of 120"


def test_terms_and_the_equation_follow_the_order_of_the_levels():
    ages = {"east": "<25", "north": "25-29", "west": ">35"}
    frame = rows().assign(age=lambda r: r["site"].map(ages).mask(r.index < 20, "30-35"))
    fit, means = rc.fit(frame, "y", ["age"]), frame.groupby("age")["y"].mean()
    order = ["<25", "30-35", ">35"]
    shown = tables.terms(fit)["Estimate"][1:]
    assert list(shown.index) == [f"age[{age}]" for age in order]
    assert list(shown) == pytest.approx(list(means[order] - means["25-29"]))
    assert f"{abs(shown.iloc[0]):.4g} × [age is <25]" in equations(fit)[0].partition("30-35")[0]
