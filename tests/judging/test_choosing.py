import numpy as np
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
    both = rc.cross_validate(rc.fit(frame[10:], "y", ["x", "z"]))
    assert table.loc["two", "cv_rmse"] == pytest.approx(both["rmse"].mean())
    assert table.loc["one", "cv_rmse"] == pytest.approx(
        rc.cross_validate(rc.fit(frame[10:], "y", ["x"]))["rmse"].mean()
    )
    assert table.loc["log", ["aic", "log10_bayes_factor"]].isna().all()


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
