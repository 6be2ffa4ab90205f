"""The three ways in: a file, pasted cells, an example."""

from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

import regression_core as rc
from pages.parts import look, state, widgets
from regression_core.examples import EXAMPLES, Example

DROP = "Drop CSV, Excel, SPSS, Stata, SAS, JSON, Parquet or zip, or a saved project or model"
BLANK = '<svg xmlns="http://www.w3.org/2000/svg"/>'


def in_full(under_them: Callable[[], None]) -> None:
    file, cells = st.columns([3, 2], gap="medium")
    with file.container(key="first-file"):
        widgets.drop_zone(DROP, state.take, with_model=True)
    with cells:
        _paste_box("Or paste cells")
    under_them()
    st.subheader("Or try an example", anchor=False)
    grid, pictures = st.grid(6, min_column_width=160), []
    for place, example in enumerate(EXAMPLES):
        with grid.container(key=f"example-{place}", border=True, gap="xsmall", height="stretch"):
            pictures.append(st.empty())
            pictures[-1].html(look.image(BLANK))
            _example_button(example, type="tertiary")
            st.markdown(f":small[{example.shows}]")
            st.caption(example.source)
    # Last, so that nothing waits for the examples' data.
    for picture, example in zip(pictures, EXAMPLES, strict=True):
        picture.html(_picture(example))


@cache
def _picture(example: Example) -> str:
    return look.image(example.picture(), f"The scatter of {example.title}")


def in_brief() -> None:
    with st.container(key="next-file", width="content"):
        widgets.drop_zone(DROP, state.take, with_model=True)
    # A new key closes it once it has brought a new file.
    with st.popover("Paste or example", key=f"sources {state.origin().sha256}"):
        _paste_box("Paste cells")
        with st.container(gap="xsmall"):
            for example in EXAMPLES:
                _example_button(example, width="stretch", help=f"{example.shows} {example.source}")


def _paste_box(label: str) -> None:
    def read(text: str) -> None:
        _open("pasted.csv", text.encode())

    widgets.paste_box("pasted", label, "Read these cells", read, "dose\tresponse\n1\t2.3")


def _example_button(example: Example, **style: Any) -> None:
    def fit() -> None:
        _open(example.file_name, example.content(), rc.Spec(example.y, example.x))
        state.session().next_page = "Fit"

    st.button(example.title, on_click=state.put_off, args=(fit,), **style)


def _open(name: str, content: bytes, spec: rc.Spec | None = None) -> None:
    state.open_file(state.workspace().receive(name, content, is_users_file=False), spec)
