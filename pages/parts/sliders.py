"""A slider that the page follows during the drag. Streamlit's own reports only on release."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.parts import state
from pages.parts.text import plain

HTML = '<div class="live-slider"><input type="range"><output aria-hidden="true"></output></div>'
CSS = """
.live-slider {display: flex; align-items: center; gap: 0.75rem; height: 2.5rem}
.live-slider output {font-weight: 600; font-variant-numeric: tabular-nums; white-space: nowrap}
.live-slider input {
    flex: 1; min-width: 0; height: 2rem; margin: 0; cursor: grab;
    accent-color: var(--st-primary-color);
}
"""
# Each new value cancels the run before it, so one is sent only when the last has been drawn.
SCRIPT = """
const LOST_AFTER = 1000;
const isRunning = () => document.querySelector("[data-test-script-state=running]");

export default ({data, parentElement, setStateValue}) => {
    const input = parentElement.querySelector("input");
    const output = parentElement.querySelector("output");
    const drag = Object.assign(input.drag ??= {}, {drawn: data.value});

    const show = () => {
        output.textContent = input.ariaValueText = data.texts[input.value - data.first];
    };
    const send = () => {
        Object.assign(drag, {sent: input.valueAsNumber, at: Date.now()});
        setStateValue("moved", {to: drag.sent, at: drag.at});
    };
    const follow = () => {
        const isOnItsWay = drag.sent !== drag.drawn && Date.now() - drag.at < LOST_AFTER;
        if (!isRunning() && !isOnItsWay) {
            if (input.valueAsNumber === drag.drawn) return drag.timer = null;
            send();
        }
        drag.timer = input.isConnected && setTimeout(follow, 10);
    };

    const last = data.first + data.texts.length - 1;
    Object.assign(input, {min: data.first, max: last, ariaLabel: data.label});
    output.style.minWidth = `${Math.max(...data.texts.map(text => text.length)) + 0.5}ch`;
    if (!drag.timer) input.value = data.value;
    show();
    input.oninput = () => { show(); if (!drag.timer) follow(); };
    input.onpointerup = () => { if (drag.timer && drag.sent !== input.valueAsNumber) send(); };
};
"""
_mount = st.components.v2.component(
    "live_slider", html=HTML, css=CSS, js=SCRIPT, isolate_styles=False
)


def slider(
    label: str,
    notches: range,
    value: int,
    text_of: Callable[[int], str],
    store: Callable[[int], object],
    help: str | None = None,
) -> None:
    """Like a bound widget, it shows `value` and hands each new notch to `store`."""
    key = "slider " + label.encode().hex()  # a component's key may not hold "__"

    def moved() -> None:
        if (notch := st.session_state[key]["moved"]["to"]) in notches:
            store(int(notch))
            st.session_state["moved"] = True

    texts = list(map(text_of, notches))
    data: dict[str, Any] = {"label": label, "first": notches[0], "value": value, "texts": texts}
    with st.container(gap="xxsmall"):
        st.markdown(f":small[{plain(label)}]", help=help)
        _mount(key=key, data=data, on_moved_change=state.attempt(moved))


def has_moved() -> bool:
    """Whether a slider started this run."""
    return bool(st.session_state.get("moved"))


def rest() -> None:
    st.session_state["moved"] = False
