"""Charts on a page."""

from collections.abc import Sequence
from typing import Any

import streamlit as st
from plotly.graph_objects import Figure

from pages.parts.shell import unseen
from regression_core.figures.style import CONFIG


def chart(figure: Figure, key: str) -> None:
    st.plotly_chart(figure, key=f"chart {key}", config=CONFIG, alt=figure.layout.meta)


def selectable(figure: Figure, key: str, tools: Any) -> Any:
    """A chart, and what is selected in it."""
    event = st.plotly_chart(
        figure,
        key=key,
        config=CONFIG,
        alt=figure.layout.meta,
        on_select="rerun",
        selection_mode=tools,
    )
    return event["selection"]


def preload() -> None:
    """An unseen chart, so that the browser loads Plotly while its user looks for a file."""
    unseen("preload").plotly_chart(Figure())


def charts(figures: Sequence[Figure], key: str) -> None:
    """Side by side, as far as the window allows."""
    grid = st.grid(min(len(figures), 3) or 1, min_column_width=320)
    for i, figure in enumerate(figures):
        with grid:
            chart(figure, f"{key} {i}")
