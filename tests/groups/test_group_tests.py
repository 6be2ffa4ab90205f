"""Expected values are R's: t.test, anova(lm), oneway.test, TukeyHSD and ptukey."""

from dataclasses import astuple

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import regression_core as rc
from regression_core.groups import studentized_range
from regression_core.groups.choosing import Question, answer
from regression_core.groups.pairs import pairs_of
from regression_core.groups.t_tests import group_means

UNBALANCED = pd.DataFrame(
    {
        "y": [12, 15, 11, 19, 22, 18, 25, 21, 14, 30, 28, 35, 17, 24],
        "z": [11, 13, 12, 15, 20, 19, 21, 22, 10, 27, 29, 30, 15, 20],
        "a": list("pppqqqqqprrrqr"),
        "b": list("uvuuvuvvvuvvuu"),
    }
)
UNEQUAL = pd.DataFrame(
    {
        "y": [10, 10.2, 9.9, 10.1, 9.8, 10, 12, 18, 6, 15, 21, 9, 14, 20, 22, 19, 21, 18],
        "g": list("aaaaaabbbbbbbccccc"),
    }
)
BLOCKS = pd.DataFrame(
    {"y": [3, 5, 4, 8, 6, 9, 7, 12, 4, 8, 9, 10], "a": list("ppppqqqqrrrr"), "b": [1, 2, 3, 4] * 3}
)
quick = settings(derandomize=True, deadline=None, max_examples=20, database=None)


def figures(test):
    return [test.statistic, test.df, test.p_value, test.lower, test.upper]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"mean": 18}, [1.4782095, 13, 0.16316783, -1.2855421, 6.8569706]),
        ({"group": "b"}, [-1.1088427, 11.877957, 0.2894447, -12.292622, 4.0069077]),
        (
            {"group": "b", "equal_variance": True},
            [-1.1088427, 12, 0.28922661, -12.283336, 3.9976214],
        ),
        ({"paired": "z", "alpha": 0.1}, [3.2798009, 13, 0.005975505, 0.88723642, 2.9699064]),
    ],
)
def test_t_tests(options, expected):
    assert_allclose(figures(rc.t_test(UNBALANCED, "y", **options)), expected, rtol=1e-7)


def test_a_group_of_one_is_pooled():
    found = answer(pd.DataFrame({"y": [1, 2, 4, 9], "g": list("aaab")}), Question("y", ("g",)))
    assert found.kind == "pooled"
    assert_allclose(figures(found), [-3.7796447, 2, 0.063414188, -14.255833, 0.9224994], rtol=1e-7)


def test_cohens_d_is_the_difference_in_standard_deviations():
    gaps = UNBALANCED["y"] - UNBALANCED["z"]
    assert_allclose(rc.t_test(UNBALANCED, "y", paired="z").effect_size, gaps.mean() / gaps.std())


def test_each_mean_has_its_own_interval():
    means = group_means(rc.anova(UNEQUAL, "y", "g").cells, 0.05)
    for name, y in UNEQUAL.groupby("g")["y"]:
        expected = stats.ttest_1samp(y, 0).confidence_interval()
        assert_allclose(means.loc[name, ["lower", "upper"]], expected)


@pytest.mark.parametrize(
    ("data", "factors", "df", "sums", "p_values"),
    [
        (UNBALANCED, ["a"], [2, 11], [530.27381, 116.08333], [7.9184e-05]),
        (
            UNBALANCED,
            ["a", "b"],
            [2, 1, 2, 8],
            [530.27381, 60.071429, 1.8452381, 54.166667],
            [7.3785e-05, 0.017638, 0.8746],
        ),
        (
            UNBALANCED.query("a != 'r' or b != 'u'"),
            ["a", "b"],
            [2, 1, 1, 7],
            [338.22381, 40, 1.6666667, 36.166667],
            [0.00028018, 0.027203, 0.587807],
        ),
        (BLOCKS, ["a", "b"], [2, 3, 6], [27.166667, 48.916667, 6.8333333], [0.0081182, 0.0038383]),
    ],
    ids=["one way", "two way", "empty cell", "not replicated"],
)
def test_analyses_of_variance(data, factors, df, sums, p_values):
    result = rc.anova(data, "y", factors)
    assert list(result.table["df"]) == df
    assert_allclose(result.table["sum_sq"], sums, rtol=1e-7)
    assert_allclose(result.p_values, p_values, rtol=1e-4)


def test_tukey():
    pairs = pairs_of(rc.anova(UNBALANCED, "y", "a"))
    assert (pairs.method, pairs.count, pairs.differing) == ("Tukey", 3, 3)
    assert list(pairs.table["first"] + pairs.table["second"]) == ["rp", "rq", "qp"]
    assert_allclose(pairs.table["lower"], [10.045952, 3.2531716, 1.6698383], rtol=1e-6)
    assert_allclose(pairs.table["p_value"], [5.62219e-05, 0.00356673, 0.0127396], rtol=1e-4)


def test_tukey_within_blocks():
    table = pairs_of(rc.anova(BLOCKS, "y", ["a", "b"]), "a").table
    assert_allclose(table["upper"], [5.8153672, 5.0653672, 3.0653672], rtol=1e-6)
    assert_allclose(table["p_value"], [0.00845337, 0.0250864, 0.606909], rtol=1e-4)


def test_unequal_spreads_bring_welch_and_games_howell():
    result = rc.anova(UNEQUAL, "y", "g")
    assert_allclose(result.brown_forsythe_p_value, 0.010167, rtol=1e-4)
    assert_allclose(astuple(result.welch), [91.520766, 2, 6.4554606, 1.8312204e-05], rtol=1e-7)
    pairs = pairs_of(result)
    assert (pairs.method, pairs.differing) == ("Games-Howell", 2)
    assert_allclose(pairs.table["lower"], [7.486863, 0.451778, -2.373885], atol=1e-4)
    # ptukey(df = Inf) integrated over the SD: at 4 df, ptukey itself is 0.5% out this far along.
    assert_allclose(pairs.table["p_value"], [0.000302842212, 0.0366984772, 0.235013869], rtol=1e-6)


def test_levels_that_no_cell_links_are_not_compared():
    elsewhere = BLOCKS.assign(a=BLOCKS["a"].str.upper(), b=BLOCKS["b"] + 10)
    pairs = pairs_of(rc.anova(pd.concat([BLOCKS, elsewhere]), "y", ["a", "b"]), "a")
    assert pairs.count == 6
    assert_allclose(pairs.table["difference"], [3.5, 3.5, 2.75, 2.75, 0.75, 0.75])


def test_many_critical_values_follow_the_exact_ones():
    df = np.geomspace(4, 60, 30)
    found = studentized_range.critical_values(0.05, 10, df) * np.sqrt(2)
    assert_allclose(found[::14], stats.studentized_range.isf(0.05, 10, df[::14]), rtol=1e-4)


def test_many_groups_are_all_tested_and_listed():
    group = np.repeat(np.arange(100), 4)
    data = pd.DataFrame({"g": group, "y": np.tile([-3, -1, 1, 3], 100) + 50 * (group == 7)})
    pairs = pairs_of(rc.anova(data, "y", "g"))
    assert (pairs.count, pairs.differing, len(pairs.table)) == (4950, 99, 4950)
    assert set(pairs.table["first"][:99]) == {"7"}


def test_incomplete_rows_are_left_out_and_counted():
    gaps = pd.DataFrame({"y": [np.inf, 3.0, np.nan], "g": ["a", None, "d"]})
    result = rc.anova(pd.concat([UNEQUAL, gaps]), "y", "g")
    pd.testing.assert_frame_equal(result.table, rc.anova(UNEQUAL, "y", "g").table)
    assert "3 rows of 21" in result.notices[0]


AWKWARD = UNBALANCED.assign(
    serial=range(14),
    same=0.1,
    by_a=UNBALANCED["a"].map({"p": 0.1, "q": 0.2, "r": 0.7}),
    shifted=UNBALANCED["y"] + 0.1,
    lonely=["one"] + ["rest"] * 13,
    blank=np.nan,
)


@pytest.mark.parametrize(
    ("call", "y", "options", "message"),
    [
        (rc.anova, "y", {"factors": "serial"}, "“serial” is an identifier"),
        (rc.anova, "y", {"factors": "same"}, "“same” has only one group"),
        (rc.anova, "y", {"factors": ["a", "by_a"]}, "“by_a” already tells"),
        (rc.anova, "y", {"factors": []}, "one or two"),
        (rc.anova, "y", {"factors": "y"}, "“y” is chosen twice"),
        (rc.anova, "same", {"factors": "a"}, "“same” is the same in every row"),
        (rc.anova, "by_a", {"factors": "a"}, "“by_a” follows exactly from “a”"),
        (rc.anova, "a", {"factors": "b"}, "“a” holds no numbers"),
        (rc.t_test, "blank", {}, "“blank” is empty"),
        (rc.t_test, "y", {"group": "a"}, "“a” has 3 groups"),
        (rc.t_test, "y", {"group": "lonely"}, "“one” of “lonely” has one row"),
        (rc.t_test, "y", {"paired": "shifted"}, "“y − shifted” is the same"),
        (rc.t_test, "y", {"paired": "z", "group": "b"}, "not both"),
        (rc.t_test, "y", {"mean": "ten"}, "Set mean"),
        (rc.t_test, "y", {"alpha": 5}, "Set alpha"),
    ],
)
def test_refusals_name_their_cause(call, y, options, message):
    with pytest.raises(rc.RegressionError, match=message):
        call(AWKWARD, y, **options)


@quick
@given(st.integers(0, 10**6), st.integers(2, 6), st.sampled_from([0, 2**40]))
def test_f_is_scipys_wherever_y_lies(seed, groups, shift):
    random = np.random.default_rng(seed)
    data = pd.DataFrame({"g": np.arange(30) % groups, "y": random.integers(0, 50, 30)})
    expected = stats.f_oneway(*(y for _, y in data.groupby("g")["y"])).statistic
    found = rc.anova(data.assign(y=data["y"] + shift), "y", "g").table["f"].iloc[0]
    assert_allclose(found, expected, rtol=1e-9, atol=1e-12)


@quick
@given(st.integers(0, 10**6))
def test_type_two_sums_are_what_each_factor_adds_to_the_other(seed):
    random = np.random.default_rng(seed)
    data = pd.DataFrame(random.integers(0, [3, 4, 99], (40, 3)), columns=["a", "b", "y"])

    def rss(*factors):
        design = pd.get_dummies(data[list(factors)].astype(str)).to_numpy(float)
        return np.sum((data["y"] - design @ np.linalg.lstsq(design, data["y"], rcond=1e-9)[0]) ** 2)

    expected = [rss("b") - rss("a", "b"), rss("a") - rss("a", "b")]
    assert_allclose(rc.anova(data, "y", ["a", "b"]).table["sum_sq"][:2], expected, rtol=1e-8)


@pytest.mark.parametrize("groups", [3, 12, 500])
@pytest.mark.parametrize("df", [2, 10, 1_000])
def test_the_studentized_range_is_scipys(groups, df):
    t = np.array([0, 1, 3, 5])
    found = studentized_range.p_values(t, groups, np.full(len(t), df))
    assert_allclose(found, stats.studentized_range.sf(t * np.sqrt(2), groups, df), rtol=1e-5)


@quick
@given(st.floats(0, 30), st.floats(1, 1e6))
def test_the_range_of_two_is_students_t_far_into_the_tail(t, df):
    found = studentized_range.p_values(np.array([t]), 2, np.array([df]))
    assert_allclose(found, 2 * stats.t.sf(t, df), rtol=1e-7)
