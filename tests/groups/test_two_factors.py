"""Two factors where the classical table misleads: repeated measures, and unequal spreads."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import linalg, stats
from statsmodels.stats.anova import anova_lm

import regression_core as rc
from regression_core.columns.choices import columns_of
from regression_core.groups import choosing
from regression_core.groups.pairs import pairs_of
from regression_core.wording import groups as words

WEEKS, SIZES = ["w1", "w2", "w3", "w4"], {"a": 5, "b": 8, "c": 6}


def animals(seed=0, effect=1):
    random, diet = np.random.default_rng(seed), np.repeat(list(SIZES), list(SIZES.values()))
    walks = (random.normal(size=(len(diet), 4)) * [4, 0.3, 0.3, 2]).cumsum(axis=1)
    walks += effect * np.outer(diet == "b", [0, 2, 4, 6])
    return pd.DataFrame(walks, columns=WEEKS).assign(
        diet=diet, pig=lambda r: "p" + r.index.astype(str)
    )


def long(frame):
    return frame.melt(["pig", "diet"], var_name="week", value_name="y").sample(
        frac=1, random_state=0
    )


def mixed(frame, factors=("diet", "week")):
    return rc.anova(long(frame), "y", list(factors), pair_by="pig")


@pytest.mark.parametrize("factors", [("diet", "week"), ("week", "diet")])
def test_a_mixed_design_tests_each_term_in_its_own_stratum(factors):
    frame, result = animals(), mixed(animals(), factors)
    between = anova_lm(smf.ols("y ~ diet", frame.assign(y=frame[WEEKS].mean(axis=1))).fit())
    formulas = "y ~ pig", "y ~ pig + week", "y ~ pig + week + changes"
    rows = long(frame)
    cell = (rows["diet"] + rows["week"]).mask((rows["diet"] == "a") | (rows["week"] == "w1"), "")
    within = anova_lm(*(smf.ols(own, rows.assign(changes=cell)).fit() for own in formulas))
    table = result.table.rename(index={"week × diet": "diet × week"})
    assert_allclose(table.loc["diet", ["f", "p_value"]], between.loc["diet", ["F", "PR(>F)"]])
    assert_allclose(table.loc[["week", "diet × week"], "f"], within["F"][1:])
    assert_allclose(table.loc["pig", ["df", "sum_sq"]], [16, 4 * between["sum_sq"]["Residual"]])

    errors = (frame[WEEKS] - frame.groupby("diet")[WEEKS].transform("mean")).to_numpy()
    roots = linalg.svdvals(errors @ linalg.helmert(4).T) ** 2
    epsilon = roots.sum() ** 2 / (3 * roots @ roots)
    week, both = stats.f.sf(within["F"][1:], epsilon * np.array([3, 6]), epsilon * 48)
    wanted = {"diet": between["PR(>F)"]["diet"], "week": week}
    assert_allclose(result.p_values, [*map(wanted.get, factors), both])
    assert f"ε = {epsilon:.4g}" in words.corrected(result)[0]
    assert words.reasons(result)[0].startswith("Mixed analysis of variance")


def test_pairs_of_a_mixed_design():
    frame, result = animals(), mixed(animals())
    by_diet = [own[WEEKS] for _, own in frame.groupby("diet")]

    def p_values(pairs):
        return {frozenset(row[:2]): row[-1] for row in pairs.table.to_numpy()}

    theirs = stats.tukey_hsd(*(own.mean(axis=1) for own in by_diet)).pvalue[0, 1]
    assert p_values(pairs_of(result, "diet"))[frozenset("ab")] == pytest.approx(theirs, rel=1e-3)
    changes = smf.ols("I(w2 - w1) ~ diet", frame).fit()
    t = abs((frame["w2"] - frame["w1"]).mean()) / np.sqrt(changes.scale / len(frame))
    found = p_values(pairs_of(result, "week"))[frozenset(WEEKS[:2])]
    assert found == pytest.approx(stats.studentized_range.sf(t * 2**0.5, 4, 16), rel=1e-3)
    cells, t = pairs_of(result), abs(smf.ols("w4 ~ diet", frame).fit().tvalues["diet[T.b]"])
    found = p_values(cells)[frozenset(["a, w4", "b, w4"])]
    assert found == pytest.approx(stats.studentized_range.sf(t * 2**0.5, 12, 16), rel=1e-3)
    leading = cells.table[: cells.count]
    assert (cells.count, cells.held) == (12, "week")
    assert (leading["first"].str[-2:] == leading["second"].str[-2:]).all()


def test_subjects_are_found_in_either_factor_though_some_dropped_out():
    frame = long(animals()).query("not (pig == 'p3' and week == 'w4')")
    for factors in (["diet", "week"], ["week", "diet"], ["week"]):
        question = choosing.Question("y", tuple(factors))
        assert choosing.repeated(frame, columns_of(frame), question) == {"pig": True}
    result = rc.anova(frame, "y", ["diet", "week"], pair_by="pig")
    assert_allclose(result.p_values, mixed(animals().drop(3)).p_values)
    assert "3 rows left out" in result.notices[0]


@pytest.mark.parametrize(("gaps", "found"), [(10, {"pig": False}), (19, {})])
def test_pairing_is_not_chosen_where_gaps_in_y_would_cost_many_rows(gaps, found):
    frame = long(animals().assign(w4=lambda r: r["w4"].mask(r.index < gaps)))
    frame.loc[frame.eval("pig == 'p18' and week == 'w4'"), "y"] = 1.0
    assert choosing.repeated(frame, columns_of(frame), choosing.Question("y", ("week",))) == found


def uneven(seed):
    """The smallest combinations spread most, and nothing differs."""
    sizes, sds = [6, 20, 20, 8, 30, 12], [6, 1, 1, 4, 1, 1]
    frame = pd.DataFrame(
        {"a": np.repeat(list("pppqqq"), sizes), "b": np.repeat(list("xyzxyz"), sizes)}
    )
    return frame.assign(y=np.random.default_rng(seed).normal(0, np.repeat(sds, sizes)))


def test_unequal_spreads_keep_the_level_that_the_classical_table_loses():
    results = [rc.anova(uneven(seed), "y", ["a", "b"]) for seed in range(300)]
    ours = np.mean([np.less(result.p_values, 0.05) for result in results], axis=0)
    classical = np.mean([result.table["p_value"][:3] < 0.05 for result in results], axis=0)
    assert ours == pytest.approx(0.05, abs=0.035)
    assert classical[1:].min() > 0.2


def test_a_factor_of_two_levels_is_a_welch_test_of_its_adjusted_difference():
    frame = uneven(0)
    result, model = rc.anova(frame, "y", ["a", "b"]), smf.ols("y ~ a + b", frame)
    frame["weight"] = np.linalg.pinv(model.exog)[1]
    cells = frame.groupby(["a", "b"])
    parts = cells["y"].var() * cells["weight"].apply(lambda own: own @ own)
    df = parts.sum() ** 2 / (parts**2 / (cells.size() - 1)).sum()
    p_value = 2 * stats.t.sf(abs(model.fit().params["a[T.q]"]) / np.sqrt(parts.sum()), df)
    assert result.p_values[0] == pytest.approx(p_value)
    assert pairs_of(result, "a").table["p_value"][0] == pytest.approx(p_value, rel=1e-3)
    shown = words.corrected(result)[1].loc["a"]
    assert_allclose(shown, [stats.f.isf(p_value, 1, df), 1, df, p_value])
