"""Which model Predict and Monitor use: the present fit, or one from a file."""

import streamlit as st

import regression_core as rc
from pages.parts import state, widgets
from pages.parts.text import alert, aside, notes
from regression_core.wording.equation import describe
from regression_core.wording.messages import Message


def need_model() -> rc.Model:
    space = state.workspace()
    if space.loaded_model:
        return space.loaded_model
    if space.data is None:
        alert(
            Message(
                "info", "There is no model yet. Upload a file and fit one, or load a saved one."
            )
        )
        widgets.link("Upload", "Go to Upload")
        loader()
        st.stop()
    with widgets.needing_a_fit(loader):
        state.model()
    return state.model()


def loader() -> None:
    widgets.drop_zone("A saved model (.json)", lambda _name, content: state.load_model(content))


def about(model: rc.Model) -> None:
    space = state.workspace()
    kind = "Saved model" if space.loaded_model else "Model"
    aside([f"{kind}: {describe(model.spec)}. Fitted on {model.profile.rows:,} rows."])
    notes(model.notices)
    if space.loaded_model and space.data:
        st.button("Use the present fit", on_click=state.load_model, args=(None,))
