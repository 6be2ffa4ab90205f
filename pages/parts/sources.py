"""The three ways in: a file, pasted cells, an example."""

from functools import partial

import streamlit as st

import regression_core as rc
from pages.parts import state, widgets
from regression_core.examples import EXAMPLES, Example


def in_full() -> None:
    file, cells = st.columns(2, gap="large")
    with file:
        _drop_zone()
        st.caption("CSV, text, Excel, OpenDocument or Parquet, just as you saved it.")
    with cells:
        _paste_box()
    st.subheader("Or try an example", anchor=False)
    grid = st.grid(3, min_column_width=230, border=True)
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
        with st.popover("Paste cells", key=f"paste {state.origin().sha256}"):
            _paste_box()
        with st.popover("Examples", key=f"examples {state.origin().sha256}"):
            for example in EXAMPLES:
                _example_button(example, help=f"{example.shows} {example.source}")


def _drop_zone(collapsed: bool = False) -> None:
    widgets.drop_zone("Drop a file here", state.take, collapsed)


def _paste_box() -> None:
    def read() -> None:
        state.put_off(partial(_open, "pasted.csv", st.session_state["pasted"].encode()))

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
        args=(lambda: _open(example.file_name, example.content(), rc.Spec(example.y, example.x)),),
        width="stretch",
        help=help,
    )


def _open(name: str, content: bytes, spec: rc.Spec | None = None) -> None:
    state.open_file(state.workspace().receive(name, content, is_users_file=False), spec)
