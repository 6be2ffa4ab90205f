"""Leaving rows out by a column's range or labels."""

from dataclasses import replace
from datetime import date
from typing import Any

import streamlit as st

import regression_core as rc
from pages.parts import state
from pages.parts.widgets import DATES
from regression_core.columns.choices import commonest_labels
from regression_core.columns.kinds import kind_of


def choose_rows() -> None:
    data = state.dataset()
    keeps = {keep.column: keep for keep in data.origin.keeps}
    names = list(data.whole.frame.columns)
    st.markdown("**Leave rows out**")
    grid = st.grid(3, min_column_width=140)
    name = grid.selectbox(
        "By the column", names, **state.choice("filtered column", names[0], names)
    )
    keep, column = keeps.get(name, rc.Keep(name)), data.whole.frame[name]
    kind = kind_of(column)

    def part(field: str, value: Any) -> dict[str, Any]:
        def store(new: Any) -> None:
            if field == "without":
                _require_present(name, [label for label in new if label not in keep.without])
            changed = keeps | {name: replace(keep, **{field: new})}
            state.keep_rows([k for k in changed.values() if k != rc.Keep(k.column)])

        return state.bound(f"keep {field} {kind}", value, store)

    for label, field in (("Keep from", "low"), ("Keep up to", "high")):
        end = getattr(keep, field)
        if kind == "number":
            grid.number_input(label, value=None, format="%g", placeholder="Any", **part(field, end))
        elif kind == "date":
            grid.date_input(label, None, *DATES, **part(field, end and date.fromisoformat(end)))
    if kind != "date":
        labels = state.remember("labels", name, lambda: commonest_labels(column))
        st.multiselect(
            "Leave out these values",
            list(dict.fromkeys([*labels, *keep.without])),
            placeholder="Choose or type a value",
            accept_new_options=True,
            select_all=False,
            **part("without", list(keep.without)),
        )
    if state.origin().keeps:
        st.button("Bring all rows back", on_click=state.keep_rows, args=([],))


def _require_present(name: str, labels: list[Any]) -> None:
    """A mistyped label would leave nothing out, and look as if it had."""
    whole = state.dataset().whole
    for label in labels:
        if rc.keep_rows(whole, rc.Keep(name, without=(label,))) is whole:
            raise rc.RegressionError(f"No row has “{label}” in “{name}”. Check how it is spelt.")
