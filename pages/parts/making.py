"""Columns that the user makes from others: by a formula, or by stacking."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

import streamlit as st

import regression_core as rc
from pages.parts import state
from pages.parts.shell import unseen
from pages.parts.text import MARKS, alert, aside, plain
from regression_core.columns.making import guessing
from regression_core.columns.making.functions import FUNCTIONS
from regression_core.columns.making.parsing import written
from regression_core.columns.making.previewing import glimpse
from regression_core.columns.making.steps import take
from regression_core.phrases import listed
from regression_core.project.applying import Dataset, with_steps
from regression_core.reading.steps import Added, Stacked, Step
from regression_core.wording.messages import Message
from regression_core.wording.overview import preview_table

ADD, STACK = "Add a column", "Stack columns"
ICONS = {ADD: ":material/function:", STACK: ":material/pivot_table_chart:"}
# In the view: which form is open, the step that it changes, and what was typed in it.
FORM, CHANGING = "making", "making in place of"
NAME, FORMULA = "made name", "made formula"
COLUMNS, NAMES, VALUES = "stacked columns", "stacked names", "stacked values"
INTO_VIEW = """<script>/* %s */ setTimeout(() => {
    const form = document.querySelector(".st-key-making");
    if (form) new ResizeObserver(() => form.scrollIntoView({block: "nearest"})).observe(form);
}, 300)</script>"""
HOW = f"""Write it as in a spreadsheet, with columns by name. A name with a space goes in `[ ]`.

- `weight / (height / 100)^2`
- `if(age >= 18, "adult", "child")`
- `month([order date])`, or `shipped - ordered` for the days between

Functions: {", ".join(FUNCTIONS)}."""


def openers(forms: Sequence[str]) -> None:
    with st.container(horizontal=True, gap="medium"):
        for name in forms:
            _opener(name, "tertiary")


def form(name: str) -> None:
    """If it is open. It is scrolled to as it opens, and as its preview makes it grow."""
    if state.chosen(FORM, None) == name:
        unseen("scrolling").html(INTO_VIEW % name, unsafe_allow_javascript=True)
        with st.container(border=True, key="making"):
            {ADD: _add, STACK: _stack}[name]()


def made() -> None:
    for place, step in enumerate(state.origin().steps):
        _listed(place, step)


def offer_stacking(reason: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"{MARKS['info']} {plain(reason)}", width="content", wrap=True)
        _opener(STACK, "secondary")
    form(STACK)


def side_by_side() -> list[str]:
    work = partial(guessing.side_by_side, state.dataset().whole, state.columns())
    return state.remember("side by side", None, work)


def periods_side_by_side() -> list[str]:
    """Columns that are named by years or dates, and so are hardly meant as each other's x."""
    names = side_by_side()
    work = partial(guessing.named, state.dataset().whole, names)
    is_time = names[2:] and state.remember("periods", None, work).names.startswith(("year", "date"))
    return names if is_time else []


def _opener(name: str, look: Literal["secondary", "tertiary"]) -> None:
    after = None if state.chosen(FORM, None) == name else name
    st.button(name, type=look, icon=ICONS[name], on_click=_open, args=(after,))


def _open(form: str | None, step: Step | None = None) -> None:
    state.choose(dict.fromkeys([NAME, FORMULA, NAMES, VALUES], ""))
    state.choose({FORM: form, CHANGING: step, COLUMNS: None})
    if isinstance(step, Added):
        state.choose({NAME: step.name, FORMULA: step.formula})
    elif step:
        state.choose({COLUMNS: list(step.columns), NAMES: step.names, VALUES: step.values})


def _listed(place: int, step: Step) -> None:
    if isinstance(step, Added):
        form, text = ADD, f"**{plain(step.name)}** = {plain(step.formula.lstrip('= '))}"
    else:
        made = f"**{plain(step.names)}** and **{plain(step.values)}**"
        form, text = STACK, f"{made} from {plain(listed(step.columns, 4))}"
    unused = " :orange[(not used)]" * (step in state.dataset().refusals)
    others = [other for other in state.origin().steps if other != step]
    remove = partial(state.put_off, partial(_set, others, f"Removed {step.label}", True))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(text + unused, width="content")
        row, change = st.container(horizontal=True, width="content"), partial(_open, form, step)
        row.button(":gray[Change]", f"change step {place}", on_click=change, type="tertiary")
        row.button(":gray[Remove]", f"remove step {place}", on_click=remove, type="tertiary")


def _place() -> int:
    """Of the step in the form: that of the one that it changes, or else the last."""
    steps, changing = state.origin().steps, state.chosen(CHANGING, None)
    return steps.index(changing) if changing in steps else len(steps)


def _before() -> rc.Table:
    data, origin, place = state.dataset(), state.origin(), _place()
    if place == len(origin.steps):
        return data.whole
    earlier = replace(origin, steps=origin.steps[:place], keeps=())
    return state.remember("before the step", place, partial(Dataset.of, earlier, data.read)).whole


def _add() -> None:
    table = _before()
    free = guessing.free_name(table, "new column")

    def step() -> Step | None:
        formula = state.chosen(FORMULA, "").strip()
        return Added(state.chosen(NAME, "").strip() or free, formula) if formula else None

    numbers = [written(c.name) for c in state.columns() if c.kind == "number" and c.is_predictor]
    name, formula = st.columns([1, 3])
    name.text_input("Name", placeholder=free, live=True, **state.choice(NAME, ""))
    formula.text_input(
        "Formula",
        placeholder=f"Such as {numbers[0]} / {numbers[1]}" if numbers[1:] else None,
        help=HOW,
        autocomplete="off",
        live=True,
        **state.choice(FORMULA, ""),
    )
    _preview(table, step, "Add it")


def _stack() -> None:
    table = _before()
    options = list(table.frame.columns)

    def picked() -> list[str]:
        own = state.chosen(COLUMNS, None)
        return [name for name in (side_by_side() if own is None else own) if name in options]

    def step() -> Step | None:
        usual = guessing.named(table, picked())
        names, values = (state.chosen(field, "").strip() for field in (NAMES, VALUES))
        own = Stacked(usual.columns, names or usual.names, values or usual.values)
        return own if own.columns[1:] else None

    usual = guessing.named(table, picked())
    columns, names, values = st.columns([3, 1, 1])
    columns.multiselect(
        "Columns to put one under another",
        options,
        placeholder="Choose two or more",
        wrap=False,
        **state.bound(COLUMNS, picked(), lambda new: state.choose({COLUMNS: new})),
    )
    names.text_input(
        "Column for their names", placeholder=usual.names, live=True, **state.choice(NAMES, "")
    )
    values.text_input(
        "Column for their values",
        placeholder=usual.values,
        live=True,
        **state.choice(VALUES, ""),
    )
    _preview(table, step, "Stack them")


def _preview(table: rc.Table, typed: Callable[[], Step | None], verb: str) -> None:
    """A click takes what is typed by then, which may be more than was shown."""
    steps, place = state.origin().steps, _place()

    def keep() -> None:
        if new := typed():
            take(table, new)
            _set([*steps[:place], new, *steps[place + 1 :]], f"Set {new.label}")
            _open(None)

    # One place for whatever shows, so that the buttons stay the same ones during typing.
    with st.container():
        if (step := typed()) is None:
            aside([f"The columns are {listed(table.frame.columns, 24)}."] * (verb == "Add it"))
        else:
            _show(table, step)
    with st.container(horizontal=True):
        label = verb if place == len(steps) else "Keep the change"
        st.button(label, "keep step", type="primary", on_click=state.put_off, args=(keep,))
        st.button("Cancel", on_click=_open, args=(None,))


def _show(table: rc.Table, step: Step) -> None:
    try:
        made = state.remember("step", (_place(), step), partial(take, table, step))
    except rc.RegressionError as error:
        alert(Message("warn", str(error)))
        return
    shown = preview_table(glimpse(made))
    cells = shown.astype(object).map(_cell).rename(columns=plain)
    st.table(cells, border="horizontal", width="content", hide_index=True)
    aside(made.notices[len(table.notices) :])


def _cell(value: object) -> str:
    if not isinstance(value, float):
        return plain(value)
    return (
        "" if math.isnan(value) else f"{value:.0f}" if 1e6 < abs(value) < 1e15 else f"{value:.7g}"
    )


def _set(steps: Sequence[Step], label: str, can_be_undone: bool = False) -> None:
    old = state.project()
    new, notes = with_steps(old, state.dataset(), tuple(steps))
    asked = replace(old, origin=new.origin)
    state.make_change(label, new, asked, notes or [""] * can_be_undone)
