"""Cross-validation, and pinned models."""

from functools import partial

import streamlit as st

import regression_core as rc
from pages.parts import state, widgets
from pages.parts.text import MARKS, aside, guarded, plain, say
from regression_core.presenting import tables
from regression_core.project.pins import side_by_side
from regression_core.wording.equation import describe

ON_THE_SAME_ROWS = (
    "All are refitted on the same rows and folds; a lower error is better. A dash marks figures "
    "that cannot be compared with the present model's."
)
HOW_TO_PIN = "Pin this model, change it on Fit, and come back to see both on the same folds."


def _fold_count() -> int:
    help_text = "The rows are cut into this many parts, and each is predicted from the others."
    count = state.project().folds or min(10, max(2, len(state.fit().rows) // 2))
    held = state.bound("folds", count, lambda new: state.update(folds=new))
    st.number_input("Folds", 2, 50, help=help_text, width=160, **held)
    return count


def folds() -> None:
    fit, count, how = state.fit(), _fold_count(), state.split()
    key = state.spec(), fit.threshold, count, how
    scores = state.remember(
        "folds", key, lambda: rc.cross_validate(fit, count, **how), "Cross-validating"
    )
    sentence, table = tables.folds(scores, fit.mean.LOSS)
    say(sentence, *["Each fold is predicted from earlier rows only."] * bool(how["order"]))
    widgets.table(table, "folds")


def pinned() -> None:
    pins, current, how = state.project().pins, state.spec(), state.split()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        count = _fold_count()
        st.button(
            "Pin this model",
            icon=":material/push_pin:",
            disabled=current in pins,
            on_click=partial(state.update, pins=(*pins, current)),
        )
    work = partial(side_by_side, state.dataset().table, state.fit(), current, pins, count, how)
    refusals: dict[int, str] = {}
    with guarded():
        key = current, pins, count, how
        compared, refusals = state.remember("comparison", key, work, "Comparing")
        widgets.table(tables.comparison(compared), "comparison")
        aside([ON_THE_SAME_ROWS if len(compared) > 1 else HOW_TO_PIN])
    for place, pin in enumerate(pins):
        _pin(place, pin, refusals.get(place))


def _pin(place: int, pin: rc.Spec, refusal: str | None) -> None:
    name = f"Pin {place + 1}"
    with st.container(horizontal=True, vertical_alignment="center"):
        use = partial(state.use_pin, pin, f"{name} is now the model")
        is_idle = pin == state.spec() or not set(pin.columns) <= set(state.dataset().table.frame)
        st.button("Use", f"use {name}", on_click=use, disabled=is_idle)
        st.button("Unpin", f"unpin {name}", on_click=partial(state.unpin, pin))
        why = f"  \n{MARKS['warn']} Not compared. {plain(refusal)}" if refusal else ""
        st.markdown(f"**{name}:** {plain(describe(pin, 40))}{why}", width="stretch")
