"""Charts that follow a slider in place. Streamlit blanks a chart whenever its figure changes."""

from collections.abc import Sequence

import streamlit as st
from plotly.graph_objects import Figure

from pages.parts import plots, sliders
from pages.parts.shell import unseen

# Streamlit keeps whatever a chart says that it now holds, and draws only the difference.
SCRIPT = """
export default ({data}) => {
    let frame;
    const redraw = () => {
        const charts = [...document.querySelectorAll(`.st-key-${data.place} .js-plotly-plot`)];
        if (charts.filter(chart => chart._fullLayout && chart.emit).length < data.figures.length) {
            return frame = requestAnimationFrame(redraw);
        }
        data.figures.map(JSON.parse).forEach((figure, i) => {
            const {template, width, height} = charts[i].layout;
            charts[i].data = figure.data;
            charts[i].layout = {...figure.layout, template, width, height};
            charts[i].closest("[role=figure]").ariaLabel = figure.layout.meta;
            charts[i].emit("plotly_redraw");
        });
    };
    redraw();
    return () => cancelAnimationFrame(frame);
};
"""
_redraw = st.components.v2.component("redraw", js=SCRIPT)


def charts(figures: Sequence[Figure], key: str) -> None:
    """While a slider moves, the first figures stay mounted and the browser redraws them."""
    place, mounted = f"following-{key}", st.session_state.get(f"mounted {key}")
    if not (sliders.has_moved() and mounted and len(mounted) == len(figures)):
        mounted = st.session_state[f"mounted {key}"] = figures
    with st.container(key=place):
        plots.charts(mounted, key)
    # Back at the first figures, they may still have to replace some that were drawn over them.
    later = [figure.to_json() for figure in figures]
    with unseen(f"redraw-{key}"):
        _redraw(key=f"redraw {key}", data={"place": place, "figures": later})
