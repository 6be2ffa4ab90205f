"""The part of a page that follows a slider, and its charts, which are redrawn in place."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

import streamlit as st
from plotly.graph_objects import Figure

from pages.parts import plots, state
from pages.parts.shell import unseen
from pages.parts.sliders import LIVE_PART
from pages.parts.text import guarded

SCRIPT = """
const SOON = 10;
const AT_ONCE = {mode: "immediate", transition: {duration: 0}, frame: {duration: 0, redraw: false}};

function draw(chart, {data, layout}) {
    const {template, width, height} = chart.layout, earlier = chart.outline;
    chart.outline = JSON.stringify([layout, data.map(trace => trace.name)]);
    // Leaving the axes and the legend alone halves the cost, but only scatters can be drawn so.
    if (chart.outline === earlier && data.every(trace => trace.type === "scatter")) {
        data.forEach((trace, i) => chart.data[i] = {...trace, visible: chart.data[i].visible});
        return Plotly.animate(chart, {data: data.map(() => ({}))}, AT_ONCE).catch(() => {});
    }
    // Streamlit keeps whatever a chart says that it now holds, and draws the difference.
    Object.assign(chart, {data, layout: {...layout, template, width, height}});
    chart.closest("[role=figure]").ariaLabel = layout.meta;
    chart.emit("plotly_redraw");
}

export default ({data: {at, figures}}) => {
    let timer;
    const redraw = () => {
        const charts = [...document.querySelectorAll(".st-key-following .js-plotly-plot")];
        if (charts.filter(chart => chart._fullLayout && chart.emit).length < figures.length) {
            return timer = setTimeout(redraw, SOON);
        }
        figures.map(JSON.parse).forEach((figure, i) => draw(charts[i], figure));
    };
    // The slider's next value leaves first, so that the server works while this one is drawn.
    document.querySelectorAll(".live-slider input").forEach(input => input.onanswer?.(at));
    timer = setTimeout(redraw, SOON);
    return () => clearTimeout(timer);
};
"""
_answer = st.components.v2.component("answer", js=SCRIPT)


def live(draw: Callable[[], None]) -> None:
    """Draw what depends on the page's sliders. While a thumb is held, nothing else runs."""
    runs = count()

    @st.fragment(key=LIVE_PART)
    def part() -> None:
        is_alone = next(runs) > 0
        with guarded():
            draw()
        move = st.session_state.pop("move", {})
        if is_alone and not move.get("is_held"):  # the rest of the page has to catch up
            st.session_state["move"] = move
            st.rerun()
        with unseen("following-answer"):
            figures = [figure.to_json() for figure in st.session_state.pop("to draw", ())]
            _answer(key="slider answer", data={"at": move.get("at"), "figures": figures})

    part()


@dataclass
class _Mounted:
    figures: Sequence[Figure] = ()
    is_drawn_over: bool = False


def charts(figures: Sequence[Figure], key: str) -> None:
    """Streamlit blanks a chart whose figure changes, so a slider leaves the first ones mounted."""
    mounted = state.remember(f"mounted {key}", None, _Mounted)
    has_moved = bool(st.session_state.get("move")) and len(mounted.figures) == len(figures)
    # Back at the mounted figures, they still have to replace those that were drawn over them.
    # A run that ended early may have left its own figures waiting.
    if has_moved or mounted.is_drawn_over or "to draw" in st.session_state:
        st.session_state["to draw"] = figures
    mounted.figures, mounted.is_drawn_over = mounted.figures if has_moved else figures, has_moved
    with st.container(key="following"):
        plots.charts(mounted.figures, key)
