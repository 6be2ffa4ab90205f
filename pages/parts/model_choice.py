"""The choice of y, x and the kind of model."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import streamlit as st

import regression_core as rc
from pages.parts import counts, model_options, state
from pages.parts.text import aside, guarded, plain
from regression_core.columns.source import Source
from regression_core.modelling.spec import SIZE_OF
from regression_core.phrases import listed
from regression_core.project.kinds import Kind, kinds_for
from regression_core.project.options import options_of
from regression_core.wording.glossary import HELP
from regression_core.wording.overview import column_label


def _set_y(y: str) -> None:
    """Choosing the only x as y swaps the two."""
    spec = state.spec()
    state.set_spec(spec.on_columns(y, [spec.y] if spec.x == (y,) else spec.x), f"y is now “{y}”")


def _set_x(x: list[str]) -> None:
    spec = state.spec()
    state.set_spec(spec.on_columns(spec.y, x), "Changed the x columns")


@contextmanager
def ways_out() -> Iterator[None]:
    """Where the model is refused, say why, offer to drop each choice, and end the page."""
    with guarded():
        yield
        return
    aside(state.dataset().table.notices)
    with st.container(horizontal=True):
        # As after a filter that keeps one of its values.
        constant = [c.name for c in state.columns() if c.distinct < 2 and c.name in state.spec().x]
        if constant:
            rest = [name for name in state.spec().x if name not in constant]
            st.button(plain(f"Drop {listed(constant, 3)}"), on_click=_set_x, args=(rest,))
        for label, without in options_of(state.spec()).items():
            st.button(plain(f"Drop {label}"), on_click=state.set_spec, args=(without,))
        if state.origin().keeps:
            st.button("Drop the filters", on_click=state.keep_rows, args=([],))
    st.stop()


def _kinds(spec: rc.Spec) -> tuple[dict[str, Kind], Kind]:
    data = state.dataset().table
    kinds, kind = state.remember("kinds", spec, partial(kinds_for, spec, Source(data.frame, None)))
    return {kind.label: kind for kind in kinds}, kind


def controls() -> None:
    spec, columns = state.spec(), {column.name: column for column in state.columns()}
    labelled = partial(column_label, state.dataset().table)
    widths = [2.2, 4, 3, 2, 2.2] if spec.family in SIZE_OF else [3, 5.2, 2.8, 2.2]
    ys, xs, models, *sizes, options = st.columns(widths, vertical_alignment="bottom")
    ys.selectbox(
        "Predict (y)", list(columns), format_func=labelled, **state.bound("y", spec.y, _set_y)
    )
    x = state.bound("x", list(spec.x), _set_x)
    xs.multiselect(
        "From (x)",
        [name for name in columns if name != spec.y],
        format_func=labelled,
        placeholder="Choose columns",
        **x,
    )
    kinds, kind = _kinds(spec)

    def choose(label: str) -> None:
        state.set_kind(kinds[label].applied(state.spec()), f"The model is now “{label}”")

    models.selectbox("Model", kinds, help=HELP["Model"], **state.bound("model", kind.label, choose))
    for place in sizes:
        with place:
            counts.size(spec, columns)
    # Not a popover: that closes when its label changes, and comes last for the keyboard.
    is_open = state.chosen("model options", False)
    in_view = {"method", "curve", "family", "reference", "leave_out", *SIZE_OF.values()}
    in_use = len(spec.options().keys() - in_view)
    options.button(
        "Model options" + (f" ({in_use})" if in_use else ""),
        key="model options",
        on_click=state.choose,
        args=({"model options": not is_open},),
        icon=":material/expand_less:" if is_open else ":material/expand_more:",
        icon_position="right",
        width="stretch",
    )
    if is_open:
        with st.container(border=True):
            model_options.panel(spec, columns)
