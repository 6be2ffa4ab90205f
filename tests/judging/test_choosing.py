import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from samples import rows

import regression_core as rc


def test_models_are_compared_on_the_rows_that_all_can_use():
    frame = rows()
    frame.loc[:9, "z"] = np.nan
    fits = {"one": rc.fit(frame, "y", ["x"]), "two": rc.fit(frame, "y", ["x", "z"])}
    table = rc.compare(fits | {"log": rc.fit(frame, "y", ["x"], log=["y"])})
    one, mean = (smf.ols(formula, frame[10:]).fit() for formula in ("y ~ x", "y ~ 1"))
    assert list(table["n"]) == [110] * 3
    assert table.loc["one", "aic"] == pytest.approx(one.aic)
    assert 10 ** table.loc["one", "log10_bayes_factor"] == pytest.approx(
        np.exp((mean.bic - one.bic) / 2)
    )
    assert table.loc["one", "cv_rmse"] == pytest.approx(
        rc.cross_validate(rc.fit(frame[10:], "y", ["x"]))["rmse"].mean()
    )
    assert table.loc["log", ["aic", "log10_bayes_factor"]].isna().all()


def test_the_search_finds_the_true_columns_and_curve_and_points_out_a_leak():
    frame = rows(600).drop(columns=["won", "grade"])
    frame = frame.assign(y=frame["y"] + frame["z"] ** 2).assign(
        copy=lambda r: 2 * r["y"] + r["w"] / 9
    )
    found = rc.suggest(rc.fit(frame, "y", ["w"]))
    assert (set(found.spec.x), found.spec.degree, found.leaks) == (
        {"x", "z", "site"},
        {"z": 2},
        ("copy",),
    )
    assert found.test["rmse"] == pytest.approx(1, abs=0.15)


def test_the_search_never_sees_the_test_rows():
    frame = rows(300)
    fit = rc.fit(frame, "y", ["w"])
    spoiled = frame.copy()
    spoiled.loc[rc.validate(fit).test_rows, "y"] = 1e4 * spoiled["w"]
    first, second = rc.suggest(fit), rc.suggest(rc.fit(spoiled, "y", ["w"]))
    assert first.spec == second.spec
    assert second.test["rmse"] > 1000


@pytest.mark.parametrize(("count", "columns"), [(40, 5), (100, 60)])
def test_pure_noise_yields_no_suggestion(count, columns):
    frames = (
        pd.DataFrame(np.random.default_rng(seed).normal(size=(count, columns)))
        for seed in range(15)
    )
    assert sum(rc.suggest(rc.fit(frame, 0, [1])).spec is not None for frame in frames) <= 1


def test_the_search_works_for_classes_and_by_time():
    frame = rows(500).drop(columns=["y", "grade"])
    assert rc.suggest(rc.fit(frame, "won", ["day"])).spec.x == ("x",)


@pytest.mark.parametrize(
    "options", [{}, {"log": ["x", "y"]}, {"intercept": False}, {"weights": "w"}]
)
def test_solving_for_x_inverts_the_prediction_and_its_range(options):
    model = rc.fit(rows().assign(y=lambda r: r["y"] - 25), "y", ["x"], **options).model
    solved = rc.solve_for_x(model, 16)
    (answer,) = solved.answers
    found = model.predict({"x": [answer.x, answer.lower, answer.upper]})
    assert solved.status == "ok"
    assert [found["predicted"][0], found["upper"][1], found["lower"][2]] == pytest.approx([16] * 3)


def test_solving_for_x_says_when_it_cannot_tell():
    frame = rows().assign(bowl=lambda r: (r["x"] - 5) ** 2 + r["z"] / 100)
    bowl = rc.fit(frame, "bowl", ["x"], degree={"x": 2}).model
    assert [answer.x for answer in rc.solve_for_x(bowl, 9).answers] == pytest.approx(
        [2, 8], abs=0.01
    )
    assert [rc.solve_for_x(bowl, y).status for y in (9, -5, 400)] == [
        "several",
        "unreachable",
        "extrapolated",
    ]
    assert rc.solve_for_x(rc.fit(frame, "z", ["x"]).model, 0).status == "too_flat"
