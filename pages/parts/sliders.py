"""A slider that the page follows during the drag. Streamlit's own reports only on release."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.parts import state
from pages.parts.text import plain

# The fragment that is all that runs while a thumb is held.
LIVE_PART = "live part"
HTML = '<div class="live-slider"><input type="range"><output aria-hidden="true"></output></div>'
CSS = """
.live-slider {display: flex; align-items: center; gap: 0.75rem; height: 2.5rem}
.live-slider output {font-weight: 600; font-variant-numeric: tabular-nums; white-space: nowrap}
.live-slider input {
    flex: 1; min-width: 0; height: 2rem; margin: 0; cursor: grab;
    accent-color: var(--st-primary-color);
}
"""
# Each new value cancels the run before it, so one is sent only when the last has been answered.
SCRIPT = """
const LOST_AFTER = 1000, LOOK_EVERY = 15;
const isRunning = () => document.querySelector("[data-test-script-state=running]");

export default ({data, parentElement, setStateValue}) => {
    const input = parentElement.querySelector("input");
    const output = parentElement.querySelector("output");
    const drag = input.drag ??= {is_held: false};

    const show = () => {
        output.textContent = input.ariaValueText = data.texts[input.value - data.first];
    };
    const hasNews = () => drag.sent.to !== input.valueAsNumber || drag.sent.is_held > drag.is_held;
    const send = () => {
        drag.sent = {to: input.valueAsNumber, is_held: drag.is_held, at: Date.now()};
        setStateValue("moved", drag.sent);
    };
    const follow = () => {
        clearTimeout(drag.timer);
        const {at} = drag.sent;
        if (!at || at === drag.answered || (!isRunning() && Date.now() - at > LOST_AFTER)) {
            if (hasNews()) send();
            else if (!drag.is_held) return drag.timer = null;
        }
        drag.timer = input.isConnected && setTimeout(follow, LOOK_EVERY);
    };

    const last = data.first + data.texts.length - 1;
    Object.assign(input, {min: data.first, max: last, ariaLabel: data.label});
    output.style.minWidth = `${Math.max(...data.texts.map(text => text.length)) + 0.5}ch`;
    if (!drag.timer) drag.sent = {to: input.value = data.value};
    show();
    input.oninput = () => { show(); follow(); };
    const hold = isHeld => document.body.classList.toggle("dragging", drag.is_held = isHeld);
    input.onpointerdown = ({button}) => { hold(!button); follow(); };
    input.onpointerup = input.onpointercancel = input.onblur = () => {
        hold(false);
        if (hasNews()) send();
    };
    input.onanswer = at => { drag.answered = at; if (drag.timer) follow(); };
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
    """Like a bound widget, it shows `value` and hands each new notch to `store`.

    The page must have a `following.live` part.
    """
    key = "slider " + label.encode().hex()  # a component's key may not hold "__"

    def moved() -> None:
        move = st.session_state[key]["moved"]
        if move["to"] in notches:
            store(int(move["to"]))
        st.session_state["move"] = move
        if move["is_held"]:
            st.rerun(LIVE_PART)

    texts = list(map(text_of, notches))
    data: dict[str, Any] = {"label": label, "first": notches[0], "value": value, "texts": texts}
    with st.container(gap="xxsmall"):
        st.markdown(f":small[{plain(label)}]", help=help)
        _mount(key=key, data=data, on_moved_change=state.attempt(moved))
