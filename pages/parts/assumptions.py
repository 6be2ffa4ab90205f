"""The checks, and what the last remedy changed."""

from functools import partial

import streamlit as st

import regression_core as rc
from pages.parts import leaving_out, plots, state, widgets
from pages.parts.text import MARKS, guarded, plain, say
from regression_core.figures.residuals import of_check
from regression_core.presenting import tables

# Rows times coefficients: about a second of checks.
MOST_CELLS_UNASKED = 3_000_000


def in_a_line(fit: rc.Fit) -> None:
    """Checks that would be slow run only when asked for."""
    is_quick = len(fit.rows) * fit.solution.coefficients.size <= MOST_CELLS_UNASKED
    if is_quick or state.chosen("checked", None) == state.spec():
        summary = state.diagnosis().summary()
        st.markdown(f"{MARKS[summary.tone]} {plain(summary)}", wrap=True)
    else:
        ask = partial(state.choose, {"checked": state.spec()})
        st.button("Check the assumptions", type="tertiary", icon=":material/rule:", on_click=ask)


def checks() -> None:
    fit, diagnosis = state.fit(), state.diagnosis()
    if not diagnosis.applicable:
        say(diagnosis.summary().text, "Judge it by its test errors and by cross-validation.")
        return
    for check in diagnosis.applicable:
        outcome = check.outcome()
        title = f"{MARKS[outcome.tone]} **{check.title}**: {outcome.title.lower()}."
        st.markdown(f"{title} {plain(outcome.text)}", help=check.harm)
    offered = {check.name: check.title for check in diagnosis.applicable}
    offered["classic"] = "Classic statistics"
    chosen = state.choice("plot", next(iter(diagnosis.failed), None), offered)
    name = st.pills("Look closer at", offered, format_func=offered.__getitem__, **chosen)
    if name == "classic":
        widgets.stats(diagnosis.classic())
    elif name:
        draw = partial(of_check, fit, diagnosis.checks[name])
        plots.charts(state.remember("plot", (state.spec(), name), draw), name)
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
