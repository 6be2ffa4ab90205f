from dataclasses import replace
from functools import partial

import streamlit as st

from pages.parts import (
    assumptions,
    comparing,
    following,
    pictures,
    plots,
    splitting,
    state,
    widgets,
)
from pages.parts.text import alert, aside, plain, say
from regression_core.presenting import presenter_of, tables
from regression_core.presenting.judgement import Judgement
from regression_core.presenting.paper.paragraph import on_a_test_chart
from regression_core.wording.equation import describe
from regression_core.wording.validation import how_split

widgets.heading("Can I trust it?")
widgets.need_data()
with widgets.needing_a_fit():
    state.fit()
splitting.controls()


def headline() -> None:
    fit, validation = state.fit(), state.validation()
    top = st.container()
    picture, figures = st.columns([3, 2], gap="medium")
    with picture:
        following.charts([presenter_of(fit.mean).split_chart(validation)], "split")
        pictures.note(*on_a_test_chart(validation))
    with figures:
        if fit.threshold:
            splitting.threshold(fit)
        widgets.table(tables.scoreboard(validation), "scores", explained=True)
    # Last, so that the picture and the scores never wait for it.
    judged = state.judgement()
    with top:
        verdict(judged)
    with figures:
        if judged.this_split:
            say(judged.this_split)
        aside([*validation.notices, *fit.row_notices])
        assumptions.last_change()


def verdict(judged: Judgement) -> None:
    words, step = st.columns([3, 1], gap="medium", vertical_alignment="center")
    remedy = judged.remedy
    asked = judged.why if remedy and remedy.is_question else ""
    with words:
        alert(replace(judged.verdict, text=f"{judged.verdict.text} {asked or judged.advice}"))
    with step:
        if remedy:
            click = partial(state.apply, remedy.label, remedy.spec)
            st.button(plain(remedy.label), "remedy", type="primary", on_click=click, wrap=True)
            if asked:
                unrelated = (*state.project().unrelated, remedy.spec.cluster)
                st.button("No, they do not", on_click=partial(state.update, unrelated=unrelated))
            else:
                aside([judged.why])
        elif state.validation().finding in ("overfits", "no_better", "extreme_rows"):
            widgets.way_on("Fit", "Change the model")
        else:
            widgets.way_on("Predict", "Make a prediction")


def about() -> None:
    fit, validation = state.fit(), state.validation()
    way = [how_split(validation)] * (state.test_rows().way != "random")
    aside([f"{describe(fit.spec)}.", *presenter_of(fit.mean).verdict(validation)[1], *way])


def test_rows() -> None:
    validation = state.validation()
    show = presenter_of(validation.fit.mean)
    plots.charts(show.test_charts(validation), "test")
    for table in show.test_tables(validation):
        widgets.table(table, "classes", explained=True)


following.live(headline)
contents = {
    "This split": about,
    "Checks": assumptions.checks,
    "Test errors": test_rows,
    "Cross-validation": comparing.folds,
    "Compare models": comparing.pinned,
}
widgets.tabs("validate", contents)
