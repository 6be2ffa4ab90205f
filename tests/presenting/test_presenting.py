import math
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from samples import rows

import regression_core as rc
from regression_core.figures.residuals import of_check
from regression_core.presenting import presenter_of, tables
from regression_core.wording.equation import equations
from regression_core.wording.numbers import number, p_value, span


def meaning(frame, y, x, **options):
    fit = rc.fit(frame, y, x, **options)
    show = presenter_of(fit.mean)
    return " ".join([*show.meaning(fit, x[0]), *show.caveats(fit)])


def test_the_number_formats():
    values = [31.7342, 0.533328, 13270.42, 2019, -0.0, 0.00001234567, 4.9512e10, math.nan]
    assert list(map(number, values)) == [
        "31.73",
        "0.5333",
        "13,270",
        "2019",
        "0",
        "1.235e-05",
        "4.951e+10",
        "—",
    ]
    assert list(map(p_value, [1.18782e-9, 0.09799, 0.0])) == ["1.19e-09", "0.098", "< 1e-300"]
    assert span(1_000_001.2, 1_000_004.9) == "1,000,001.2 to 1,000,004.9"


@given(st.floats(-1e300, 1e300))
def test_a_number_keeps_four_digits(value):
    assert float(number(value).replace(",", "")) == pytest.approx(value, rel=5.01e-4, abs=1e-320)


def test_the_equation_has_the_digits_to_reproduce_the_predictions():
    frame = rows().assign(x=lambda r: r["x"] + 2000)
    fit = rc.fit(frame, "y", ["x"], degree={"x": 2})
    code = (
        equations(fit)[0]
        .partition(" = ")[2]
        .translate({ord(","): "", ord("×"): "*", ord("−"): "-", ord("²"): "**2"})
    )
    assert (
        np.abs(eval(code, {"x": frame["x"]}) - fit.model.predict(frame)["predicted"]).max() < 0.05
    )


def test_sentences_follow_the_scale_of_the_model():
    frame = rows()
    slope = smf.ols("np.log(y) ~ x", frame).fit().params["x"]
    assert f"a rise of {100 * math.expm1(slope):.4g}% in y" in meaning(frame, "y", ["x"], log=["y"])
    slope = smf.ols("y ~ np.log(x)", frame).fit().params.iloc[1]
    assert f"10% higher x is associated with a rise of {slope * math.log(1.1):.4g} in" in meaning(
        frame, "y", ["x"], log=["x"]
    )
    slopes = smf.ols("y ~ site + site:z", frame).fit().params[3:]
    sentence = meaning(frame, "y", ["z", "site"], interactions=[("z", "site")])
    assert [float(size) for size in re.findall(r"a \w+ of (\S+) in y", sentence)] == pytest.approx(
        list(slopes.abs()), rel=1e-3
    )


def test_sentences_claim_no_more_than_the_fit_shows():
    assert "no clear evidence" in meaning(rows(), "z", ["x"])
    assert "is the expected y where z is 0" in meaning(rows(), "y", ["z"])
    assert "only anchors" in meaning(rows(), "y", ["w"])


def test_of_many_levels_the_extremes_are_told_without_an_interval():
    frame = rows().assign(shop=list("abcdef") * 20)
    means, sentence = frame.groupby("shop")["y"].mean(), meaning(frame, "y", ["shop"])
    assert f"from {means.min():.4g} for “{means.idxmin()}” to {means.max():.4g} for" in sentence
    assert "interval" not in sentence


def everything_shown(fit):
    show, validation, first = presenter_of(fit.mean), rc.validate(fit), fit.source.frame.iloc[0]
    figures = [show.split_chart(validation), *show.test_charts(validation)]
    words = [
        show.panel(fit),
        show.summary(fit),
        show.verdict(validation),
        equations(fit),
        show.caveats(fit),
    ]
    for name in fit.spec.x:
        figures += [show.effect_chart(fit, name), *show.residual_charts(fit, name)]
        figures.append(show.prediction_chart(fit.model, name, first.to_dict(), fit))
        words.append(show.meaning(fit, name))
    for check in rc.diagnose(fit).applicable:
        figures += of_check(fit, check)
        words.append(check.outcome())
    words.append(show.prediction(fit.model, fit.model.predict(first.to_dict()).iloc[0]))
    return figures, str(words)


@st.composite
def requests(draw):
    x = draw(
        st.lists(st.sampled_from(["x", "z", "site", "day"]), min_size=1, max_size=3, unique=True)
    )
    y = draw(st.sampled_from(["y", "y", "y", "won", "grade"]))
    options = [
        {"log": [name for name in (*x, y) if name in ("x", "y")]},
        {"degree": {x[0]: 2}},
        {"interactions": [x[:2]] * (len(x) > 1)},
        {"weights": "w"},
        {"intercept": False},
        {"errors": "hc3"},
        {"method": "huber"},
        {"method": "median_median"},
        {"leave_out": [1, 2]},
    ]
    chosen = draw(st.lists(st.sampled_from(options), max_size=3))
    return y, x, {name: value for option in chosen for name, value in option.items()}


@given(requests())
def test_every_combination_is_shown_whole_or_refused(request):
    y, x, options = request
    try:
        fit = rc.fit(rows(), y, x, **options)
    except rc.RegressionError:
        return
    figures, words = everything_shown(fit)
    assert not re.search(r"\bnan\b|—\W* (to|in) ", words)
    assert all(
        figure.layout.xaxis.title.text and figure.layout.yaxis.title.text for figure in figures
    )


@pytest.mark.parametrize("y", ["y", "won"])
def test_charts_do_not_grow_with_the_rows(y):
    frame = pd.concat([rows(2_000, seed) for seed in range(50)], ignore_index=True)
    figures, _ = everything_shown(rc.fit(frame, y, ["x", "site"]))
    assert max(len(figure.to_json()) for figure in figures) < 120_000


def test_a_dense_chart_says_so_and_keeps_an_outlier_as_a_point():
    frame = rows(20_000)
    frame.loc[77, "y"] = 90.0
    fit = rc.fit(frame, "y", ["x"])
    (points,) = presenter_of(fit.mean).effect_chart(fit, "x").select_traces({"mode": "markers"})
    assert "20,000 as density" in points.name
    assert "Row 77" in points.customdata[:, 0]


def test_a_column_named_as_a_measure_keeps_its_place_among_the_influential_rows():
    frame = rows().rename(columns={"x": "Line", "z": "Leverage"})
    table = tables.influential_rows(rc.fit(frame, "y", ["Line", "Leverage"]))
    assert table.columns.is_unique
    assert list(table["Leverage (in the file)"]) == list(frame["Leverage"][table.index])
