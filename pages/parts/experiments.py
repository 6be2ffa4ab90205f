"""The tabs of the Learn page."""

from collections.abc import Sequence
from contextlib import suppress

import streamlit as st

import regression_core as rc
from pages.parts import following, plots, sliders, state, text, widgets
from regression_core.arrays import Floats
from regression_core.figures import learning as figures
from regression_core.learning import anscombe, squares
from regression_core.learning.descent import descend
from regression_core.learning.overfitting import validation_curve_of
from regression_core.learning.points import Points, example_points, own_points
from regression_core.wording import learning as words
from regression_core.wording.glossary import GLOSSARY
from regression_core.wording.numbers import number

RATES = [0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 1.02, 1.1]
STEPS = 50


def _points() -> Points:
    def choose() -> Points:
        with suppress(rc.RegressionError):
            if state.has_data() and (own := own_points(state.dataset().table, state.spec())):
                return own
        return example_points()

    return state.remember("learn points", state.project().spec, choose)


def _say_whose(points: Points) -> None:
    text.aside([words.provenance(points, has_data=state.has_data())])


def _dial(
    label: str, name: str, texts: Sequence[str], opening: int, help: str | None = None
) -> int:
    """The place of the chosen text. Notches work alike for values of any size."""
    notches = range(len(texts))
    notch: int = state.chosen(name, opening, notches)
    sliders.slider(
        label, notches, notch, texts.__getitem__, lambda new: state.choose({name: new}), help
    )
    return notch


def _number_dial(label: str, name: str, values: Floats, opening: int) -> float:
    levels: list[float] = values.tolist()
    texts = [number(level, within=levels[1] - levels[0]) for level in levels]
    return levels[_dial(label, name, texts, opening)]


def least_squares() -> None:
    points = _points()
    dials = squares.dials_of(points)
    names = [f"learn {dial} {points.y_name} {points.x_name}" for dial in ("slope", "height")]
    opening = squares.opening_notches(dials)
    first, second, third = st.columns([2, 2, 1], gap="medium", vertical_alignment="center")
    with first:
        slope = _number_dial("Slope", names[0], dials.slopes, opening[0])
    with second:
        label = words.height_label(points, dials.pivot)
        height = _number_dial(label, names[1], dials.heights, opening[1])
    best = dict.fromkeys(names, squares.NOTCHES)
    third.button("Snap to the best line", on_click=state.choose, args=(best,))
    found = squares.squares_of(points, slope, height, dials.pivot)
    following.charts(figures.squares_side_by_side(points, found.predicted), "squares")
    left, right = st.columns(2)
    with left:
        widgets.stats(words.squares_panel(found), narrowest=160)
        _say_whose(points)
    with right:
        text.alert(words.of_squares(found))


def gradient_descent() -> None:
    points, texts = _points(), list(map(str, RATES))
    first, second = st.columns(2, gap="medium")
    with first:
        rate = RATES[_dial("Learning rate", "learn rate", texts, RATES.index(0.3), words.RATE_HELP)]
    with second:
        step = _dial("Step", "learn step", list(map(str, range(STEPS + 1))), STEPS)
    run = state.remember("descent", (points, rate), lambda: descend(points.fit, rate, STEPS))
    following.charts(figures.descent_at(points, run, step, STEPS), "descent")
    text.alert(words.of_descent(run))
    _say_whose(points)


def always_plot() -> None:
    with_points = st.toggle("Show the points", **state.choice("learn points", True))
    grid = st.grid(4, min_column_width=240)
    for name, fit in state.remember("anscombe", None, anscombe.quartet).items():
        with grid.container():
            plots.chart(figures.anscombe(name, fit, with_points), f"anscombe {name}")
            text.aside([words.of_summary(anscombe.summary_of(fit))])
            if with_points:
                text.alert(words.of_checks([check.title for check in rc.diagnose(fit).alarms]))
    text.say(words.PLOTTING)
    text.aside([words.ANSCOMBE_CREDIT])


def overfitting() -> None:
    points = _points()
    validation = state.remember("validation curve", points, lambda: validation_curve_of(points))
    degrees = [str(place + 1) for place in range(len(validation.fits))]
    with st.container(width=520):
        degree = 1 + _dial("Degree", "learn degree", degrees, 0, words.DEGREE_HELP)
    following.charts(figures.overfitting(points, validation, degree), "overfitting")
    text.alert(words.of_degree(validation, degree))
    _say_whose(points)


def glossary() -> None:
    grid = st.grid(2, min_column_width=320)
    for term, meaning in GLOSSARY.items():
        grid.markdown(f"**{text.plain(term)}**  \n{text.plain(meaning)}")
