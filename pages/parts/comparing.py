"""Cross-validation, pinned models and the search for a model."""

from dataclasses import replace

import pandas as pd
import streamlit as st

import regression_core as rc
from pages.parts import assumptions, state, widgets
from pages.parts.text import alert, aside, say
from regression_core.modelling.fit import fit_spec
from regression_core.presenting import tables
from regression_core.wording.equation import describe
from regression_core.wording.validation import suggestion

ON_THE_SAME_ROWS = (
    "All are refitted on the same rows and folds; a lower error is better. A dash marks figures "
    "that cannot be compared with the present model's."
)
HOW_TO_PIN = "Pin this model, change it on Fit, and come back to see both on the same folds."


def _fold_count() -> int:
    help_text = "The rows are cut into this many parts, and each is predicted from the others."
    default = min(10, max(2, len(state.fit().rows) // 2))
    return int(
        st.number_input("Folds", 2, 50, help=help_text, width=160, **state.choice("folds", default))
    )


def folds() -> None:
    fit, count, how = state.fit(), _fold_count(), state.split()
    key = state.fit_key(), count, how
    scores = state.remember(
        "folds", key, lambda: rc.cross_validate(fit, count, **how), "Cross-validating"
    )
    sentence, table = tables.folds(scores, fit.family.LOSS)
    say(sentence, *["Each fold is predicted from earlier rows only."] * bool(how["order"]))
    widgets.table(table, "folds")


def pinned() -> None:
    space, current, how = state.workspace(), state.fit_key(), state.split()
    others = [
        spec
        for spec in space.pinned
        if spec != current and spec.y == current.y and state.dataset().suits(spec)
    ]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        count = _fold_count()
        st.button(
            "Pin this model",
            icon=":material/push_pin:",
            disabled=current in space.pinned,
            on_click=space.pinned.append,
            args=(current,),
        )
        if space.pinned:
            st.button("Unpin all", on_click=space.pinned.clear)

    def compare() -> pd.DataFrame:
        fits = {f"Now: {describe(current, 40)}": state.fit()}
        for i, spec in enumerate(others, 1):
            fits[f"Pin {i}: {describe(spec, 40)}"] = fit_spec(state.dataset().table, spec)
        return rc.compare(fits, count, **how)

    compared = state.remember("comparison", (current, others, count, how), compare, "Comparing")
    widgets.table(tables.comparison(compared), "comparison")
    aside([ON_THE_SAME_ROWS if others else HOW_TO_PIN])


def suggested() -> None:
    assumptions.last_change()
    fit, share, how = state.fit(), state.test_share(), state.split()
    key = state.fit_key(), share, how
    if not state.holds("suggestion", key):
        say("Search all columns and curves on the training rows for the simplest good model.")
        if not st.button("Suggest a model", icon=":material/search:"):
            return
    bar = st.empty()
    found = state.remember(
        "suggestion", key, lambda: rc.suggest(fit, share, **how, progress=bar.progress), "Searching"
    )
    bar.empty()
    for message in suggestion(
        found, fit.family.LOSS, describe(found.spec, 40) if found.spec else ""
    ):
        alert(message)
    aside(found.notices)
    if found.spec:
        st.button(
            "Use this model",
            on_click=state.apply,
            args=("Use the suggested model", replace(found.spec, alpha=fit.spec.alpha)),
        )
