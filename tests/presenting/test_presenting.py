import re

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import ols
from samples import rows
from shown import numbers_in, rounded

import regression_core as rc
from regression_core.figures.residuals import of_check
from regression_core.presenting import describer_of, presenter_of
from regression_core.wording.equation import equations


def everything_shown(fit):
    show, validation, first = presenter_of(fit.mean), rc.validate(fit), fit.source.frame.iloc[0]
    about = describer_of(fit)
    figures = [show.split_chart(validation), *show.test_charts(validation)]
    words = [
        about.panel(fit),
        about.summary(fit),
        show.verdict(validation),
        equations(fit),
        about.caveats(fit),
    ]
    for name in fit.spec.x:
        figures += [about.effect_chart(fit, name), *about.residual_charts(fit, name)]
        figures.append(show.prediction_chart(fit.model, name, first.to_dict(), fit))
        words.append(about.meaning(fit, name))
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


def cannot_work(y, x, options):
    method, weighs = options.get("method"), options.keys() & {"weights", "errors"}
    is_one_slope = x in (["x"], ["z"], ["day"]) and not options.keys() & {"degree", "intercept"}
    return bool(
        (y != "y" and (method or weighs))
        or (method and weighs)
        or (method == "median_median" and not is_one_slope)
        or ("degree" in options and x[0] == "site")
        or ("intercept" in options and "day" in x)
    )


@given(requests().filter(lambda request: cannot_work(*request)))
def test_a_combination_that_cannot_work_is_refused(request):
    y, x, options = request
    with pytest.raises(rc.RegressionError):
        rc.fit(rows(), y, x, **options)


@given(requests().filter(lambda request: not cannot_work(*request)))
def test_every_other_combination_is_shown_whole(request):
    y, x, options = request
    figures, words = everything_shown(rc.fit(rows(), y, x, **options))
    assert not re.search(r"\bnan\b|—\W* (to|in) ", words)
    assert all(
        figure.layout.xaxis.title.text and figure.layout.yaxis.title.text for figure in figures
    )


@pytest.mark.parametrize("y", ["y", "won"])
def test_charts_do_not_grow_with_the_rows(y):
    frame = pd.concat([rows(2_000, seed) for seed in range(50)], ignore_index=True)
    figures, _ = everything_shown(rc.fit(frame, y, ["x", "site"]))
    assert max(len(figure.to_json()) for figure in figures) < 120_000


def test_the_summary_holds_the_equation_the_panel_the_terms_and_the_meaning():
    text, theirs = (
        str(rc.summary(rc.fit(rows(), "y", ["x"], errors="classical"))),
        ols("y ~ x", rows()),
    )
    first, slope = theirs.params
    (term,) = [line for line in text.splitlines() if line.startswith("x ")]
    assert f"y = {first:.4g} + {slope:.4g} × x" in text
    assert re.search(rf"R² +{theirs.rsquared:.4g}", text)
    assert numbers_in(term) == rounded(list(theirs.summary2().tables[1].loc["x"]), 3)
    assert f"a rise of {slope:.4g} in y" in text
