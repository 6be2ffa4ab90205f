import numpy as np
import pandas as pd
import pytest
from samples import as_file
from scipy import linalg, stats
from statsmodels.stats.anova import AnovaRM

import regression_core as rc
from regression_core.columns.choices import columns_of
from regression_core.groups import choosing
from regression_core.groups.matching import LINE
from regression_core.groups.pairs import pairs_of

TIMES = ["a", "b", "c", "d"]


def wide(seed=0, effect=0.5):
    """Subjects differ widely, and each wanders off, so that sphericity fails."""
    random = np.random.default_rng(seed)
    walks = (random.normal(size=(14, 4)) * [9, 0.3, 0.3, 2]).cumsum(axis=1)
    return pd.DataFrame(walks + effect * np.arange(4), columns=TIMES).assign(id=range(14))


def long(frame):
    return frame.melt("id", var_name="time", value_name="y").sample(frac=1, random_state=0)


def test_it_is_statsmodels_f_with_greenhouse_and_geissers_correction():
    result = rc.anova(long(wide()), "y", "time", pair_by="id")
    f, df, residual_df, p = AnovaRM(long(wide()), "y", "id", ["time"]).fit().anova_table.iloc[0]
    assert list(result.table.loc["time", ["f", "df", "p_value"]]) == pytest.approx([f, df, p])
    blocks = rc.anova(long(wide()), "y", ["time", "id"]).table
    assert result.table.to_numpy() == pytest.approx(blocks.to_numpy(), nan_ok=True)
    contrasts = linalg.helmert(4)
    roots = np.linalg.eigvalsh(contrasts @ wide()[TIMES].cov().to_numpy() @ contrasts.T)
    epsilon = roots.sum() ** 2 / (3 * np.sum(roots**2))
    assert result.repeated.epsilon == pytest.approx(epsilon)
    assert result.p_values == pytest.approx([stats.f.sf(f, epsilon * df, epsilon * residual_df)])


def test_with_two_groups_it_is_the_paired_t_test():
    frame = wide()[["a", "b", "id"]]
    (p,) = rc.anova(long(frame), "y", "time", pair_by="id").p_values
    assert p == pytest.approx(stats.ttest_rel(frame["a"], frame["b"]).pvalue)


def test_pairs_are_paired_t_tests_on_the_studentized_range():
    frame = wide().assign(c=lambda rows: rows["b"])
    pairs = pairs_of(rc.anova(long(frame), "y", "time", pair_by="id")).table
    for first, second, *_, p in pairs.to_numpy():
        is_same = {first, second} == {"b", "c"}
        t = 0 if is_same else stats.ttest_rel(frame[first], frame[second]).statistic
        assert p == pytest.approx(stats.studentized_range.sf(t * 2**0.5, 4, 13), rel=1e-3)


def test_a_subject_with_a_gap_is_left_out_and_counted():
    frame = wide()
    frame.loc[3, "b"] = None
    result = rc.anova(long(frame), "y", "time", pair_by="id")
    assert result.p_values == pytest.approx(
        rc.anova(long(frame.dropna()), "y", "time", pair_by="id").p_values
    )
    assert "3 rows left out" in result.notices[-1]


def test_refusals():
    rows = long(wide()).assign(half=lambda r: r["id"] % 2)
    with pytest.raises(rc.RegressionError, match="must keep to one group"):
        rc.anova(
            rows.assign(late=rows["time"] > "b", half=rows["time"].isin(["a", "c"])),
            "y",
            ["late", "half"],
            pair_by="id",
        )
    with pytest.raises(rc.RegressionError, match="one in each group, and one more"):
        rc.anova(rows.query("half == 0 or time > 'a'"), "y", ["time", "half"], pair_by="id")
    with pytest.raises(rc.RegressionError, match="has 7 rows in the group"):
        rc.anova(rows, "y", "time", pair_by="half")
    with pytest.raises(rc.RegressionError, match="exactly the same amounts"):
        rc.anova(rows.assign(y=rows["id"] + rows["time"].map(ord)), "y", "time", pair_by="id")


def test_subjects_are_found_or_else_the_files_lines_are_offered():
    rows = long(wide()).assign(half=lambda r: r["id"] % 2)
    assert choosing.identifiers(rows, columns_of(rows), "time") == {"id": True}
    assert choosing.subjects(rows, columns_of(rows), ["half", "time"]) == "id"
    assert choosing.subjects(rows, columns_of(rows), ["time", "id"]) is None
    assert choosing.subjects(rows, columns_of(rows), ["half"]) is None
    twice = pd.concat([rows, rows.assign(y=rows["y"] + 1)])
    assert choosing.subjects(twice, columns_of(twice), ["time"]) == "id"

    table = rc.stack(rc.read_table(as_file(wide()[TIMES])), TIMES, "time", "y")
    assert choosing.identifiers(table, columns_of(table), "time") == {LINE: False}
    assert rc.anova(table, "y", "time", pair_by=LINE).p_values == pytest.approx(
        rc.anova(rows, "y", "time", pair_by="id").p_values
    )
