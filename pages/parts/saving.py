"""Keeping the work for another day, and taking it off the server."""

from functools import partial

import streamlit as st

from pages.parts import returning, state, widgets
from regression_core.project import archive


def save_button() -> None:
    held = state.workspace()
    name = held.project.files[0].name
    content = partial(archive.packed, held.project, dict(held.contents))
    widgets.download("Save project", (name.rpartition(".")[0] or name) + archive.SUFFIX, content)


def controls() -> None:
    if not state.project().files:
        return
    with st.popover("Save or forget", icon=":material/save:"):
        save_button()
        st.caption("One file with your data and every choice. Drop it on Upload to carry on.")
        st.button("Forget my data", icon=":material/delete:", on_click=returning.forget)
        st.caption(f"Your work is held {returning.KEPT}.")
