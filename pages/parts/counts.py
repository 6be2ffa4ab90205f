"""The way from a line to a model of counts or shares, and the column that y is per or out of."""

from functools import partial

import streamlit as st

import regression_core as rc
from pages.parts import state, widgets
from regression_core.columns.choices import Column
from regression_core.columns.source import Source
from regression_core.modelling.counting import plainly_suited, with_size
from regression_core.modelling.means import Line
from regression_core.wording.counts import better_suited


def offer(fit: rc.Fit) -> None:
    suited = partial(plainly_suited, state.spec(), fit.source)
    is_line = isinstance(fit.mean, Line) and fit.spec.method == "least_squares"
    if is_line and (spec := state.remember("better suited", state.spec(), suited)):
        widgets.offer(*better_suited(spec), partial(state.set_spec, spec, "Changed the model"))


def size(spec: rc.Spec, columns: dict[str, Column]) -> None:
    def choose(name: str | None) -> None:
        state.set_spec(with_size(state.spec(), Source.of(state.dataset().table), name))

    label, help_text = "Out of", "The number of trials. Leave it empty if y is already a share."
    if spec.family == "poisson":
        label, help_text = "Per", "The exposure, such as people, hours or miles, if rows differ."
    numbers = [c.name for c in columns.values() if c.kind == "number" and c.name != spec.y]
    st.selectbox(
        label,
        list(dict.fromkeys([*numbers, *filter(None, [spec.size])])),
        index=None,
        placeholder="None",
        help=help_text,
        **state.bound("size", spec.size, choose),
    )
