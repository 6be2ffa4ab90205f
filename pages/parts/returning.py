"""Giving a browser its work back after a reload, a lost connection or in a new tab."""

from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.parts import state
from pages.parts.serving import keeper
from pages.parts.state.keeping import HOURS
from pages.parts.state.tab import Session
from regression_core.wording.messages import Message

KEPT = f"in memory, for this browser only, until {HOURS:g} hours after its tab closes"
GONE = Message(
    "warn",
    f"It is held {KEPT}, and less long if the server is full or restarts. Drop your saved project "
    "or your file again.",
    "Your earlier work is no longer here.",
)
FORGOTTEN = Message("good", "The server holds nothing of it now.", "Your data is forgotten.")
SECRET_LENGTH = 32
# Web storage, unlike a cookie, tells tabs apart and is not sent to other ports of the same host.
SCRIPT = """
const [BROWSER, TAB, FORGOTTEN] = ["browser", "tab", "forgotten"].map(k => `regression ${k}`);
const secret = () => crypto.getRandomValues(new BigUint64Array(4)).join("-");

function introduction() {
    try {
        const [browser, own] = [localStorage[BROWSER] ??= secret(), sessionStorage[TAB]];
        return {browser, tab: own ?? localStorage[TAB], is_same_tab: Boolean(own)};
    } catch {
        return {browser: secret()};  // storage is switched off
    }
}

export default ({data, setTriggerValue}) => {
    if (!data.tab) return setTriggerValue("introduced", introduction());
    // A page that has its connection back must learn whether its session has ended meanwhile.
    const app = document.querySelector("[data-test-connection-state]");
    const rerun = () => setTriggerValue("told", Date.now());
    app.watcher?.disconnect();
    app.watcher = new MutationObserver(() => {
        if (app.dataset.testConnectionState === "CONNECTED") rerun();
    });
    app.watcher.observe(app, {attributeFilter: ["data-test-connection-state"]});

    const note = () => {
        for (const storage of [sessionStorage, localStorage]) {
            if (data.has_work) storage[TAB] = data.tab;
            else if (data.is_forgotten || storage[TAB] === data.tab) delete storage[TAB];
        }
    };
    try {
        note();
        if (data.is_forgotten) localStorage[FORGOTTEN] = Date.now();
    } catch {
        return;
    }
    window.onfocus = () => data.has_work && note();
    window.onstorage = ({key}) => key === FORGOTTEN && rerun();
};
"""
_mount = st.components.v2.component("returning", js=SCRIPT)


def recognised() -> bool:
    """Whether the session is known. If not, the browser is asked, and its answer starts a run."""
    held = st.session_state.get("session")
    names = st.session_state.get("names")
    was_forgotten = bool(held and held.is_forgotten)
    if was_forgotten and names:
        st.session_state.clear()
        _join(names[0], None, False).news = FORGOTTEN
    elif not held and st.context.url:
        _tell({})
        return False
    st.session_state["is forgotten"] = was_forgotten
    return True


def note_in_browser() -> None:
    if names := st.session_state.get("names"):
        has_work = bool(state.workspace().contents)
        was_forgotten = st.session_state["is forgotten"]
        _tell({"tab": names[1], "has_work": has_work, "is_forgotten": was_forgotten})


def forget() -> None:
    """The work of all this browser's tabs."""
    state.session().forget()
    if names := st.session_state.get("names"):
        keeper.forget(names[0])


def _tell(data: dict[str, Any]) -> None:
    _mount(key="returning", data=data, on_introduced_change=_introduced, on_told_change=_nothing)


def _nothing() -> None:
    pass


def _introduced() -> None:
    said = st.session_state["returning"]["introduced"]
    browser, earlier = str(said["browser"]), said.get("tab")
    if "session" in st.session_state or len(browser) < SECRET_LENGTH:
        return
    held = _join(browser, earlier and str(earlier), bool(said.get("is_same_tab")))
    st.session_state.update(held.open_tabs)
    st.session_state["has returned"] = True
    if earlier and not held.workspace.contents:
        held.news = GONE


def _join(browser: str, earlier: str | None, is_same_tab: bool) -> Session:
    run = get_script_run_ctx()
    assert run
    tab, held = keeper.join(browser, earlier, is_same_tab, run.session_id)
    st.session_state.update(session=held, names=(browser, tab))
    return held
