"""Buttons that act in the browser alone, and so start no rerun."""

import streamlit as st

CSS = """
button {
    display: flex; align-items: center; gap: 0.5rem; min-height: 2.5rem; padding: 0.25rem 0.75rem;
    font: inherit; font-size: 0.875rem; color: inherit; background: none; white-space: nowrap;
    cursor: pointer;
    border: 1px solid var(--st-border-color); border-radius: var(--st-button-radius);
}
button:hover {background: var(--st-secondary-background-color)}
button:focus-visible {outline: 2px solid var(--st-primary-color); outline-offset: 2px}
i {font: 1rem/1 "Material Symbols Rounded"; width: 1em; overflow: hidden}
"""
# The older way to the clipboard is the one that also works where the address is not https.
SCRIPT = """
export default ({data, parentElement}) => {
    const button = parentElement.querySelector("button"), [icon, label, status] = button.children;
    const tell = (...texts) => [icon.textContent, status.textContent] = texts;
    tell(data.icon, "");
    label.textContent = data.label;
    if (data.takes_focus && !button.onclick) button.focus({preventScroll: true});
    button.onclick = () => {
        if (data.event) return document.dispatchEvent(new Event(data.event));
        document.addEventListener("copy", event => {
            for (const [kind, text] of Object.entries(data.content)) {
                event.clipboardData.setData(kind, text);
            }
            event.preventDefault();
        }, {once: true, capture: true});
        getSelection().selectAllChildren(label);
        const worked = document.execCommand("copy");
        getSelection().removeAllRanges();
        tell(...worked ? ["check", "Copied"] : ["error", "Not copied"]);
        setTimeout(tell, 2000, data.icon, "");
    };
};
"""
HTML = (
    '<button><i aria-hidden="true"></i><span></span>'
    '<span role="status" style="position: absolute; clip-path: inset(50%)"></span></button>'
)
_mount = st.components.v2.component("button", html=HTML, css=CSS, js=SCRIPT)


def copy(label: str, text: str, html: str | None = None) -> None:
    """A word processor pastes `html`, and anything else `text`."""
    content = {"text/plain": text} | ({"text/html": html} if html else {})
    _mount(data={"label": label, "icon": "content_copy", "content": content}, width="content")


def picture(label: str) -> None:
    """Opens the page's main chart for download. It takes the focus, which a popover does not."""
    data = {"label": label, "icon": "photo_camera", "event": "picture", "takes_focus": True}
    _mount(data=data, width="content")
