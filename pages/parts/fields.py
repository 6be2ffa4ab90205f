"""A field for each x, starting at a typical value."""

import math
from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime
from typing import Any

import streamlit as st

import regression_core as rc
from pages.parts import state
from pages.parts.text import aside, plain
from pages.parts.widgets import DATES
from regression_core.columns.kinds import dates_of
from regression_core.modelling.variables import Category, Number, Variable
from regression_core.phrases import listed
from regression_core.reading.steps import Added
from regression_core.wording import numbers

MOST_IN_VIEW = 12


def for_each_x(model: rc.Model, names: list[str]) -> dict[str, Any]:
    """A made column is worked out from fields for what it is made from, or else typed itself."""
    recipe = model.recipe
    own = list(dict.fromkeys([*names, *filter(None, [model.spec.weights, model.spec.size])]))
    made = [name for name in own if name in recipe.formulas]
    # Typed beside one of its own inputs, a made column could contradict it.
    can_be_typed = made and all({*recipe.behind([name])} & {*own} == {name} for name in made)
    is_ahead = model.can_forecast or any(map(model.encoding.follows, set(made) & set(names)))
    choice = f"type {made}"
    if not made or (can_be_typed and state.chosen(choice, is_ahead)):
        given = _fields([model.encoding[name] for name in names], model, with_weight=True)
    else:
        variables = {x.name: x for x in (*recipe.inputs, *model.encoding.x)}
        asked = [variables[name] for name in recipe.given(own) if name in variables]
        given = _fields(asked, model, with_weight=not variables.keys() >= {*recipe.given(own)})
        given |= (values := model.made_values(given, made))
        aside(_worked_out(name, value, model) for name, value in values.items())
    if can_be_typed:
        label = plain(f"Type {listed(made, 3)} directly")
        st.toggle(label, **state.choice(choice, is_ahead))
    return given


def _fields(variables: list[Variable], model: rc.Model, with_weight: bool) -> dict[str, Any]:
    """Of many, the later ones are folded away."""
    given, first = {}, variables if len(variables) <= MOST_IN_VIEW + 3 else variables[:MOST_IN_VIEW]
    grid = st.grid(3 if len(variables) > 5 else 1, min_column_width=140)
    if rest := variables[len(first) :]:
        with st.expander(f"{len(rest)} more columns").grid(3, min_column_width=130):
            given = {x.name: _field(x, model) for x in rest}
    with grid:
        given |= {x.name: _field(x, model) for x in first}
        return given | (weight(model) if with_weight else {})


def _worked_out(name: str, value: Any, model: rc.Model) -> str:
    if value is None:
        (formula,) = (
            s.formula for s in model.recipe.steps if isinstance(s, Added) and s.name == name
        )
        return f"{name} has no value here. It is {formula}."
    shown = numbers.number(value) if isinstance(value, float) else value
    return f"So {name} is {str(shown).removesuffix(' 00:00:00')}."


def weight(model: rc.Model) -> dict[str, Any]:
    """A row's weight, exposure or trials, where the model has one that is not an x."""
    if (name := model.spec.weights) and name not in model.spec.x:
        value = _typed("weight", name, model.profile.typical_weight)
        help_text = "This row's weight. A more precise row has a narrower range."
        return {name: st.number_input(plain(name), 1e-12, format="%g", help=help_text, **value)}
    if (size := model.size) and size.name not in model.spec.x:
        value = _typed("size", size.name, size.typical) | {
            "value": None,
            "step": 1.0,
            "format": "%g",
        }
        least, what = (1e-12, "is per") if model.spec.exposure else (1.0, "is out of")
        help_text = plain(f"What {model.spec.y} {what}. {_range(size)}")
        return {size.name: st.number_input(plain(size.name), least, help=help_text, **value)}
    return {}


def measured(model: rc.Model) -> float | None:
    """A y to solve for, in the units of the predictions."""
    mean = model.solution.numeric
    y = replace(mean.y, low=0, high=1, typical=0.5) if model.spec.trials else mean.y
    y = replace(y, name=mean.predicted_label)
    return number(y, plain(f"Measured {y.name}"))


def _typed(
    kind: str, name: str, start: Any, read: Callable[[Any], Any] = lambda held: held
) -> dict[str, Any]:
    """Arguments for a field whose value the project holds. `read` makes that the field's own."""

    def store(new: Any) -> None:
        value = new.isoformat() if isinstance(new, date) else new
        state.store(state.project().with_input(kind, name, value))

    typed = state.project().inputs.get(kind, {})
    value = start if name not in typed else None if typed[name] is None else read(typed[name])
    return state.bound(f"input {kind} {name}", value, store)


def _field(variable: Variable, model: rc.Model) -> Any:
    label, name = plain(variable.name), variable.name
    if isinstance(variable, Category):
        labels = [str(level) for level in variable.levels]
        usual = labels[variable.typical]
        value = _typed("label", name, usual, lambda held: held if held in labels else usual)
        return st.selectbox(label, labels, **value)
    if variable.spacing and (model.can_forecast or model.encoding.follows(name)):
        variable = replace(variable, typical=variable.spacing.following)
    if variable.kind != "date":
        return number(variable, label)
    typical = dates_of([variable.typical])[0].round("s").to_pydatetime()
    has_hours = variable.spacing and variable.spacing.step < 1 and variable.typical > variable.high
    if not has_hours and (
        variable.high - variable.low > 60
        or variable.typical % 1 == variable.low % 1 == variable.high % 1 == 0
    ):
        value = _typed("date", name, typical.date(), date.fromisoformat)
        return st.date_input(label, None, *DATES, help=_range(variable), **value)
    value = _typed("moment", name, typical, datetime.fromisoformat)
    return st.datetime_input(label, None, *DATES, help=_range(variable), step=60, **value)


def number(variable: Number, label: str, **more: Any) -> float | None:
    step = 10.0 ** math.floor(math.log10((variable.high - variable.low or 10) / 10))
    tidy = round(variable.typical, 2 - round(math.log10(step)))
    start = tidy if variable.low <= tidy <= variable.high else variable.typical
    value = _typed("number", variable.name, start)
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
    low, high = (numbers.value_of(variable, end) for end in (variable.low, variable.high))
    return f"The data runs from {low} to {high}."
