"""A design that holds a category as codes is the array that it stands for."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import regression_core as rc
from regression_core.modelling.design import Design, Indicators, r_of_all


def drawn(seed):
    """With rows of no level, levels of no row, and perhaps no other line."""
    rng = np.random.default_rng(seed)
    rows, levels, lines = rng.integers(1, 60), rng.integers(1, 9), rng.integers(0, 4)
    start, codes = rng.integers(lines + 1), rng.integers(levels, size=rows)
    heights, dense = rng.choice([0, 1, 2.5, -1], rows), rng.normal(size=(lines, rows))
    plain = np.insert(dense, [start] * levels, np.eye(levels)[:, codes] * heights, axis=0)
    return Design(dense, Indicators(range(start, start + levels), codes, heights)), plain, rng


@pytest.mark.parametrize("seed", range(40))
def test_every_operation_is_that_of_the_array(seed):
    design, plain, rng = drawn(seed)
    matrix = rng.normal(size=(rng.integers(1, 12), len(plain)))
    factors, groups = rng.normal(size=(3, plain.shape[1])), rng.integers(4, size=plain.shape[1])
    stacked, whole = np.vstack([plain * f for f in factors]), np.vstack([*factors, plain, groups])
    wide = design.between(factors, [groups])
    r = r_of_all([wide.where(keep).reduced() for keep in (groups < 1, groups >= 1)])
    for ours, theirs in [
        (design, plain),
        (wide.without_last(1), whole[:-1]),
        (matrix @ design, matrix @ plain),
        (matrix[0] @ design, matrix[0] @ plain),
        (design * factors[0], plain * factors[0]),
        (design.squared_lengths(matrix), np.sum((matrix @ plain) ** 2, axis=0)),
        (design.totals(factors), factors @ plain.T),
        (design.summed(groups, 4), plain @ np.eye(4)[groups]),
        (design.gram(factors), stacked @ stacked.T),
        (r.T @ r, whole @ whole.T),
        (r, np.triu(r)),
    ]:
        assert_allclose(np.asarray(ours), theirs, atol=1e-11)


@pytest.fixture(scope="module")
def sites():
    rng = np.random.default_rng(0)
    site, (x, z, noise) = rng.integers(30, size=3_000), rng.normal(size=(3, 3_000))
    y = x + rng.normal(size=30)[site] / 2 + noise
    frame = pd.DataFrame({"x": x, "site": [f"s{i:02}" for i in site], "z": z, "y": y})
    frame = frame.assign(w=rng.uniform(1, 3, 3_000), group=rng.integers(80, size=3_000))
    frame = frame.assign(count=rng.poisson(np.exp(y / 3)), grade=np.digitize(y, [-0.5, 0.5]))
    return frame, np.column_stack([np.ones(3_000), x, np.eye(30)[site, 1:], z])


ORACLES = {
    "weights": ("y", {"weights": "w"}, lambda f, x: sm.WLS(f.y, x, f.w).fit()),
    "hc3": ("y", {"errors": "hc3"}, lambda f, x: sm.OLS(f.y, x).fit(cov_type="HC3")),
    "cluster": (
        "y",
        {"cluster": "group", "errors": "auto"},
        lambda f, x: sm.OLS(f.y, x).fit(cov_type="cluster", cov_kwds={"groups": f.group}),
    ),
    "counts": ("count", {"family": "poisson"}, lambda f, x: sm.Poisson(f["count"], x).fit(disp=0)),
    "classes": ("grade", {"family": "logistic"}, lambda f, x: sm.MNLogit(f.grade, x).fit(disp=0)),
}


@pytest.mark.parametrize("case", ORACLES)
def test_many_levels_give_statsmodels_terms(sites, case):
    y, options, oracle = ORACLES[case]
    terms = rc.fit(sites[0], y, ["x", "site", "z"], **{"errors": "classical"} | options).terms
    theirs = oracle(*sites)
    assert_allclose(terms["estimate"], np.ravel(theirs.params, "F"), atol=1e-8)
    assert_allclose(terms["std_error"], np.ravel(theirs.bse, "F"), rtol=1e-6)


def test_many_levels_give_statsmodels_leverage_and_ranges(sites):
    frame, design = sites
    fit = rc.fit(frame, "y", ["x", "site", "z"], errors="classical")
    theirs = sm.OLS(frame.y, design).fit()
    assert_allclose(rc.diagnose(fit).rows["leverage"], theirs.get_influence().hat_matrix_diag)
    found = fit.model.predict(frame.assign(site=["new", None, *frame.site[2:]]))
    assert found["status"][:2].tolist() == ["unknown_category", "missing"]
    assert_allclose(found[["mean_lower", "mean_upper"]][2:], theirs.get_prediction().conf_int()[2:])


def test_a_y_that_its_levels_decide_is_an_exact_fit():
    site = np.arange(130_000) % 13
    frame = pd.DataFrame({"site": site, "y": (site + 0.1) / 3})
    assert rc.fit(frame, "y", ["site"], categories=["site"]).is_exact
