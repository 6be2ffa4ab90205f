"""What the theme's settings cannot say."""

import streamlit as st

# As it comes, a notice hides a seventh of a laptop's screen.
LOW_BAR = "[data-testid=stBottomBlockContainer] {padding-block: 0.5rem}"


def apply() -> None:
    st.html(f"<style>{LOW_BAR}</style>")
