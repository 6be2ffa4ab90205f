"""A field for each x, starting at a typical value."""

import math
from typing import Any

import streamlit as st

import regression_core as rc
from pages.parts import state
from pages.parts.text import plain
from pages.parts.widgets import DATES
from regression_core.columns.kinds import dates_of
from regression_core.modelling.variables import Category, Number, Variable
from regression_core.wording.numbers import value_of


def for_each_x(model: rc.Model) -> dict[str, Any]:
    with st.grid(3 if len(model.spec.x) > 5 else 1, min_column_width=140):
        given = {variable.name: _field(variable) for variable in model.encoding.x}
        if (weights := model.spec.weights) and weights not in given:
            value = state.choice(f"input weight {weights}", model.profile.typical_weight)
            help_text = "This row's weight. A more precise row has a narrower range."
            given[weights] = st.number_input(
                plain(weights), 1e-12, format="%g", help=help_text, **value
            )
    return given


def _field(variable: Variable) -> Any:
    label, name = plain(variable.name), f"input {variable.kind} {variable.name}"
    if isinstance(variable, Category):
        labels = [str(level) for level in variable.levels]
        return st.selectbox(label, labels, **state.choice(name, labels[variable.typical], labels))
    if variable.kind != "date":
        return number(variable, label)
    typical = dates_of([variable.typical])[0].round("s").to_pydatetime()
    if (
        variable.high - variable.low > 60
        or variable.typical % 1 == variable.low % 1 == variable.high % 1 == 0
    ):
        return st.date_input(
            label, None, *DATES, help=_range(variable), **state.choice(name, typical.date())
        )
    return st.datetime_input(
        label, None, *DATES, help=_range(variable), step=60, **state.choice(f"{name} time", typical)
    )


def number(variable: Number, label: str, **more: Any) -> float | None:
    step = 10.0 ** math.floor(math.log10((variable.high - variable.low) / 10))
    tidy = round(variable.typical, 2 - round(math.log10(step)))
    start = tidy if variable.low <= tidy <= variable.high else variable.typical
    value = state.choice(f"input number {variable.name}", start)
    typed: float | None = st.number_input(
        label,
        value=None,  # so that it can be emptied
        step=max(step, 1.0) if variable.is_time else step,
        format="%g",
        help=_range(variable),
        **value,
        **more,
    )
    return typed


def _range(variable: Number) -> str:
    low, high = (value_of(variable, end) for end in (variable.low, variable.high))
    return f"The data runs from {low} to {high}."
