"""Find a better model: one button, and what it found."""

from functools import partial

import streamlit as st

import regression_core as rc
from pages.parts import plots, state
from pages.parts.text import alert, aside, guarded, plain
from regression_core.figures.suggestion import side_by_side
from regression_core.judging.suggestion.search import Suggestion
from regression_core.presenting.suggestion import headline, suggested, warnings

LABEL = "Find a better model"
HELP = "Tries other columns, logarithms, bends, pairs and kinds of model against this one."


def button() -> None:
    if st.button(LABEL, icon=":material/search:", help=HELP):
        state.choose({"suggesting": True})
    if state.chosen("suggesting", False):
        with guarded():
            try:
                found = _search()
            except rc.RegressionError as error:
                _close()
                # After a stop, this button is itself the way to start again.
                if not isinstance(error, state.StoppedError):
                    raise
            else:
                _window(found)


def _close() -> None:
    state.choose({"suggesting": False})


def _search() -> Suggestion:
    fit, share, rows = state.fit(), state.test_share(), state.test_rows()
    # Random rows that nobody chose give way to the latest, should the search bring in a year.
    is_open = rows.way == "random" and not rows.is_chosen
    how = {"seed": state.project().seed} if is_open else state.split()
    work, key = partial(rc.suggest, fit, share, **how), (state.spec(), fit.threshold, share, how)
    return state.remember("suggestion", key, work, "Trying models on the training rows")


@st.dialog(LABEL, width="medium", on_dismiss=_close)
def _window(found: Suggestion) -> None:
    with guarded():
        verdict = headline(found)
        for message in [verdict, *warnings(found)]:
            alert(message)
        offered = found.spec if found.finding == "better" else None
        if offered:
            st.markdown(f"**Suggested:** {plain(suggested(offered))}")
            plots.charts(side_by_side(found), "suggestion")
        with st.container(horizontal=True):
            is_advised = verdict.tone == "good"
            use = offered and st.button("Use it", type="primary" if is_advised else "secondary")
            keep = st.button("Keep mine" if offered else "Close")
        aside(found.notices)
        if use:
            state.adopt(found, verdict.title)
        if use or keep:
            _close()
            st.rerun()
