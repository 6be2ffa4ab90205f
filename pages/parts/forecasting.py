"""The next periods, for a model of a number on a date or a year alone."""

import streamlit as st

import regression_core as rc
from pages.parts import state, widgets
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


def table(model: rc.Model, count: int) -> None:
    found = next_periods(model, count)
    widgets.table(found, "forecast", shown=found.set_axis(found.index.astype(str)))
