"""Which model Predict and Monitor use: the present fit, or one from a file."""

import streamlit as st

import regression_core as rc
from pages.parts import state, widgets
from pages.parts.text import aside, notes
from regression_core.wording.equation import describe


def need_model() -> rc.Model:
    if not (state.project().saved_model or state.has_data()):
        widgets.to_upload("There is no model yet. Upload a file and fit one, or load a saved one.")
        loader()
        st.stop()
    with widgets.needing_a_fit(loader):
        state.model()
    return state.model()


def loader() -> None:
    widgets.drop_zone("A saved model (.json)", state.load_model)


def about(model: rc.Model, with_notices: bool = True) -> None:
    saved = state.project().saved_model
    kind = "Saved model" if saved else "Model"
    aside([f"{kind}: {describe(model.spec)}. Fitted on {model.profile.rows:,} rows."])
    notes(model.notices if with_notices else [])
    if saved and state.has_data():
        st.button("Use the present fit", on_click=state.load_model, args=(None,))
