"""Leaving rows out of the fit, and bringing them back."""

from collections.abc import Iterable
from dataclasses import replace

import streamlit as st
from plotly.graph_objects import Figure
from streamlit.delta_generator import DeltaGenerator

import regression_core as rc
from pages.parts import plots, state
from pages.parts.text import aside
from regression_core.figures import lines, selecting
from regression_core.modelling.variables import Number
from regression_core.phrases import counted
from regression_core.presenting import tables
from regression_core.wording.numbers import formatted


def selectable_chart(fit: rc.Fit, name: str, figure: Figure, buttons: DeltaGenerator) -> None:
    """`figure` shows y against the x of this name."""
    if not isinstance(fit.mean.y, Number):
        plots.chart(figure, "classes")
        return
    clouds = lines.clouds(fit, name)
    key = f"scatter {_present()} {name}"
    with st.container(key="selectable"):
        selection = plots.selectable(selecting.clickable(figure), key, selecting.tools(clouds))
        if len(positions := selecting.selected(clouds, selection)):
            with buttons:
                _buttons(fit.source.frame.index[positions].tolist())
        else:
            aside(["Select points to leave them out."])


def _present() -> int:
    """A selection is of one model on one reading."""
    return hash(repr([state.origin(), state.spec()]))


def influential_rows(fit: rc.Fit) -> None:
    rows = tables.influential_rows(fit)
    key = f"influential {_present()}"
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
