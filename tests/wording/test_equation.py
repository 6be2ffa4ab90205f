import numpy as np
import statsmodels.api as sm
from oracles import ols
from samples import rows

import regression_core as rc
from regression_core.wording.equation import describe, equations


def test_the_equation_has_the_digits_to_reproduce_the_predictions():
    frame = rows().assign(x=lambda r: r["x"] + 2000)
    fit = rc.fit(frame, "y", ["x"], degree={"x": 2})
    code = (
        equations(fit)[0]
        .partition(" = ")[2]
        .translate({ord(","): "", ord("×"): "*", ord("−"): "-", ord("²"): "**2"})
    )
    assert (
        np.abs(eval(code, {"x": frame["x"]}) - fit.model.predict(frame)["predicted"]).max() < 0.05
    )


def test_each_coefficient_stands_by_its_term_with_its_sign():
    first, north, west, z, x = ols("np.log(y) ~ site + z + np.log(x)", rows()).params
    assert equations(rc.fit(rows(), "y", ["site", "z", "x"], log=["y", "x"])) == [
        f"log(y) = {first:.4g} + {north:.4g} × [site is north] + {west:.4g} × [site is west]"
        f" − {-z:.4g} × z + {x:.4g} × log(x)"
    ]


def test_each_class_has_its_log_odds_against_the_reference():
    frame = rows()
    theirs = sm.MNLogit(frame["grade"], sm.add_constant(frame["x"])).fit(disp=False).params
    assert equations(rc.fit(frame, "grade", ["x"])) == [
        f"log odds of grade being {grade} rather than A = {first:.4g} + {slope:.4g} × x"
        for grade, (first, slope) in zip("BC", theirs.T.to_numpy(), strict=True)
    ]


def test_a_shortened_equation_counts_what_it_leaves_off():
    assert equations(rc.fit(rows(), "y", ["x", "z", "site"]), 2)[0].endswith("× x + 3 more terms")


def test_a_model_is_described_by_its_options():
    spec = rc.Spec.of("y", ["x", "z"], log="y", degree={"z": 2}, weights="w", errors="hc3")
    assert describe(spec) == "log(y) from x, z (degree 2); weighted by w; HC3 errors"


def test_the_equation_of_a_zero_or_one_has_the_columns_name():
    frame = rows().assign(won=lambda r: 1 * r["won"].eq("yes"))
    assert equations(rc.fit(frame, "won", ["x"]))[0].startswith("log odds of won being 1 = ")
