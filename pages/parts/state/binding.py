"""Widgets keep no value. Each shows one that the session holds, and hands changes back."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.parts.state.holding import attempt, session


def start_run() -> None:
    st.session_state.update(were_bound=st.session_state.get("are_bound", set()), are_bound=set())


def bound(name: str, value: Any, store: Callable[[Any], object]) -> dict[str, Any]:
    """Arguments for a widget that shows `value` and hands the user's changes to `store`."""
    key = f"widget {name}"
    # After st.stop, Streamlit keeps the value of a widget that the browser has dropped. It would
    # come back at its default, and hand that in as the user's choice.
    is_new = key not in st.session_state.were_bound | st.session_state.are_bound
    st.session_state.are_bound.add(key)
    if is_new or key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": attempt(lambda: store(st.session_state[key]))}


def choice(name: str, default: Any, options: Any = None) -> dict[str, Any]:
    """Arguments for a widget that only changes the view. It survives other pages, not a file."""
    return bound(name, chosen(name, default, options), lambda new: choose({name: new}))


def chosen(name: str, default: Any, options: Any = None) -> Any:
    value = session().view.get(name, default)
    return value if options is None or value in options else default


def choose(values: dict[str, Any]) -> None:
    session().view.update(values)
