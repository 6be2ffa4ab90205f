"""Where each page's script is, and a link to it."""

import streamlit as st


def script_of(page: str) -> str:
    return f"pages/{page.lower()}_page.py"


def link(page: str, label: str) -> None:
    st.page_link(script_of(page), label=label, icon=":material/arrow_forward:")
