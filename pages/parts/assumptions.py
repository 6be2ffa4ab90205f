"""The checks, the remedy for each that fails, and what the last remedy changed."""

from functools import partial

import streamlit as st

from pages.parts import leaving_out, state, widgets
from pages.parts.text import guarded, plain, say
from regression_core.figures.residuals import of_check
from regression_core.judging.remedies import remedies
from regression_core.presenting import tables
from regression_core.wording import checks as words


def checks() -> None:
    fit, diagnosis = state.fit(), state.diagnosis()
    last_change()
    for name, check in words.applicable(diagnosis).items():
        outcome, harm = words.outcome(name, check), words.HARMS[name]
        title = f"{widgets.MARKS[outcome.tone]} **{words.TITLES[name]}**: {outcome.title.lower()}."
        if name not in diagnosis.failed:
            st.markdown(f"{title} {plain(outcome.text)}", help=harm)
            continue
        finding, fixes = st.columns([3, 2], gap="medium", vertical_alignment="center")
        finding.markdown(f"{title} {plain(outcome.text)} {harm}")
        with fixes.container(horizontal=True):
            for remedy in remedies(fit, name):
                click = partial(state.apply, remedy.label, remedy.spec)
                st.button(plain(remedy.label), f"{name} {remedy.label}", on_click=click)
    plots = {name: words.TITLES[name] for name in words.applicable(diagnosis)} | {
        "classic": "Classic statistics"
    }
    chosen = state.choice("plot", next(iter(diagnosis.failed), None), plots)
    name = st.pills("Look closer at", plots, format_func=plots.__getitem__, **chosen)
    if name == "classic":
        widgets.stats(words.classic(diagnosis))
    elif name:
        widgets.charts(
            state.remember("plot", (state.spec(), name), lambda: of_check(fit, name)), name
        )
    if name == "influence":
        leaving_out.influential_rows(fit)
    leaving_out.bring_back()


def last_change() -> None:
    if not (change := state.last_trial()):
        return
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            say(f"Done: {change.label}.")
            st.button("Undo", icon=":material/undo:", on_click=state.undo)
        with guarded():
            before, after = state.validation_before(), state.validation()
            widgets.table(tables.before_and_after(before, after), "before and after")
