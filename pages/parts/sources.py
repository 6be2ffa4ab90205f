"""The three ways in: a file, pasted cells, an example."""

from functools import partial

import streamlit as st

import regression_core as rc
from pages.parts import state, widgets
from regression_core.examples import EXAMPLES, Example
from regression_core.reading.origin import Origin


def in_full() -> None:
    file, cells = st.columns(2, gap="large")
    with file:
        _drop_zone()
        st.caption("CSV, text, Excel, OpenDocument or Parquet, just as you saved it.")
    with cells:
        _paste_box()
    st.subheader("Or try an example", anchor=False)
    grid = st.grid(len(EXAMPLES), min_column_width=230, border=True)
    for example in EXAMPLES:
        with grid.container():
            _example_button(example)
            st.markdown(example.shows)
            st.caption(example.source)


def in_brief() -> None:
    file, others = st.columns([2, 1], vertical_alignment="center")
    with file:
        _drop_zone(collapsed=True)
    with others.container(horizontal=True):
        # A new key closes them once they have brought a new file.
        with st.popover("Paste cells", key=f"paste {state.dataset().id}"):
            _paste_box()
        with st.popover("Examples", key=f"examples {state.dataset().id}"):
            for example in EXAMPLES:
                _example_button(example, help=f"{example.shows} {example.source}")


def _drop_zone(collapsed: bool = False) -> None:
    widgets.drop_zone(
        "Drop a file here", lambda name, content: state.open_file(Origin(name, content)), collapsed
    )


def _paste_box() -> None:
    def read() -> None:
        origin = Origin("pasted.csv", st.session_state["pasted"].encode(), is_users_file=False)
        state.put_off(partial(state.open_file, origin))

    with st.form("paste", border=False):
        st.text_area(
            "Or paste cells from a spreadsheet",
            key="pasted",
            placeholder="dose\tresponse\n1\t2.3\n2\t4.1",
        )
        st.form_submit_button("Read these cells", on_click=read)


def _example_button(example: Example, help: str | None = None) -> None:
    st.button(
        example.title,
        on_click=state.put_off,
        args=(partial(_open, example),),
        width="stretch",
        help=help,
    )


def _open(example: Example) -> None:
    state.open_file(example.origin(), rc.Spec(example.y, example.x))
