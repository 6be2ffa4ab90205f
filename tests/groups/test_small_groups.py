"""Unequal spreads, where some groups say too little of their own."""

from dataclasses import astuple

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.stats.oneway import anova_generic

import regression_core as rc
from regression_core.groups.pairs import pairs_of
from regression_core.wording import groups as words


def alike(sizes, sds, seed=0):
    """Groups with one mean."""
    group = np.repeat([f"g{i}" for i in range(len(sizes))], sizes)
    y = np.random.default_rng(seed).normal(0, np.repeat(sds, sizes))
    return pd.DataFrame({"g": group, "y": y})


def p_value_of(result, *names):
    table = pairs_of(result).table
    return table["p_value"][table["first"].isin(names) & table["second"].isin(names)].item()


@pytest.mark.parametrize(
    ("sizes", "sds"),
    [
        ([100, 100, 12, 1], [1, 1, 5, 1]),
        ([100, 100, 12, 10], [1, 1, 5, 0]),
        ([60, 60, *[2] * 6], [1, 4, *[2] * 6]),
    ],
    ids=["one row", "one value", "many of two rows"],
)
def test_the_level_holds(sizes, sds):
    results = [rc.anova(alike(sizes, sds, seed), "y", "g") for seed in range(150)]
    assert np.mean([result.p_values[0] < 0.05 for result in results]) < 0.09
    assert np.mean([pairs_of(result).differing > 0 for result in results]) < 0.09


def test_a_small_group_brings_boxs_test_and_its_own_df():
    frame = alike([40, 40, 3], [1, 6, 1])
    frame.loc[frame["g"] == "g2", "y"] += 5
    result, own = rc.anova(frame, "y", "g"), frame.groupby("g")["y"].agg(["mean", "var", "size"])
    theirs = anova_generic(*own.to_numpy().T, use_var="bf")
    expected = [theirs.statistic, *theirs.df, theirs.pvalue]
    assert result.welch is None
    assert_allclose(astuple(result.tests[0]), expected)
    heading, shown, _ = words.corrected(result)
    assert heading == "Go by Box's approximation:"
    assert_allclose(shown.loc["g"], expected)
    assert words.reasons(result)[0].endswith("and it allows for that.")

    groups = dict(list(frame.groupby("g")["y"]))
    for other, df in [("g1", None), ("g2", 2)]:
        welch = stats.ttest_ind(groups["g0"], groups[other], equal_var=False)
        chance = stats.studentized_range.sf(abs(welch.statistic) * 2**0.5, 3, df or welch.df)
        assert p_value_of(result, "g0", other) == pytest.approx(chance, rel=1e-3)


def test_the_verdict_does_not_deny_a_pair_that_a_wide_group_hides():
    frame = alike([30, 30, 3], [1, 1, 12], seed=1)
    frame.loc[frame["g"] == "g1", "y"] += 2
    result, means = rc.anova(frame, "y", "g"), frame.groupby("g")["y"].mean()
    message = words.verdict(result, pairs_of(result), 0.05)
    assert result.p_values[0] > 0.05
    assert message.title == "Some groups of g differ in y."
    assert f"“g1” averages {means['g1'] - means['g0']:.4g} more than “g0”" in message.text
    assert message.text.endswith(f"at once is not clear (p = {result.p_values[0]:.3g}).")


def test_a_group_of_one_row_takes_the_pooled_variance():
    frame = alike([40, 40, 1], [1, 6, 1])
    frame.loc[80, "y"] = 20
    own = frame.groupby("g")["y"].agg(["mean", "var"])
    t = (20 - own["mean"]["g0"]) / np.sqrt(own["var"]["g0"] / 40 + own["var"].mean())
    chance = stats.studentized_range.sf(t * 2**0.5, 3, 4)
    assert p_value_of(rc.anova(frame, "y", "g"), "g0", "g2") == pytest.approx(chance, rel=1e-3)


def test_two_factors_allow_for_unequal_spreads_beside_a_combination_of_one_row():
    def frame(seed):
        rows = alike([6, 20, 20, 8, 30, 1], [6, 1, 1, 4, 1, 1], seed)
        place = rows["g"].str[1].astype(int)
        return rows.assign(a=place // 3, b=place % 3)

    results = [rc.anova(frame(seed), "y", ["a", "b"]) for seed in range(150)]
    assert np.mean([np.less(result.p_values, 0.05) for result in results], axis=0).max() < 0.1
    assert np.isfinite(pairs_of(results[0], "b").table["p_value"]).all()
