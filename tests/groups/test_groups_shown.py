"""The values in the sentences, tables and charts. Expected ones are R's or SciPy's."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from test_group_tests import UNBALANCED, UNEQUAL

import regression_core as rc
from regression_core.figures.groups import picture
from regression_core.groups.choosing import Question, answer, opening_factor
from regression_core.groups.pairs import pairs_of
from regression_core.wording import groups as words
from regression_core.wording.numbers import formatted

PRESSURE = pd.DataFrame({"site": list("aaabbb"), "y": 101_325 + np.array([-1, 0, 1, 2, 3, 4])})


def trace(chart, name):
    return next(t for t in chart.data if t.name == name and t.showlegend is not False)


def limits(means):
    y = np.array(means.y)
    return np.array([y - means.error_y.arrayminus, y + means.error_y.array]).T


def intervals(groups):
    return [stats.ttest_1samp(y, 0).confidence_interval() for _, y in groups]


@pytest.mark.parametrize(
    ("options", "text"),
    [
        (
            {"group": "b"},
            "4.143 lower for “u” than for “v” (difference -4.143, 95% interval -12.29 to 4.007).",
        ),
        (
            {"paired": "z", "alpha": 0.1},
            "1.929 higher than z (difference 1.929, 90% interval 0.8872 to 2.97).",
        ),
        (
            {"mean": 18},
            "20.79, which is 2.786 higher than 18 (difference 2.786, 95% interval -1.286 to "
            "6.857).",
        ),
    ],
)
def test_a_difference_and_its_interval_have_one_sign(options, text):
    assert words.verdict(rc.t_test(UNBALANCED, "y", **options), None, 0.05).text.endswith(text)


def test_the_table_and_panel_of_a_t_test():
    test = rc.t_test(UNBALANCED, "y", group="b")
    expected = {"Difference": -29 / 7, "95% lower": -12.292622, "95% upper": 4.0069077}
    expected |= {"t": -1.1088427, "df": 11.877957, "p-value": 0.2894447}
    assert words.result_table(test).loc["u − v"].to_dict() == pytest.approx(expected)
    d = -29 / 7 / np.sqrt(UNBALANCED.groupby("b")["y"].var().mean())
    assert [stat.value for stat in words.panel(test)] == ["-4.143", f"{d:.4g}", "14"]


def test_what_one_factor_shows():
    result = rc.anova(UNBALANCED, "y", "a")
    expected = {"df": 2, "Sum of squares": 530.27381, "Mean square": 265.1369, "F": 25.12424}
    expected |= {"p-value": 7.9184e-05, "η²": 0.820404}
    assert words.result_table(result).loc["a"].to_dict() == pytest.approx(expected, rel=1e-4)
    assert [stat.value for stat in words.panel(result)] == ["7.92e-05", "82%", "14"]
    assert words.verdict(result, pairs_of(result), 0.05).text == (
        "Every pair clearly differs. Clearest: “r” averages 16.25 more than “p” "
        "(95% interval 10.05 to 22.45)."
    )


def test_what_two_factors_show():
    result = rc.anova(UNBALANCED, "y", ["a", "b"])
    verdict = words.verdict(result, pairs_of(result, "a"), 0.05)
    assert verdict.title.endswith("by a (p = 7.38e-05) and by b (p = 0.0176).")
    assert verdict.text.startswith("No clear evidence that the gaps by a depend on b (p = 0.875).")
    assert [stat.value for stat in words.panel(result)] == ["90.7%", "52.6%", "14"]


@pytest.mark.parametrize("factors", [["a", "b"], ["b", "a"]])
def test_pairs_open_on_the_factor_that_matters(factors):
    assert opening_factor(rc.anova(UNBALANCED, "y", factors), 0.01) == "a"


def test_what_unequal_variances_show():
    result = rc.anova(UNEQUAL, "y", "g")
    welch = formatted(words.corrected(result)[1])
    assert list(welch.loc["g"]) == ["91.52", "2", "6.455", "1.83e-05"]
    table = words.pairs_table(pairs_of(result), 0.05)
    assert list(table.index + table["Lower group"]) == ["ca", "cb", "ba"]
    assert list(table["Evidence"]) == ["clear", "clear", "not clear"]


def test_large_close_means_keep_the_digits_in_which_they_differ():
    test = rc.t_test(PRESSURE, "y", group="site")
    shown = words.shown(words.means_table(test.cells, 0.05), 0.05)
    assert shown[["Mean", "95% lower", "95% upper"]].to_numpy().tolist() == [
        ["101,325", "101,322.5", "101,327.5"],
        ["101,328", "101,325.5", "101,330.5"],
    ]
    hover = trace(picture(test, 0.05), "Mean and 95% interval").customdata[1]
    assert "Mean 101,328 (101,325.5 to 101,330.5)" in hover
    against_zero = rc.t_test(PRESSURE, "y")
    assert words.panel(against_zero)[0].value == "101,326.5"
    assert words.shown(words.result_table(against_zero), 0.05)["Difference"].item() == "101,326.5"


def test_means_of_single_rows_keep_their_digits_too():
    cells = answer(PRESSURE.assign(day=[1, 2, 3, 2, 1, 3]), Question("y", ("site", "day"))).cells
    assert words.shown(words.means_table(cells, 0.05), 0.05)["Mean"].nunique() == 6


def test_the_chart_has_each_groups_rows_mean_and_interval():
    chart, groups = picture(rc.anova(UNBALANCED, "y", "a"), 0.05), UNBALANCED.groupby("a")["y"]
    rows, means = trace(chart, "Rows"), trace(chart, "Mean and 95% interval")
    labels = np.array(chart.layout.xaxis.ticktext)
    assert list(labels[np.round(rows.x).astype(int)]) == list(UNBALANCED["a"])
    assert_allclose(rows.y, UNBALANCED["y"])
    assert_allclose(means.y, groups.mean()[labels[means.x]])
    assert_allclose(limits(means), intervals(groups))


def test_the_chart_marks_the_value_compared_with():
    chart = picture(rc.t_test(UNBALANCED, "y", mean=18), 0.05)
    assert trace(chart, "Compared with 18").y == (18, 18)


def test_the_interaction_plot_has_a_line_for_each_level():
    data = pd.concat([UNBALANCED, UNBALANCED.eval("y = z")])
    chart = picture(rc.anova(data, "y", ["a", "b"]), 0.05)
    for level, rows in data.groupby("b"):
        assert_allclose(trace(chart, level).y, rows.groupby("a")["y"].mean())
        assert_allclose(limits(trace(chart, level)), intervals(rows.groupby("a")["y"]))


@pytest.mark.parametrize(
    "labels",
    [
        ["Jan", "Feb", "Mar", "Apr", "Dec"],
        ["JUNE", "JULY", "AUGUST"],
        ["März", "Mai", "Okt."],
        ["Thur", "Fri", "Sat", "Sun"],
        ["April", "June", "Zoe"],
    ],
)
def test_months_and_weekdays_are_in_calendar_order(labels):
    data = pd.DataFrame({"when": labels * 2, "y": range(2 * len(labels))})
    means = words.means_table(answer(data, Question("y", ("when",))).cells, 0.05)["Mean"]
    assert list(means.index) == labels
    assert_allclose(means, data.groupby("when")["y"].mean()[labels])


def test_in_python_two_months_keep_the_sign_that_r_gives():
    data = pd.DataFrame({"month": ["Jan", "Feb"] * 2, "y": [1, 5, 2, 8]})
    assert rc.t_test(data, "y", group="month").difference == 5
