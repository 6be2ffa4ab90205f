import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from samples import hills

import regression_core as rc
from regression_core.figures import importance
from regression_core.modelling import effects
from regression_core.presenting import describer_of
from regression_core.presenting.why import why

X = ["noise", "site", "a", "b", "c"]


@pytest.fixture(scope="module")
def fit():
    frame = hills(2_000)
    return rc.fit(frame.assign(a=frame["a"].mask(frame.index < 40)), "y", X, method="flexible")


def test_the_curve_is_the_wave_with_the_rows_around_it(fit):
    traces = {trace.name: trace for trace in rc.chart(fit).data}
    curve, points = traces["Flexible"], traces["Rows"]
    about_the_wave = curve.y - 3 * np.sin(curve.x)
    assert np.ptp(about_the_wave) < 0.7
    assert len(points.x) == 1_960
    assert np.std(points.y - 3 * np.sin(points.x)) == pytest.approx(1, abs=0.1)


def test_a_pair_is_a_few_lines_whose_slopes_follow_the_other_column(fit):
    (pair,) = effects.pairs(fit)
    for line in importance.pair(fit, *pair).data:
        held = float(line.name.split()[1])
        assert np.polyfit(line.x, line.y, 1)[0] == pytest.approx(held / 2, abs=0.15)


def test_the_bars_are_ranked_and_the_sentences_tell_the_curve(fit):
    chart, show = importance.columns_that_matter(fit, 4), describer_of(fit)
    assert (chart.layout.yaxis.ticktext[0], chart.layout.yaxis.ticktext[3]) == ("a", "site")
    assert_allclose(chart.data[0].x, fit.importance[:4])
    told = " ".join(show.meaning(fit, "a"))
    highest, lowest = map(float, re.findall(r"near (-?[\d.]+)\.", told))
    assert (highest, lowest) == pytest.approx((np.pi / 2, -np.pi / 2), abs=0.3)
    assert "Where a is blank" in told
    assert show.meaning(fit, "noise") == ["The predictions are about as good without noise."]
    assert show.meaning(fit, "b")[-1] == "How much it matters depends on “c”."
    assert show.panel(fit)[0].value == "4 of 5"


def test_why_shows_each_move_and_nothing_for_the_typical_row(fit):
    typical = {x.name: x.typical for x in fit.encoding.numbers} | {"site": "east"}
    typical["site"] = fit.encoding["site"].levels[fit.encoding["site"].typical]
    assert why(fit.model, typical) is None
    chart = why(fit.model, typical | {"a": -1.5})
    assert chart.layout.yaxis.ticktext == ("a",)
    assert chart.data[0].x[0] == pytest.approx(3 * (np.sin(-1.5) - np.sin(typical["a"])), abs=0.3)


@pytest.mark.parametrize("y", ["y", "high"])
def test_the_report_and_the_summary_have_no_p_value_and_no_gap_in_their_words(y, tmp_path):
    frame = hills(300).assign(high=lambda r: r["y"] > 0, site=lambda r: r["site"].mask(r.index < 9))
    fit = rc.fit(frame, y, X, method="flexible")
    rc.report(fit, tmp_path / "report.html")
    body = (tmp_path / "report.html").read_text("utf-8").partition("<body>")[2]
    words = re.sub(r"(?s)<script.*?</script>|<[^>]*>", " ", body) + str(rc.summary(fit))
    assert not re.search(r"p-value|p = |\bnan\b", words)
    assert "Which columns matter" in body
