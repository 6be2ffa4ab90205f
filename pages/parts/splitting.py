"""Which rows are held out."""

import streamlit as st

from pages.parts import state
from regression_core.wording.glossary import HELP

_WAYS = {"random": "At random", "order": "The last by {}", "group": "Whole groups of {}"}


def controls() -> None:
    share, way, seed = st.columns([6, 3, 1.6], gap="medium")
    share.slider(
        "Test share", 5, 50, format="%d%%", help=HELP["Test share"], **state.setting("share")
    )
    usable = [column for column in state.columns() if column.distinct > 1]
    ways = [
        ("random", None),
        *(("order", column.name) for column in sorted(usable, key=lambda c: not c.is_time)),
        *(("group", column.name) for column in usable),
    ]
    chosen = state.split_choice()
    way.selectbox(
        "Test rows",
        ways if chosen in ways else [chosen, *ways],
        format_func=lambda way: _WAYS[way[0]].format(way[1]),
        help="The last rows test a forecast. Groups suit rows that share a patient or site.",
        **state.bound("split", chosen, lambda new: state.workspace().choices.update(split=new)),
    )
    seed.number_input(
        "Seed",
        0,
        2**32 - 1,
        help=HELP["Seed"],
        disabled=chosen[0] == "order",
        **state.setting("seed"),
    )
