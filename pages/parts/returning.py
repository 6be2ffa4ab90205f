"""Giving a browser its work back after a reload, a lost connection or in a new tab."""

from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.parts import state
from pages.parts.serving import keeper
from pages.parts.state.keeping import HOURS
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
        const has_forgotten = FORGOTTEN in sessionStorage;
        delete sessionStorage[FORGOTTEN];
        return {browser, tab: own ?? localStorage[TAB], is_same_tab: Boolean(own), has_forgotten};
    } catch {
        return {browser: secret()};  // storage is switched off
    }
}

// Streamlit holds on to parts of a session's earlier pages, so the session has to end.
function startAfresh() {
    try {
        for (const storage of [sessionStorage, localStorage]) {
            delete storage[TAB];
            storage[FORGOTTEN] = Date.now();
        }
    } finally {
        location.reload();
    }
}

export default ({data, setTriggerValue}) => {
    if (data.is_forgotten) return startAfresh();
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
            else if (storage[TAB] === data.tab) delete storage[TAB];
        }
    };
    window.onfocus = () => data.has_work && note();
    window.onstorage = ({key}) => key === FORGOTTEN && rerun();
    try {
        note();
    } catch {
        // With no storage, the work lasts as long as the connection.
    }
};
"""
_mount = st.components.v2.component("returning", js=SCRIPT)


def recognised() -> bool:
    """Whether the session is known. If not, the browser is asked, and its answer starts a run."""
    held = st.session_state.get("session")
    if not st.context.url or (held and not held.is_forgotten):
        return True
    _tell({"is_forgotten": bool(held)})
    return False


def note_in_browser() -> None:
    if names := st.session_state.get("names"):
        _tell({"tab": names[1], "has_work": bool(state.workspace().contents)})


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
    run = get_script_run_ctx()
    assert run
    is_same_tab = bool(said.get("is_same_tab"))
    tab, held = keeper.join(browser, earlier and str(earlier), is_same_tab, run.session_id)
    st.session_state.update(held.open_tabs, session=held, names=(browser, tab), has_returned=True)
    if not held.workspace.contents:
        held.news = GONE if earlier else FORGOTTEN if said.get("has_forgotten") else None
