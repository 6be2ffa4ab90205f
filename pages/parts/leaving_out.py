"""Leaving rows out of the fit, and bringing them back."""

from collections.abc import Iterable
from dataclasses import replace

import streamlit as st
from plotly.graph_objects import Figure
from streamlit.delta_generator import DeltaGenerator

import regression_core as rc
from pages.parts import state
from pages.parts.text import aside
from regression_core.figures.style import CONFIG
from regression_core.modelling.variables import Number
from regression_core.phrases import counted
from regression_core.presenting import tables
from regression_core.wording.numbers import formatted


def selectable_chart(fit: rc.Fit, figure: Figure, buttons: DeltaGenerator) -> None:
    key = f"scatter {hash(repr([state.origin(), state.spec()]))}"
    event = st.plotly_chart(
        figure, key=key, config=CONFIG, alt=figure.layout.meta, on_select="rerun"
    )
    picked = [point.get("customdata") for point in event["selection"]["points"]]
    positions = [int(row[1]) for row in picked if isinstance(row, list)]
    if positions:
        with buttons:
            _buttons(fit.source.frame.index[positions].tolist())
    elif isinstance(fit.encoding.y, Number):
        aside(["Click a point, or use the chart's box or lasso, to leave rows out."])


def influential_rows(fit: rc.Fit) -> None:
    rows = tables.influential_rows(fit)
    key = f"influential {hash(repr([state.origin(), state.spec()]))}"
    event = st.dataframe(formatted(rows), hide_index=True, key=key, on_select="rerun")
    aside(["The rows that pull hardest. Tick any to leave out of the fit; tests still score it."])
    _buttons(rows.index[event["selection"]["rows"]].tolist())


def _buttons(labels: Iterable[int]) -> None:
    spec = state.spec()
    if new := sorted(set(labels) - set(spec.leave_out)):
        label = f"Leave {counted(len(new))} out of the fit"
        st.button(
            label,
            on_click=state.apply,
            args=(label, replace(spec, leave_out=(*spec.leave_out, *new))),
        )
    if back := set(labels) & set(spec.leave_out):
        rest = tuple(label for label in spec.leave_out if label not in back)
        st.button(
            f"Bring {counted(len(back))} back",
            on_click=state.set_spec,
            args=(replace(spec, leave_out=rest),),
        )


def bring_back() -> None:
    if (spec := state.spec()).leave_out:
        st.button(
            "Bring the rows back", on_click=state.set_spec, args=(replace(spec, leave_out=()),)
        )
