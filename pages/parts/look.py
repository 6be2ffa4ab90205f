"""What the theme's settings cannot say."""

from base64 import b64encode
from html import escape
from pathlib import Path

import streamlit as st

NAME = "Regression Dashboard"
ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">'
    '<path d="M3 27 29 5" stroke="#D55E00" stroke-width="3.5" stroke-linecap="round"/>'
    '<g fill="#2B83C4"><circle cx="7" cy="16" r="3.5"/><circle cx="19" cy="23" r="3.5"/>'
    '<circle cx="18" cy="6" r="3.5"/></g></svg>'
)
STYLES = Path(__file__).with_suffix(".css")
# In a narrow window the menu covers the page, and would stay there after a choice.
CLOSE_THE_MENU = """<script>document.onclick = ({target}) => {
    if (target.closest("[data-testid=stSidebarNavLink]"))
        document.querySelector("[data-testid=stSidebarCollapseButton] button").click();
}</script>"""


def apply() -> None:
    st.html(STYLES)
    st.container(key="menu-closer").html(CLOSE_THE_MENU, unsafe_allow_javascript=True)


def image(svg: str, about: str = "") -> str:
    """As HTML, since `st.image` brings a button of its own."""
    source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
    return f'<img src="{source}" alt="{escape(about)}">'


def name() -> None:
    st.html(f'<h1 class="name">{image(ICON)}{NAME}</h1>')
