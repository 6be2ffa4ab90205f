"""The checks, and what the last remedy changed."""

from functools import partial

import streamlit as st

import regression_core as rc
from pages.parts import leaving_out, plots, state, widgets
from pages.parts.text import MARKS, guarded, plain, say
from regression_core.figures.residuals import of_check
from regression_core.presenting import tables
from regression_core.presenting.judgement import without_unrelated

# Rows times coefficients: about a second of checks.
MOST_CELLS_UNASKED = 3_000_000


def in_a_line(fit: rc.Fit) -> None:
    """Checks that would be slow run only when asked for."""
    is_quick = len(fit.rows) * fit.solution.coefficients.size <= MOST_CELLS_UNASKED
    if is_quick or state.chosen("checked", None) == state.spec():
        summary = without_unrelated(state.diagnosis(), state.project().unrelated).summary()
        st.markdown(f"{MARKS[summary.tone]} {plain(summary)}", wrap=True)
        _ask_about_groups(fit)
    else:
        ask = partial(state.choose, {"checked": state.spec()})
        st.button("Check the assumptions", type="tertiary", icon=":material/rule:", on_click=ask)


def _ask_about_groups(fit: rc.Fit) -> None:
    """Asked here too, as the p-values on this page are too sure until it is answered."""
    unrelated = state.project().unrelated
    alarms = without_unrelated(state.diagnosis(), unrelated).alarms
    remedies = (remedy for check in alarms for remedy in check.remedies(fit))
    if asked := next((remedy.spec for remedy in remedies if remedy.is_question), None):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown(plain(f"Do rows of the same {asked.cluster} belong together?"), wrap=True)
            st.button("Yes", on_click=partial(state.set_spec, asked, "Changed the model"))
            st.button("No", on_click=partial(state.update, unrelated=(*unrelated, asked.cluster)))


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
