import numpy as np
import pytest
from samples import CURVES, standards
from shown import drawn, numbers_in, rounded, stated

import regression_core as rc
from regression_core.checks.remedies import next_step
from regression_core.export.report import report
from regression_core.export.script import script
from regression_core.figures import lines
from regression_core.presenting import curves, tables
from regression_core.wording.equation import equations

DOSES = 0, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100


@pytest.mark.parametrize("name", CURVES)
def test_the_equation_the_script_and_the_report_give_the_curve(name):
    rows = standards(name)
    fit = rc.fit(rows, "y", ["x"], curve=name)
    (equation,) = equations(fit)
    code = equation[4:].replace("×", "*").replace("−", "-").replace("^", "**")
    assert list(eval(code, {"exp": np.exp, "x": rows.x})) == pytest.approx(fit.expected, abs=2e-3)
    exec(script(None, fit, None), ran := {"table": rows})
    assert ran["fit"].terms.equals(fit.terms)
    assert equation in report(None, fit, rc.validate(fit)).decode()


def test_a_half_life_is_ln_2_over_the_rate_and_so_are_its_limits():
    fit = rc.fit(standards("exponential"), "y", ["x"], curve="exponential")
    start, rate = fit.terms[["estimate", "lower", "upper"]].to_numpy()
    time = -np.log(2) / rate
    assert list(curves.terms(fit).loc["half-life"].iloc[[0, 2, 3]]) == pytest.approx(time)
    assert stated(curves.panel(fit))["Half-life"] == rounded(time[0])
    sentence = curves.meaning(fit, "x")[0]
    assert "halves" in sentence
    assert [n for n in numbers_in(sentence) if n != 95] == rounded([start[0], 0, *time])


def test_doses_over_decades_get_a_logarithmic_axis_with_a_place_for_zero():
    rows = standards("dose_response", DOSES)
    fit = rc.fit(rows, "y", ["x"], curve="dose_response")
    for chart in curves.effect_chart(fit, "x"), lines.split(rc.validate(fit)):
        assert (chart.layout.xaxis.type, chart.layout.xaxis.ticktext[0]) == ("log", "0")
    chart = curves.effect_chart(fit, "x")
    zero, line = chart.layout.xaxis.tickvals[0], drawn(chart, "Curve")
    assert list(drawn(chart, "Rows")["x"]) == list(rows.x.replace(0, zero))
    wanted = CURVES["dose_response"][0](line.x.replace(zero, 0), *fit.terms["estimate"])
    assert list(line.y) == pytest.approx(list(wanted))
    even = rc.fit(standards("saturation"), "y", ["x"], curve="saturation")
    assert curves.effect_chart(even, "x").layout.xaxis.type is None


@pytest.mark.parametrize(
    ("name", "x"), [("saturation", range(10)), ("plateau", range(10)), ("dose_response", DOSES)]
)
def test_the_curve_that_made_the_data_is_suggested_and_is_the_next_step(name, x):
    line = rc.fit(standards(name, x)[["x", "y"]], "y", ["x"])
    assert rc.suggest(line).spec.curve == name
    assert next_step(rc.validate(line)).remedy.spec.curve == name
    after = rc.validate(rc.fit(line.source.frame, "y", ["x"], curve=name))
    assert "bend" not in tables.before_and_after(rc.validate(line), after)["Faults found"]["After"]


def test_six_doses_in_duplicate_are_enough_for_a_next_step():
    rows = standards("saturation", (0.3, 1, 2, 5, 10, 20)).groupby("x").head(2)
    assert next_step(rc.validate(rc.fit(rows, "y", ["x"]))).remedy.spec.curve == "dose_response"


def test_the_answer_is_the_point_and_each_standard_is_read_back():
    rows = standards("saturation")
    fit = rc.fit(rows, "y", ["x"], curve="saturation")
    (top, half), found = fit.terms["estimate"], rc.solve_for_x(fit.model, 4)
    chart = lines.solved(fit.model, 4, found, 1, fit)
    (point,) = chart.select_traces({"name": "Your reading"})
    assert [*point.x, *point.y] == pytest.approx([half * 4 / (top - 4), 4])
    assert point.x[0] + point.error_x.array[0] == pytest.approx(found.answers[0].upper)
    means = rows.groupby("x").y.mean().iloc[1:]
    wanted = 100 * half * means / (top - means) / means.index
    assert list(tables.standards(fit)["Recovery (%)"].iloc[1:]) == pytest.approx(list(wanted))
