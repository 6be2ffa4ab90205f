"""What surrounds every page."""

from functools import cache
from importlib import import_module
from threading import Thread

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.parts import look, pictures, returning, state
from pages.parts.links import script_of
from pages.parts.serving import free_memory
from pages.parts.text import alert, guarded
from regression_core.wording.messages import Message

TO_THE_TOP = """<script>if (%d) {
    const main = document.querySelector("[data-testid=stMain]");
    main.scrollTo(0, 0);
    main.focus();
}</script>"""
SLOW_IMPORTS = ["statsmodels.nonparametric.smoothers_lowess"]


def go_to(page: str) -> None:
    st.session_state["switches"] = st.session_state.get("switches", 0) + 1
    st.switch_page(script_of(page))


def unseen(key: str) -> DeltaGenerator:
    st.html(f"<style>div:has(> .st-key-{key}) {{display: none}}</style>")
    return st.container(key=key)


def run(page: st.Page) -> None:
    with (arrival := unseen("arrival")):
        if not returning.recognised():
            return
    state.start_run()
    held = state.session()
    if st.session_state.pop("has_returned", False) and not page.url_path:
        held.next_page = held.page if held.page != page.title else None
    look.apply()
    pictures.offer()
    with st.bottom:
        state.catch_up()
        if not held.next_page:
            _notices(page.title)
    with arrival:
        returning.note_in_browser()
        # Unlike a link, a switch of page keeps the scroll position and the keyboard's place. The
        # script runs again whenever the count in it changes.
        st.html(TO_THE_TOP % st.session_state.get("switches", 0), unsafe_allow_javascript=True)
    next_page, held.next_page = held.next_page, None
    if next_page:
        go_to(next_page)
    held.page = page.title or None
    held.open_tabs |= {str(k): v for k, v in st.session_state.items() if str(k).startswith("tabs ")}
    st.session_state["stopped"], held.stopped = held.stopped, []
    with guarded():
        page.run()
    if state.has_moved_on():
        free_memory()
    _warm_up()


def _notices(page: str) -> None:
    """Why the last thing tried was refused, or what it cost. They stay in view at any scroll."""
    held = state.session()
    news, held.news = held.news, None
    if st.session_state.get("warning") != held.warning:
        st.session_state.update(warning=held.warning, warned_on=page)
    # The word on a one-click change stays on its page. That on lost work comes along.
    is_elsewhere = state.last_trial() and st.session_state.get("warned_on") != page
    if news:
        alert(news)
    elif held.warning and not is_elsewhere:
        words, buttons = st.columns([4, 1], vertical_alignment="center")
        with words:
            alert(Message("info", held.warning))
        with buttons.container(horizontal=True):
            st.button("Undo", "undo", icon=":material/undo:", on_click=state.undo)
            st.button("OK", "ok", on_click=state.store, args=(state.project(),))


@cache
def _warm_up() -> None:
    """Load statsmodels once the first page is on screen, while its visitor looks for a file."""
    Thread(target=lambda: list(map(import_module, SLOW_IMPORTS))).start()
