"""Solve for x: one reading as the page's answer, and many as a table."""

import re
from functools import partial

import streamlit as st

import regression_core as rc
from pages.parts import batches, fields, plots, state, widgets
from pages.parts.text import alert, aside, guarded, plain, say
from regression_core.columns.kinds import kind_of
from regression_core.columns.source import Source
from regression_core.errors import RegressionError
from regression_core.export.scoring import read_file_off
from regression_core.figures import lines
from regression_core.presenting import tables
from regression_core.wording import prediction as words

TAB, TABS = "Solve for x", "tabs predict"


def is_open() -> bool:
    return bool(st.session_state.get(TABS) == TAB)


def one_reading(model: rc.Model, fit: rc.Fit | None) -> float:
    """Returns the weight that a reading has."""
    inputs, answer = st.columns([1, 3], gap="medium")
    with inputs:
        y = fields.measured(model)
        weight = model.weight_of(fields.weight(model))
        aside(["For many readings, paste a list or drop a file below."])
        _swap(f"Predict {model.spec.y} instead", batches.TAB)
    with answer, guarded():
        if y is None:
            say(f"Type a reading of {model.spec.y}, to read {model.spec.x[0]} off the line.")
            return weight
        found = rc.solve_for_x(model, y, weight)
        if found.answers:
            widgets.answer(words.solved_figures(model, found))
        if found.status != "ok":
            alert(words.solved(model, y, found))
        plots.chart(lines.solved(model, y, found, weight, fit), "solved")
    return weight


def way_in(model: rc.Model) -> None:
    _swap(f"Find {model.spec.x[0]} from {model.spec.y}", TAB)


def _swap(label: str, tab: str) -> None:
    turn = partial(st.session_state.update, {TABS: tab})
    st.button(plain(label), on_click=turn, icon=":material/swap_horiz:", wrap=True)


def many_readings(model: rc.Model, fit: rc.Fit | None, weight: float) -> None:
    unknowns, known = st.columns([3, 2], gap="large")
    with unknowns, guarded():
        if size := model.size:
            what = model.solution.numeric.predicted_label
            aside([f"Each reading is taken as {what}, where {size.name} is {weight:g}."])
        label = "Paste readings, one to a line"
        widgets.paste_box("pasted readings", label, "Read them off", partial(_take_pasted, model))
        _read_off(model, weight)
    if fit and len(table := state.remember("standards", fit.spec, partial(tables.standards, fit))):
        with known:
            st.markdown("**How well each standard is recovered**")
            widgets.table(table, "recovery")
            aside(["Each standard's mean, read back off the line. Labs often accept 80 to 120%."])


def _take_pasted(model: rc.Model, text: str) -> None:
    if "\n" not in (text := text.strip()):
        # A comma between digits is a decimal one, unless there are points.
        text = re.sub(r"[\s;,]+" if "." in text else r",?[\s;]+", "\n", text)
    file = state.workspace().receive("pasted.txt", text.encode(), is_users_file=False)
    file = file.with_options(separator="\t")
    if list(state.table_of(file, "readings").frame) == ["column 1"]:
        file = file.with_options(names={"column 1": model.spec.y})
    state.update(batches=state.project().batches | {"readings": file})


def _read_off(model: rc.Model, weight: float) -> None:
    if not (found := batches.batch("readings", "Or a file of readings", model, with_y=True)):
        return
    origin, table = found
    numbers = [str(name) for name, column in table.frame.items() if kind_of(column) == "number"]
    if not numbers:
        raise RegressionError("No column holds numbers. Put one reading on each line.")
    column = Source.of(table).find(model.spec.y) or numbers[-1]
    if len(numbers) > 1:
        held = state.choice("column of readings", column, numbers)
        column = st.selectbox("The readings are in", numbers, width=240, **held)
    key, work = (origin, state.model_key(), column, weight), partial(read_file_off, model, table)
    batches.hand_back(origin, state.remember("read off", key, partial(work, column, weight)))
