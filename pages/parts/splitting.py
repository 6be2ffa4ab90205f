"""Which rows are held out, and where a probability becomes a class."""

from dataclasses import replace
from typing import Any

import streamlit as st

import regression_core as rc
from pages.parts import state
from regression_core.project.value import Split
from regression_core.wording.glossary import HELP

_WAYS = {"random": "At random", "order": "The last by {}", "group": "Whole groups of {}"}


def _field(name: str) -> dict[str, Any]:
    value = getattr(state.project(), name)
    return state.bound(name, value, lambda new: state.update(**{name: new}))


def controls() -> None:
    share, way, seed = st.columns([6, 3, 1.6], gap="medium")
    help_text = HELP["Test share"]
    share.slider("Test share", 5, 50, format="%d%%", help=help_text, **_field("test_percent"))
    usable = [column for column in state.columns() if column.distinct > 1]
    ways = [
        Split(),
        *(Split("order", column.name) for column in sorted(usable, key=lambda c: not c.is_time)),
        *(Split("group", column.name) for column in usable),
    ]
    chosen = replace(state.test_rows(), is_chosen=True)
    way.selectbox(
        "Test rows",
        ways if chosen in ways else [chosen, *ways],
        format_func=lambda split: _WAYS[split.way].format(split.column),
        help="The last rows test a forecast. Groups suit rows that share a patient or site.",
        **state.bound("split", chosen, lambda new: state.update(split=new)),
    )
    is_ordered = chosen.way == "order"
    seed.number_input(
        "Seed", 0, 2**32 - 1, help=HELP["Seed"], disabled=is_ordered, **_field("seed")
    )


def threshold(fit: rc.Fit) -> None:
    def store(new: float) -> None:
        state.store(state.project().with_threshold(*state.predicted_class(fit), new))

    held = state.bound("threshold", fit.threshold, store)
    st.slider("Threshold", 0.01, 0.99, step=0.01, help=HELP["Threshold"], **held)
