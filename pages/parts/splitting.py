"""Which rows are held out, and where a probability becomes a class."""

from dataclasses import replace

import streamlit as st

import regression_core as rc
from pages.parts import sliders, state
from regression_core.project.restoring import predicted_class
from regression_core.project.value import TEST_PERCENTS, Split
from regression_core.wording.glossary import HELP

_WAYS = {"random": "At random", "order": "The last by {}", "group": "Whole groups of {}"}


def controls() -> None:
    usable = [column for column in state.columns() if column.distinct > 1]
    ways = [
        Split(),
        *(Split("order", column.name) for column in sorted(usable, key=lambda c: not c.is_time)),
        *(Split("group", column.name) for column in usable),
    ]
    chosen = replace(state.test_rows(), is_chosen=True, among=None)
    share, way, seed = st.columns([6, 3, 1.6], gap="medium")
    with share:
        sliders.slider(
            "Test share",
            TEST_PERCENTS,
            state.project().test_percent,
            "{}%".format,
            lambda new: state.update(test_percent=new),
            HELP["Test share"],
        )
    way.selectbox(
        "Test rows",
        ways if chosen in ways else [chosen, *ways],
        format_func=lambda split: _WAYS[split.way].format(split.column),
        help="The last rows test a forecast. Groups suit rows that share a patient or site.",
        **state.bound("split", chosen, lambda new: state.update(split=new)),
    )
    held = state.bound("seed", state.project().seed, lambda new: state.update(seed=new))
    if chosen.way != "order":
        seed.number_input("Seed", 0, 2**32 - 1, help=HELP["Seed"], **held)


def threshold(fit: rc.Fit) -> None:
    def store(percent: int) -> None:
        state.store(state.project().with_threshold(*predicted_class(fit), percent / 100))

    assert fit.threshold
    percent = min(max(round(100 * fit.threshold), 1), 99)
    sliders.slider(
        "Threshold", range(1, 100), percent, lambda n: f"{n / 100:.2f}", store, HELP["Threshold"]
    )
