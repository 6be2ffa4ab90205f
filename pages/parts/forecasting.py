"""The next periods, for a model of a number on a date or a year alone."""

from contextlib import suppress
from functools import partial

import streamlit as st

import regression_core as rc
from pages.parts import state, widgets
from pages.parts.text import aside
from regression_core.modelling.means import Numeric
from regression_core.presenting.forecast import next_periods
from regression_core.wording.forecast import period, usual_periods

MOST_PERIODS = 1_000


def periods(model: rc.Model) -> int:
    """How many the user wants, or 0 for a model that has none."""
    if not (model.can_forecast and isinstance(model.mean, Numeric)):
        return 0
    time, _ = model.encoding.timeline
    return int(state.chosen(f"periods of {time.name}", usual_periods(time)))


def ask(model: rc.Model) -> None:
    if count := periods(model):
        time, spacing = model.encoding.timeline
        held = state.choice(f"periods of {time.name}", count)
        st.number_input(f"{period(spacing).capitalize()}s ahead", 1, MOST_PERIODS, **held)


def offer_remedy() -> None:
    """Whoever wants the next periods may skip Validate, where a missed season is found."""
    with suppress(rc.RegressionError):
        judged = state.judgement()
        if (remedy := judged.remedy) and not remedy.is_question:
            is_fault = judged.verdict.tone in ("warn", "bad")
            why = judged.verdict.title if is_fault else "It could do better."
            widgets.offer(why, remedy.label, partial(state.apply, remedy.label, remedy.spec))
            aside([judged.why])
    if state.last_trial():
        st.button("Undo the change of model", icon=":material/undo:", on_click=state.undo)


def table(model: rc.Model, count: int) -> None:
    found = next_periods(model, count)
    widgets.table(found, "forecast", shown=found.set_axis(found.index.astype(str)))
