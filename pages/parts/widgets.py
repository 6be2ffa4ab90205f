"""Widgets that several pages use."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from functools import partial
from typing import Literal

import pandas as pd
import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.parts import state
from pages.parts.downloads import download as download
from pages.parts.links import link
from pages.parts.shell import go_to
from pages.parts.text import MARKS, alert, guarded, plain
from regression_core.errors import RegressionError
from regression_core.export.spreadsheets import to_csv
from regression_core.phrases import listed
from regression_core.reading.origin import Origin
from regression_core.saving.model_file import MODEL_FILE
from regression_core.wording.glossary import HELP
from regression_core.wording.messages import Message, Stat
from regression_core.wording.numbers import formatted

LONGEST_PLAIN_TABLE = 25
DATES = date(1, 1, 2), date(9999, 12, 30)


def heading(question: str) -> None:
    st.title(question, anchor=False)


def way_on(page: str, label: str) -> None:
    if st.button(label, type="primary", icon=":material/arrow_forward:", icon_position="right"):
        go_to(page)


def offer(why: str, label: str, action: Callable[[], None]) -> None:
    """A fault in a line, and the click that mends it."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"{MARKS['warn']} :small[{plain(why)}]", wrap=True)
        st.button(plain(label), on_click=action, wrap=True)


def to_upload(why: str) -> None:
    alert(Message("info", why))
    link("Upload", "Go to Upload")


def need_data() -> None:
    if not state.has_data():
        to_upload("There is no data yet. Upload a file, or try an example.")
        st.stop()


@contextmanager
def needing_a_fit(otherwise: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Where the model cannot be fitted, say why, point to Fit and end the page."""
    with guarded():
        yield
        return
    link("Fit", "Go to Fit")
    otherwise()
    st.stop()


def drop_zone(label: str, take: Callable[[Origin], object], with_model: bool = False) -> None:
    """An uploader that hands over each file, and is then empty again.

    `with_model` lets a saved model come along with the file, and hands it over after it.
    """
    counter = f"uploads {label}"
    key = f"{counter} {st.session_state.get(counter, 0)}"

    def hand_over(files: list[tuple[str, bytes]]) -> None:
        models = [file for file in files if MODEL_FILE.is_at_the_start_of(file[1])]
        others = [file for file in files if file not in models]
        if models[1:] or others[1:]:
            raise RegressionError(
                f"{listed(name for name, _ in files)} came together. Drop one file at a time, or "
                "one with its saved model."
            )
        for name, content in [*others, *models]:
            with state.naming(name):
                take(state.workspace().receive(name, content))

    def received() -> None:
        if not (sent := st.session_state[key]):
            return
        files = sent if with_model else [sent]
        state.put_off(partial(hand_over, [(file.name, file.getvalue()) for file in files]))
        st.session_state[counter] = st.session_state.get(counter, 0) + 1
        # Streamlit would otherwise keep every file that a session has ever sent.
        if (run := get_script_run_ctx()) and hasattr(run.uploaded_file_mgr, "remove_file"):
            for file in files:
                run.uploaded_file_mgr.remove_file(run.session_id, file.file_id)

    st.file_uploader(label, accept_multiple_files=with_model, key=key, on_change=received)


def paste_box(
    key: str, label: str, verb: str, take: Callable[[str], None], example: str | None = None
) -> None:
    def submitted() -> None:
        state.put_off(partial(take, st.session_state[key]))

    with st.form(f"form {key}", border=False):
        st.text_area(label, key=key, placeholder=example, height=100)
        st.form_submit_button(verb, on_click=submitted)


def stats(items: Sequence[Stat], narrowest: int = 130, most: int = 6) -> None:
    grid = st.grid(min(len(items), most) or 1, min_column_width=narrowest)
    for item in items:
        grid.metric(
            plain(item.label),
            plain(item.value),
            plain(item.note) or None,
            delta_color="off",
            delta_arrow="off",
            help=plain(item.help),
        )


def answer(items: Sequence[Stat]) -> None:
    """The first figure large, and the others beside it."""
    row = st.container(horizontal=True, gap="medium")
    first = row.container(key="answer", width="content")
    for item in items:
        place = first if item is items[0] else row
        place.metric(plain(item.label), plain(item.value), help=plain(item.help), width="content")


def which_x(names: Sequence[str], label: str) -> str:
    """The x that charts and sentences are about."""
    if len(names) == 1:
        return names[0]
    name: str = st.selectbox(label, names, width=210, **state.choice("shown x", names[0], names))
    return name


def table(
    frame: pd.DataFrame, name: str, explained: bool = False, shown: pd.DataFrame | None = None
) -> None:
    """A table in the one number format, and its download at full precision.

    `shown` stands in for it on the page: its first rows, say, or some figures as text.
    """
    whole = frame.reset_index()
    shown = formatted(whole if shown is None else shown.reset_index())
    if len(shown) > LONGEST_PLAIN_TABLE:
        st.dataframe(shown, hide_index=True)
    else:
        st.table(shown.map(plain).rename(columns=plain), border="horizontal", hide_index=True)
    terms = [term for term in (*frame.index, *frame.columns) if explained and term in HELP]
    help_text = "\n\n".join(f"**{term}.** {plain(HELP[term])}" for term in terms)
    with st.container(horizontal=True, vertical_alignment="center"):
        download("CSV", f"{name}.csv", lambda: to_csv(whole), quiet=True)
        if terms:
            st.caption("What these mean", help=help_text, width="content")


def tabs(key: str, offered: Mapping[str, Callable[[], None] | Literal[False]]) -> None:
    """Tabs of which only the open one costs anything. One that is False is left out."""
    contents = {label: content for label, content in offered.items() if content}
    shown = st.tabs(list(contents), key=f"tabs {key}", on_change="rerun")
    for tab, content in zip(shown, contents.values(), strict=True):
        if tab.open:
            with tab, guarded():
                content()
