from dataclasses import replace

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from samples import rows
from shown import numbers_in, rounded
from visitor import Visitor, session_on

import regression_core as rc

ASKED = "Do rows of the same farm belong together?"


def farms():
    random = np.random.default_rng(0)
    x, level = np.repeat(random.normal(size=(2, 30)), 10, axis=1)
    names = np.repeat([f"f{i}" for i in range(30)], 10)
    return pd.DataFrame({"farm": names, "x": x, "y": x / 2 + level + random.normal(size=300)})


def asked():
    visitor = Visitor(session_on(farms(), rc.Spec("y", ("x",)))).go("fit")
    assert ASKED in visitor.text
    return visitor


def test_yes_counts_each_group_once():
    visitor, groups = asked().click("Yes"), {"groups": pd.factorize(farms()["farm"])[0]}
    theirs = smf.ols("y ~ x", farms()).fit(cov_type="cluster", cov_kwds=groups, use_t=True)
    assert numbers_in(visitor.metrics["p-value (slope)"]) == rounded([theirs.pvalues["x"]], 3)
    assert ASKED not in visitor.text


def test_no_is_not_asked_again_here_or_on_validate():
    visitor = asked().click("No")
    assert visitor.project.spec.cluster is None
    assert ASKED not in visitor.text
    assert "go together" not in visitor.text
    assert "belong together" not in visitor.go("validate").text


def test_an_x_that_a_filter_leaves_constant_can_be_dropped_in_a_click():
    session = session_on(rows(), rc.Spec("y", ("x", "site")))
    project = session.workspace.project
    kept = replace(project.origin, keeps=(rc.Keep("site", without=("north", "west")),))
    session.workspace.move_to(replace(project, origin=kept))
    visitor = Visitor(session).go("fit").click("Drop “site”")
    theirs = smf.ols("y ~ x", rows().query("site == 'east'")).fit()
    assert numbers_in(visitor.metrics["R²"]) == rounded([theirs.rsquared])
