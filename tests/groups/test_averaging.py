"""Subjects that have several rows in a group count once."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.anova import AnovaRM

import regression_core as rc
from regression_core.columns.choices import columns_of
from regression_core.groups import choosing
from regression_core.wording import groups as words


def hens(seed=0):
    """Eighteen on three diets that make no difference, each weighed in six weeks."""
    random, hen = np.random.default_rng(seed), np.repeat(np.arange(18), 6)
    weight = random.normal(size=18)[hen] + 0.3 * random.normal(size=108)
    columns = {"hen": [f"h{i}" for i in hen], "diet": np.array(list("abc"))[hen % 3]}
    return pd.DataFrame(columns | {"week": np.tile(np.arange(6), 18), "weight": weight})


def replicated(frame, *factors):
    return choosing.replicated(frame, columns_of(frame), factors)


def test_the_test_is_that_of_the_subjects_means():
    frame = hens().drop(index=[0, 1, 2])
    means = [own.groupby("hen")["weight"].mean() for _, own in frame.groupby("diet")]
    result = rc.anova(frame, "weight", "diet", average_by="hen")
    assert result.table["p_value"]["diet"] == pytest.approx(stats.f_oneway(*means).pvalue)
    assert "mean of its 3 to 6 rows" in words.reasons(result)[-1]
    assert (words.panel(result)[-1].label, words.panel(result)[-1].value) == ("Means used", "18")
    two = rc.t_test(frame.query("diet != 'c'"), "weight", group="diet", average_by="hen")
    assert two.p_value == pytest.approx(stats.ttest_ind(*means[:2], equal_var=False).pvalue)


def test_it_is_seldom_sure_of_a_difference_that_is_not_there():
    def alarms(**how):
        found = (rc.anova(hens(seed), "weight", "diet", **how) for seed in range(60))
        return sum(result.p_values[0] < 0.05 for result in found)

    assert alarms(average_by="hen") <= 7 < 20 <= alarms()


def test_subjects_in_every_group_are_then_paired():
    frame = hens().assign(stage=lambda r: r["week"] // 2).rename(columns={"hen": "subject"})
    theirs = AnovaRM(frame, "weight", "subject", ["stage"], aggregate_func="mean").fit()
    result = choosing.answer(frame, choosing.Question("weight", ("stage",), average_by="subject"))
    assert result.repeated.f == pytest.approx(theirs.anova_table["F Value"].iloc[0])
    assert "clear “Average rows by”" in words.reasons(result)[0]
    assert replicated(frame, "stage") == {"subject": True}
    assert replicated(frame, "week") == {}


def test_subjects_are_chosen_only_where_that_is_plain():
    assert replicated(hens(), "diet") == {"hen": True}
    assert replicated(hens().assign(hen=np.arange(108) // 6 + 1), "diet") == {"hen": True}
    assert replicated(hens()[:54], "diet") == {"hen": False}
    assert replicated(hens().replace("h0", None), "diet") == {"hen": False}
    assert replicated(hens(), "week") == replicated(hens(), "diet", "week") == {}
    ages = pd.DataFrame({"age": np.tile(np.arange(20, 60), 3)}).assign(old=lambda r: r["age"] > 40)
    assert replicated(ages, "old") == {}


def test_rows_without_a_subject_are_counted_and_one_subject_a_group_is_refused():
    result = rc.anova(hens().replace("h0", None), "weight", "diet", average_by="hen")
    assert result.notices[0].startswith("6 rows of 108 left out")
    with pytest.raises(rc.RegressionError, match="only one “hen”"):
        rc.anova(hens()[:18], "weight", "diet", average_by="hen")
